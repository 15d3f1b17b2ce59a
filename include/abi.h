/* What the BPF programs and userspace both read and write. Both are built from one tree. */
#pragma once

#include <linux/types.h>
#include <stdbool.h>

#include "walk.h"
#include "walk_tables.h"

#define ABI_MAX_KERNEL_FRAMES 127
#define ABI_COMM_SIZE 16
#define ABI_MAX_PID (4 * 1024 * 1024)
#define ABI_MAX_TEXT 4096
#define ABI_MAX_BRANCHES 32
/* The kernel's limit to a tracepoint's record. */
#define ABI_MAX_TRACE 8192
#define ABI_MAX_DYNAMIC_FIELDS 8

#define ABI_MAX_HIERARCHIES 4
#define ABI_MAX_TARGET_CGROUPS 16
/* A cgroup's own id is the inode number of its folder. */
#define ABI_CGROUP_ID(hierarchy, id) ((__u64)(hierarchy) << 48 ^ (id))

/* A task is in a cgroup of each hierarchy. The first of these in which that is no root counts. */
struct abi_hierarchies {
	__u32 count, ids[ABI_MAX_HIERARCHIES];
};

/* Fixed before the programs load, so that the verifier drops what a run does not use. */
struct abi_config {
	__u64 seed;
	/* The size of a shard's index, a power of two, and of its log. */
	__u32 index_slots, log_words;
	/* Of struct walk_tables' heap; a power of two. */
	__u32 heap_words;
	__u32 max_kernel_frames;
	/* How many kernel stacks of switches each CPU remembers; a power of two. */
	__u32 stack_memos;
	/* How many are sampled; and how many seats each CPU has, one or two. */
	__u32 events, seats;
	/* The inode of our pid namespace, or zero in the initial one. */
	__u32 pid_namespace;
	__u32 uid;
	/* The command that we started: until it has called exec, it is still bpfprof. */
	__u32 command_pid;
	bool by_uid, by_process, by_thread;

	struct abi_hierarchies hierarchies;
	/* Unless the first is zero, a target is in one of these or below it. */
	__u64 cgroups[ABI_MAX_TARGET_CGROUPS];
};

/* The `targets` map is a bitmap over pids for each kind in use, one after the other. */
enum abi_target_kind {
	ABI_TARGET_PROCESS,
	ABI_TARGET_THREAD,
};
#define ABI_TARGET_WORD(kind, pid) (((kind)*ABI_MAX_PID + (pid)) / 64)
#define ABI_TARGET_BIT(pid) (1ULL << (pid) % 64)
#define ABI_TARGET_WORDS (ABI_MAX_PID / 64)

/* A field of a tracepoint that holds the offset and the length of its data. */
struct abi_dynamic_field {
	__u16 offset;
	/* What that offset counts from. */
	__u16 base;
	/* For a system call, the kernel leaves the data to us: the argument that points at it. */
	__u16 argument;
};

/* How the hits of an event become samples. Its number is the cookie of its attachment. */
struct abi_event {
	/* What no shard could count: samples that found every seat taken, waits, and sweeps. */
	__u64 lost;
	/* What to take of each. */
	bool transaction, weight, branches, trace;
	/* It counts only user code. */
	bool user_only;

	/* The rest is of tracepoints, whose programs run before the kernel looks at the period. */
	bool system_call;
	__u8 dynamic_fields;
	/* Of the record: the part that is always there, and where it says how much a hit counts. */
	__u16 size, count_offset;
	struct abi_dynamic_field dynamic[ABI_MAX_DYNAMIC_FIELDS];
	__u64 period;
};

/* What became of the samples of one event that are not in the log. */
struct abi_tally {
	__u64 runs, filtered, spilled, no_room;
};

/*
 * A shard is this header, then a tally for each event, then `index_slots` positions in the log
 * (zero where free), then the log: records, back to back. Positions and sizes are in 64-bit words.
 */
struct abi_shard {
	__u32 used;
	__u32 records;
	/* Userspace has been asked to drain early. */
	__u64 filling;
};

/* No record is at position zero, which means "none". */
#define ABI_LOG_START 1
#define ABI_WORDS(type) (sizeof(type) / sizeof(__u64))

enum abi_record_kind {
	ABI_STACK,
	ABI_ROW,
	ABI_DETAIL,
	ABI_BRANCH,
	/* These two are only in the `spills` ring. */
	ABI_PAGE,
	ABI_SPILL,
	ABI_WAITED,
	/* Only from a sweep. */
	ABI_SLEEPER,
};

struct abi_record {
	/* A hash of all that sets the record apart. */
	__u64 id;
	__u16 words;
	__u8 kind;
	/* Of a stack: an enum walk_end. */
	__u8 end;
	/* Userspace's own note, zero in the kernel. */
	__u32 memo;
};

/* Innermost first; the sampled address is in the row. The kernel's are return addresses. */
struct abi_stack {
	struct abi_record head;
	__u64 callers[];
};

struct abi_fields {
	__u64 transaction, weight;
};

/* An abi_fields; or a tracepoint's record, with zeroes for its first word and after its end. */
struct abi_detail {
	struct abi_record head;
	__u64 words[];
};

/* Who was running, and where. */
struct abi_sample {
	/* Either is zero if the task has no frames on that side. */
	__u64 user_ip, kernel_ip;
	/* Start times tell apart the tasks that have had one id. */
	__u64 thread_start, process_start;
	__u64 cgroup;
	__u32 pid, tid;
	char comm[ABI_COMM_SIZE];
	/* The rest is filled in when a row is first written. */
	char process_comm[ABI_COMM_SIZE];
	/* All samples of a row saw the mappings that its process had at this time. */
	__u64 time;
};

/* What a thread that is off the CPU waits for. */
enum abi_wait {
	ABI_NO_WAIT,
	ABI_ASLEEP,
	ABI_RUNNABLE,
};

/* The `kernel_ip` of a wait. Its kernel stack may begin with our own frames. */
#define ABI_IN_SCHEDULER (~0ULL)
#define ABI_MAX_HOOK_FRAMES 8

struct abi_row {
	struct abi_record head;
	__u64 samples, period;
	/* Positions of records. */
	__u32 user_stack, kernel_stack, detail;
	__u16 event;
	/* The CPU was running a virtual machine. */
	__u8 guest;
	/* An enum abi_wait. */
	__u8 wait;
	struct abi_sample sample;
};

/* Nanoseconds off the CPU, of the row with that id. A sweep sets `end` if the wait goes on. */
struct abi_waited {
	struct abi_record head;
	__u64 row, asleep, runnable;
};

/* The flags of a struct perf_branch_entry that set branches apart. */
enum {
	ABI_BRANCH_MISPREDICTED = 1,
	ABI_BRANCH_PREDICTED = 2,
	ABI_BRANCH_IN_TRANSACTION = 4,
	ABI_BRANCH_ABORT = 8,
	ABI_BRANCH_FLAGS = 15,
};

struct abi_branch_entry {
	__u64 from, to, flags;
};

/* The row says who took it, and how often. It points at no other record. */
struct abi_branch {
	struct abi_row row;
	struct abi_fields fields;
	struct abi_branch_entry entry;
};

/*
 * A sample that cannot be finished, or counted, is spilled: first the pages of its stack that the
 * walk has yet to read, then one message with its stack records so far and an abi_spill. The
 * message is laid out like a log, with its first record at ABI_LOG_START.
 */
struct abi_spill {
	struct abi_row row;
	/* `serial` is the seat's gate: pages are of the spill with the same seat and serial. */
	__u64 serial, space;
	__u16 cpu, seat;
	__u32 kernel_pid;
	struct walk_state state;
};

/* A thread that a sweep has found waiting. Its row points at no records. */
struct abi_sleeper {
	struct abi_record head;
	struct abi_spill spill;
	/* Where its stack ends, if it is on its own. */
	__u64 stack_top;
	/* In bytes, or an error. */
	__s64 kernel_size;
	__u64 kernel_callers[ABI_MAX_KERNEL_FRAMES];
};

/* How much of a stack is copied; and of one whose top is not known, such as a coroutine's. */
#define ABI_MAX_STACK_COPY (2 * 1024 * 1024)
#define ABI_BLIND_STACK_COPY (128 * 1024UL)

/* The record's id is the page's address. */
struct abi_page {
	struct abi_record head;
	__u64 serial, seat;
	__u8 bytes[ARCH_PAGE_SIZE];
};

/* The most that one sample writes at the end of a log. */
#define ABI_MAX_DETAIL_WORDS (ABI_WORDS(struct abi_detail) + ABI_MAX_TRACE / sizeof(__u64) + 1)
#define ABI_MAX_SAMPLE_WORDS                                                             \
	(ABI_MAX_KERNEL_FRAMES + 1 + WALK_MAX_FRAMES + 2 * ABI_WORDS(struct abi_stack) + \
	 ABI_MAX_DETAIL_WORDS + ABI_WORDS(struct abi_spill))

/*
 * A handler works in a seat of its CPU, which no other enters meanwhile. The kernel keeps most
 * handlers from interrupting each other; those of system calls it may not, hence a second seat.
 *
 * A seat counts into one of two shards while userspace reads the other. Its gate is one word that
 * the handler increments on its way in and out, so it is odd while the seat is taken. Userspace
 * swaps shards by flipping the top bit.
 */
#define ABI_GATE_SHARD (1ULL << 63)
#define ABI_GATE_INSIDE 1ULL

#define ABI_RULES_BY_SP 512
#define ABI_RULES_BY_PC 4096

/* The key stands for an address in one generation of one address space. */
struct abi_cached_rule {
	__u64 key;
	struct walk_rule rule;
};

/* The stack pages of a spill, on their way. */
struct abi_page_job {
	__u64 serial, address, stride;
	__u32 seat, sent, hole, max_hole;
	bool no_room;
};

/* A task's cgroup, as it is remembered under `key`. */
struct abi_cgroup_answer {
	__u64 key, id;
	bool is_target;
};

struct abi_cgroup_search {
	struct abi_cgroup_answer answer;
	__u64 at, end, chosen;
	__u32 rank;
	bool telling;
};

struct abi_seat {
	__u64 gate;
	/* In a CPU's first seat: tracepoints are sampled there, which no event's state decides. */
	__u32 tracing;
	/* Userspace counts them here. */
	__u32 drains;
	/* The rest is the handler's own. Of the sample in hand: */
	struct abi_cgroup_search cgroup;
	struct abi_row row;
	__u64 space, hash;
	__u32 space_position, end;
	struct walk walk;
	struct abi_cached_rule by_sp[ABI_RULES_BY_SP] __attribute__((aligned(64)));
	struct abi_cached_rule by_pc[ABI_RULES_BY_PC];
	__u64 kernel_callers[ABI_MAX_KERNEL_FRAMES + 1];
	/* These are here, too, so that the verifier need not follow their values. */
	struct abi_page_job pages;
	__u64 trace_size;
	struct abi_branch_entry branches[ABI_MAX_BRANCHES];
	struct abi_branch branch;
};

/* The `notices` ring carries rare news, never ordinary samples. */
enum abi_notice_kind {
	/* A shard is half full. */
	ABI_NOTICE_FILLING,
	/* A target has mapped code, and perf's ring says what. */
	ABI_NOTICE_MAPPED,
	/* A process has called exec. The text is its arguments, each ended by a NUL. */
	ABI_NOTICE_ARGUMENTS,
	/* The text is the name of a module that is being loaded. */
	ABI_NOTICE_MODULE,
	/* An abi_cgroup_notice: of one that has samples in or below it, and of a root of our
	 * namespace. */
	ABI_NOTICE_CGROUP,
	ABI_NOTICE_HOME,
	/* An abi_waited_notice, for which there was no shard. */
	ABI_NOTICE_WAITED,
};

/* A text follows. */
struct abi_notice {
	__u64 time;
	__u32 kind;
	__u32 pid;
};

struct abi_waited_notice {
	struct abi_notice head;
	struct abi_waited waited;
};

struct abi_cgroup_notice {
	struct abi_notice head;
	__u64 id, parent;
	char name[256];
};

/* A kernel address, and what printk's %pS makes of it. */
struct abi_kernel_name {
	__u64 address;
	char text[640];
};

_Static_assert(sizeof(struct abi_shard) == 16, "the tallies follow, aligned");
_Static_assert(sizeof(struct abi_record) == 16, "records are whole words");
_Static_assert(sizeof(struct abi_row) == 136, "records are whole words");
_Static_assert(ABI_MAX_BRANCHES * sizeof(struct abi_branch) < ABI_MAX_TRACE,
	       "a sample with branches has no trace, and takes the room of that");

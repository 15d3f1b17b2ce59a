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

/* Fixed before the programs load, so that the verifier drops what a run does not use. */
struct abi_config {
	__u64 seed;
	/* The size of a shard's index, a power of two, and of its log. */
	__u32 index_slots, log_words;
	/* Of struct walk_tables' heap; a power of two. */
	__u32 heap_words;
	__u32 max_kernel_frames;
	/* The inode of our pid namespace, or zero in the initial one. */
	__u32 pid_namespace;
	__u32 uid;
	/* The command that we started: until it has called exec, it is still bpfprof. */
	__u32 command_pid;
	bool by_uid, by_process, by_thread;
};

/* The `targets` map is a bitmap over pids for each kind in use, one after the other. */
enum abi_target_kind {
	ABI_TARGET_PROCESS,
	ABI_TARGET_THREAD,
};
#define ABI_TARGET_WORD(kind, pid) (((kind)*ABI_MAX_PID + (pid)) / 64)
#define ABI_TARGET_BIT(pid) (1ULL << (pid) % 64)
#define ABI_TARGET_WORDS (ABI_MAX_PID / 64)

/*
 * Each CPU counts into one of two shards while userspace reads the other. Its gate is one word
 * that the handler increments on its way in and out: so it is odd while the handler runs, and
 * counts the runs. Userspace swaps shards by flipping the top bit.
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

struct abi_cpu {
	__u64 gate;
	/* The rest is the handler's own. Of the stack in hand: */
	__u64 space, hash;
	__u32 space_position, end;
	struct walk walk;
	struct abi_cached_rule by_sp[ABI_RULES_BY_SP] __attribute__((aligned(64)));
	struct abi_cached_rule by_pc[ABI_RULES_BY_PC];
};

/*
 * A shard is this header, then `index_slots` positions in the log (zero where free), then the
 * log: records, back to back. Positions and sizes are in 64-bit words.
 */
struct abi_shard {
	__u64 filtered;
	__u64 spilled;
	__u64 no_room;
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
	/* These two are only in the `spills` ring. */
	ABI_PAGE,
	ABI_SPILL,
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

/* Who was running, and where. */
struct abi_sample {
	/* Either is zero if the task has no frames on that side. */
	__u64 user_ip, kernel_ip;
	/* Start times tell apart the tasks that have had one id. */
	__u64 thread_start, process_start;
	__u32 pid, tid;
	char comm[ABI_COMM_SIZE];
	/* The rest is filled in when a row is first written. */
	char process_comm[ABI_COMM_SIZE];
	/* All samples of a row saw the mappings that its process had at this time. */
	__u64 time;
};

struct abi_row {
	struct abi_record head;
	__u64 samples, period;
	__u32 user_stack, kernel_stack;
	struct abi_sample sample;
};

/*
 * A sample that cannot be finished, or counted, is spilled: first the pages of its stack that the
 * walk has yet to read, then one message with its stack records so far and an abi_spill. The
 * message is laid out like a log, with its first record at ABI_LOG_START.
 */
struct abi_spill {
	struct abi_row row;
	/* `serial` is the CPU's gate: pages are of the spill with the same CPU and serial. */
	__u64 serial, space;
	__u32 cpu, kernel_pid;
	struct walk_state state;
};

/* The record's id is the page's address. */
struct abi_page {
	struct abi_record head;
	__u64 serial, cpu;
	__u8 bytes[ARCH_PAGE_SIZE];
};

/* The most that one sample writes at the end of a log. */
#define ABI_MAX_SAMPLE_WORDS                                                             \
	(ABI_MAX_KERNEL_FRAMES + 1 + WALK_MAX_FRAMES + 2 * ABI_WORDS(struct abi_stack) + \
	 ABI_WORDS(struct abi_spill))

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
};

/* A text follows. */
struct abi_notice {
	__u64 time;
	__u32 kind;
	__u32 pid;
};

/* A kernel address, and what printk's %pS makes of it. */
struct abi_kernel_name {
	__u64 address;
	char text[640];
};

_Static_assert(sizeof(struct abi_shard) == 40, "the index follows, aligned");
_Static_assert(sizeof(struct abi_record) == 16, "records are whole words");
_Static_assert(sizeof(struct abi_row) == 120, "records are whole words");

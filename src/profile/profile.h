/*
 * The model that every source fills and every view reads: distinct stacks with counts.
 *
 * Everything is interned to a dense id, and an entry refers only to entries made before it. Id
 * zero of each kind is there from the start and stands for "unknown".
 */
#pragma once

#include "base/strings.h"
#include "profile/ledger.h"

#define UNKNOWN_NAME "[unknown]"
#define INCOMPLETE_NAME "[incomplete]"
#define PROFILE_MAX_EVENTS 1024
/* Of an event. Sums stay exact, also for those who read our JSON into doubles. */
#define PROFILE_MAX_SAMPLES (1ULL << 53)
/* No source gives a deeper stack. */
#define PROFILE_MAX_DEPTH 4096
/* With inlined functions. Past this, further callers come without theirs. */
#define PROFILE_MAX_FRAMES 32768
#define PROFILE_MAX_INLINE_LEVEL 128

typedef enum binary_id {
	BINARY_UNKNOWN
} binary_id;
typedef enum symbol_id {
	SYMBOL_UNKNOWN,
	SYMBOL_INCOMPLETE
} symbol_id;
/* FRAME_INCOMPLETE is the root of a stack that did not reach its thread's entry. */
typedef enum frame_id {
	FRAME_UNKNOWN,
	FRAME_INCOMPLETE
} frame_id;
/* STACK_NONE is the parent of a root. */
typedef enum stack_id {
	STACK_NONE
} stack_id;
typedef enum process_id {
	PROCESS_UNKNOWN
} process_id;
typedef enum thread_id {
	THREAD_UNKNOWN
} thread_id;
typedef enum context_id {
	CONTEXT_UNKNOWN
} context_id;
/* SLOT_ANY is the time of rows that were not asked for theirs, or have none. */
typedef enum slot_id {
	SLOT_ANY
} slot_id;
typedef enum detail_id {
	DETAIL_NONE
} detail_id;
typedef enum event_id {
	EVENT_FIRST
} event_id;

struct binary {
	/* `stamp` tells apart the files that have had one path, even with one build id. */
	KEY(string_id path; string_id build_id; u64 stamp;)
	/* The base name. */
	string_id name;
	/* Why it gave no names; empty if it did. */
	string_id problem;
	/* What its code's addresses are above their offsets, for reading a debug file without it.
	 */
	u64 shift;
	bool kernel, has_dwarf;
};

/* All inlined copies of a function are one symbol, at a start that no real one has. */
#define SYMBOL_INLINED_START UINT64_MAX

/* A function. The same one in a rebuilt binary is the same symbol, unless it has moved. */
struct symbol {
	KEY(string_id path; string_id name; u64 start;)
	binary_id binary;
	/* The name is only a place: DSO+0xSTART. */
	bool nameless;
};

/*
 * A caller's offset is that of its return address minus one, which lies in the call. Stacks hold
 * frames of level zero. The functions that are inlined there hang from them, a level each.
 */
struct frame {
	KEY(u64 offset; binary_id binary; u32 inline_level;)
	symbol_id symbol;
	/* The frame of the next level, or FRAME_UNKNOWN. */
	frame_id inner;
	/* The place in this level's function: the call of the next, if there is one. Zero if
	 * unknown. */
	string_id file, file_name;
	u32 line;
};

struct stack {
	stack_id parent;
	frame_id frame;
};

/* Start times tell apart the tasks that have had one id. `name` is the last that was seen. */
struct process {
	KEY(u64 start; u32 pid; u32 zero;)
	string_id name;
};

struct thread {
	KEY(u64 start; u32 tid; process_id process;)
	string_id name;
};

/* A thread as it was at the time of a sample. */
struct context {
	/* The cgroup and the host are empty if they are not known. */
	KEY(thread_id thread; string_id comm; string_id cmdline; string_id cgroup; string_id host;)
	/* Its id; empty outside any. */
	string_id container;
};

/* Recordings hold these numbers. */
enum cpu_mode {
	MODE_KERNEL,
	MODE_USER,
	MODE_GUEST_KERNEL,
	MODE_GUEST_USER,
	MODES,
};

struct count {
	u64 samples, period;
};

/* A stretch of time, such as a drain, in nanoseconds. */
struct slot {
	KEY(u64 start; u64 length;)
};

/* What samples may carry beside their place. Recordings hold these numbers. */
enum sample_field {
	SAMPLE_TRANSACTION = 1,
	SAMPLE_WEIGHT = 2,
	SAMPLE_BRANCHES = 4,
	SAMPLE_TRACE = 8,
	SAMPLE_ALL_FIELDS = 15,
};

/* Recordings hold these numbers. */
enum branch_flags {
	/* The row counts branches, and not samples. */
	BRANCH_TAKEN = 1,
	BRANCH_MISPREDICTED = 2,
	BRANCH_PREDICTED = 4,
	BRANCH_IN_TRANSACTION = 8,
	BRANCH_ABORT = 16,
};

struct detail {
	/* The kernel's words; a tracepoint's fields as text; the source of a branch. */
	KEY(u64 transaction; u64 weight; string_id trace; frame_id from; enum branch_flags branch;
	    u32 zero;)
};

#define CPU_UNKNOWN UINT32_MAX

struct row {
	KEY(stack_id stack; context_id context; slot_id slot; detail_id detail; u32 cpu; u16 event;
	    u16 mode;)
	struct count count;
};

struct event {
	KEY(string_id name;)
	enum sample_field fields;
	struct ledger ledger;
};

/* The facts that are read again, and not only shown. */
#define RELEASE_FACT "os release"
#define DATE_FACT "captured on"
#define DAMAGE_FACT "damaged or cut short"

/* Something that is known of where and how the profile was taken. */
struct fact {
	KEY(string_id name; string_id value;)
};

/* The samples whose stacks were cut in one binary, for one reason. */
struct cut {
	KEY(event_id event; string_id path; enum walk_end end;)
	u64 samples;
};

struct profile {
	struct strings strings;
	TABLE(struct binary) binaries;
	TABLE(struct symbol) symbols;
	TABLE(struct frame) frames;
	VEC(struct stack) stacks;
	struct index forks;
	TABLE(struct process) processes;
	TABLE(struct thread) threads;
	TABLE(struct context) contexts;
	TABLE(struct slot) slots;
	TABLE(struct detail) details;
	TABLE(struct event) events;
	TABLE(struct row) rows;
	TABLE(struct cut) cuts;
	TABLE(struct fact) facts;
	/* When sampling began, by the clock of the slots, and how long it lasted; zero if unknown.
	 */
	u64 start, duration;
	/* The machine whose samples are being added. */
	string_id host;
	/* Times are shown as the clock had them, as perf does, and not from `start`. */
	bool clock_times;
	/* It is of a command from start to end, and not of some stretch of time. */
	bool whole_run;
};

struct profile *profile__new(void);
void profile__free(struct profile *profile);
DEFINE_OWNED(struct profile, profile__free)

/* Forgets the rows, cuts, ledgers and times. Ids stay valid. */
void profile__forget_counts(struct profile *profile);

/* Roughly what it holds beside its rows, in entries. */
size_t profile__dictionary_size(const struct profile *profile);

static inline const char *profile__text(const struct profile *profile, string_id id)
{
	return strings__get(&profile->strings, id);
}

static inline string_id profile__string(struct profile *profile, const char *text)
{
	return strings__intern(&profile->strings, text);
}

/* Fills in `name`. */
binary_id profile__binary(struct profile *profile, struct binary binary);
symbol_id profile__symbol(struct profile *profile, binary_id binary, string_id name, u64 start,
			  bool nameless);
/* Fills in `container`. */
context_id profile__context(struct profile *profile, struct context context);
event_id profile__event(struct profile *profile, const char *name);
/* The number of events, if there is none of that name. */
event_id profile__find_event(const struct profile *profile, const char *name);

static inline const char *profile__event_name(const struct profile *profile, event_id event)
{
	return profile__text(profile, profile->events.at[event].name);
}

/* A new frame has SYMBOL_UNKNOWN until it is given a symbol. */
static inline frame_id profile__frame(struct profile *profile, binary_id binary, u64 offset)
{
	return table__intern(&profile->frames, { .binary = binary, .offset = offset });
}

/* Fills in `file_name`, the base name. */
void profile__set_line(struct profile *profile, frame_id id, string_id file, u32 line);

/* FRAME_UNKNOWN unless the level before is there. */
frame_id profile__inlined_frame(struct profile *profile, binary_id binary, u64 offset, u32 level);

/* The frame of the innermost function that is inlined at this one; or itself. */
static inline frame_id profile__innermost(const struct profile *profile, frame_id frame)
{
	while (profile->frames.at[frame].inner)
		frame = profile->frames.at[frame].inner;
	return frame;
}

/* The stack of `count` more frames, innermost first, inside `parent`. */
stack_id profile__stack_of(struct profile *profile, stack_id parent, const frame_id *frames,
			   size_t count);

struct stack_request {
	/* The parent; and in the end, the result. */
	stack_id stack;
	u32 count;
	const frame_id *frames;
};

/* The same for up to STACK_BATCH stacks at once, which is quicker. */
#define STACK_BATCH 32
void profile__stacks_of(struct profile *profile, struct stack_request *requests, size_t count);

static inline stack_id profile__stack(struct profile *profile, stack_id parent, frame_id frame)
{
	return profile__stack_of(profile, parent, &frame, 1);
}

void profile__add_fact(struct profile *profile, const char *name, const char *value);
/* The first of that name, or else empty. */
const char *profile__fact(const struct profile *profile, const char *name);
/* Notes when it was taken, in nanoseconds since 1970. */
void profile__add_date(struct profile *profile, u64 time);

/* Adds to the row with the same key. The ledger is the caller's to keep. */
void profile__add_row(struct profile *profile, struct row row);
/*
 * Adds a branch that was taken `count` times, and seen by samples like `sample`. It is a row of its
 * own, whose stack is only the target.
 */
void profile__add_branch(struct profile *profile, struct row sample, frame_id from, frame_id to,
			 enum branch_flags flags, u64 count);

/* Which of a stack's frames count. */
struct stack_scope {
	/* How many of the innermost; zero for all. */
	u32 max_frames;
	bool no_inlines;
};

/* Writes a stack's frames, innermost first, and returns how many: 1 to PROFILE_MAX_FRAMES. */
size_t profile__unwind(const struct profile *profile, stack_id stack, struct stack_scope scope,
		       frame_id *frames);

/* Stacks are far bigger than the cache, so a loop over rows asks for the leaf of one this far
 * ahead. */
#define PREFETCH_DISTANCE 12

static inline void profile__prefetch_leaf(const struct profile *profile, size_t row)
{
	if (row < profile->rows.len)
		__builtin_prefetch(&profile->stacks.at[profile->rows.at[row].stack]);
}

static inline bool profile__is_branch(const struct profile *profile, const struct row *row)
{
	return profile->details.at[row->detail].branch;
}

static inline bool profile__is_inlined(const struct profile *profile, symbol_id symbol)
{
	return profile->symbols.at[symbol].start == SYMBOL_INLINED_START;
}

static inline const char *profile__symbol_name(const struct profile *profile, symbol_id symbol)
{
	return profile__text(profile, profile->symbols.at[symbol].name);
}

static inline bool profile__in_kernel(const struct profile *profile, symbol_id symbol)
{
	return profile->binaries.at[profile->symbols.at[symbol].binary].kernel;
}

/* Those that any of its events has. */
static inline enum sample_field profile__fields(const struct profile *profile)
{
	enum sample_field fields = 0;

	vec__for_each(event, &profile->events)
		fields |= event->fields;
	return fields;
}

static inline void count__add(struct count *count, struct count more)
{
	count->samples += more.samples;
	count->period += more.period;
}

static inline double percent(u64 part, u64 whole)
{
	return whole ? 100.0 * part / whole : 0;
}

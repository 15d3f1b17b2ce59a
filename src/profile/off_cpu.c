#include "profile/off_cpu.h"

#include "base/clock.h"

#define WAITS_BINARY "[scheduler]"

/* The last two are the offsets of frames in WAITS_BINARY. Recordings hold those. */
enum thread_state {
	STATE_RUNNING,
	STATE_SLEEPING,
	STATE_RUNNABLE,
};

frame_id profile__wait_frame(struct profile *profile, bool runnable)
{
	enum thread_state state = runnable ? STATE_RUNNABLE : STATE_SLEEPING;
	binary_id binary = profile__binary(
		profile, (struct binary){ .path = profile__string(profile, WAITS_BINARY) });
	frame_id frame = profile__frame(profile, binary, state);

	if (!profile->frames.at[frame].symbol)
		profile->frames.at[frame].symbol = profile__symbol(
			profile, binary,
			profile__string(profile, runnable ? "[waiting for a CPU]" : "[sleeping]"),
			state, false);
	return frame;
}

bool event_has_waits(const char *name)
{
	return !strcmp(name, OFF_CPU_EVENT) || !strcmp(name, WALL_CLOCK_EVENT);
}

/* The number of events, if there is none of that name. */
static event_id profile__find_event(const struct profile *profile, const char *name)
{
	event_id event = EVENT_FIRST;

	while (event < profile->events.len &&
	       strcmp(profile__text(profile, profile->events.at[event].name), name) != 0)
		event++;
	return event;
}

static event_id profile__find_clock(const struct profile *profile)
{
	return MIN(profile__find_event(profile, "cpu-clock"),
		   profile__find_event(profile, "task-clock"));
}

void profile__add_wall_clock(struct profile *profile)
{
	event_id on = profile__find_clock(profile),
		 off = profile__find_event(profile, OFF_CPU_EVENT);
	size_t events = profile->events.len;

	if (on == events || off == events || profile__event(profile, WALL_CLOCK_EVENT) < events)
		return;
	ledger__add(&profile->events.at[events].ledger, &profile->events.at[on].ledger);
	ledger__add(&profile->events.at[events].ledger, &profile->events.at[off].ledger);
	for (size_t i = 0, count = profile->rows.len; i < count; i++) {
		struct row row = profile->rows.at[i];

		if (row.event == on || row.event == off) {
			row.event = events;
			profile__add_row(profile, row);
		}
	}
	for (size_t i = 0, count = profile->cuts.len; i < count; i++) {
		struct cut cut = profile->cuts.at[i];

		if (cut.event == on || cut.event == off)
			table__entry(&profile->cuts,
				     { .event = events, .path = cut.path, .end = cut.end })
				->samples += cut.samples;
	}
}

/* Empty if there is none. */
static const char *profile__fact(const struct profile *profile, const char *name)
{
	vec__for_each(fact, &profile->facts) {
		if (!strcmp(profile__text(profile, fact->name), name))
			return profile__text(profile, fact->value);
	}
	return "";
}

bool profile__command_cpu_time(const struct profile *profile, u64 *time)
{
	event_id clock = profile__find_clock(profile);
	bool has_clock = clock < profile->events.len;
	event_id event = has_clock ? clock : EVENT_FIRST;
	u64 frequency = strtoull(profile__fact(profile, FREQUENCY_FACT), NULL, 10);
	struct count count = { 0 };

	if (!profile->whole_run || *profile__fact(profile, WITHOUT_BPF_FACT) ||
	    !(has_clock || frequency) ||
	    profile__find_event(profile, OFF_CPU_EVENT) < profile->events.len ||
	    ledger__sum(&profile->events.at[event].ledger, ledger_losses))
		return false;
	vec__for_each(row, &profile->rows) {
		if (row->event == event && !profile->details.at[row->detail].branch)
			count__add(&count, row->count);
	}
	*time = has_clock ? count.period : count.samples * (SECOND / frequency);
	return true;
}

static const struct frame *stack__frame(const struct profile *profile, stack_id stack)
{
	return &profile->frames.at[profile->stacks.at[stack].frame];
}

u64 state_value(const struct site *site)
{
	const struct profile *profile = site->profile;
	const struct frame *leaf = stack__frame(profile, site->row->stack);

	return strcmp(profile__text(profile, profile->binaries.at[leaf->binary].path), WAITS_BINARY)
		       ? STATE_RUNNING
		       : leaf->offset;
}

const char *state_text(const struct profile *profile __unused_arg, u64 value,
		       struct key_buffer *buffer __unused_arg)
{
	return value == STATE_RUNNING	 ? "running"
	       : value == STATE_SLEEPING ? "sleeping"
					 : "runnable";
}

/* How much a frame says about why its thread waits: the program's own code says the most. */
enum telling {
	TELLS_NOTHING,
	TELLS_OF_KERNEL,
	TELLS_OF_LIBC,
	TELLS_OF_PROGRAM,
};

static enum telling frame__telling(const struct profile *profile, const struct frame *frame)
{
	static const char *const libraries[] = { "libc.so", "libc-2.", "libpthread", "ld-musl" };
	const struct binary *binary = &profile->binaries.at[frame->binary];

	if (frame->binary == BINARY_UNKNOWN)
		return TELLS_NOTHING;
	if (binary->kernel)
		return strstr(profile__symbol_name(profile, frame->symbol), "schedule")
			       ? TELLS_NOTHING
			       : TELLS_OF_KERNEL;
	array__for_each(library, libraries) {
		if (!strncmp(profile__text(profile, binary->name), *library, strlen(*library)))
			return TELLS_OF_LIBC;
	}
	return TELLS_OF_PROGRAM;
}

u64 blocked_in_value(const struct site *site)
{
	const struct profile *profile = site->profile;
	enum telling best = TELLS_NOTHING;
	string_id name = STRING_EMPTY;

	if (state_value(site) == STATE_RUNNING)
		return name;
	for (stack_id stack = profile->stacks.at[site->row->stack].parent;
	     stack != STACK_NONE && best != TELLS_OF_PROGRAM;
	     stack = profile->stacks.at[stack].parent) {
		const struct frame *frame = stack__frame(profile, stack);
		enum telling telling = frame__telling(profile, frame);

		if (telling > best) {
			best = telling;
			name = profile->symbols.at[frame->symbol].name;
		}
	}
	return name;
}

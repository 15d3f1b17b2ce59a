#include "profile/off_cpu.h"

#include "base/clock.h"

#define WAITS_BINARY "[scheduler]"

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

enum thread_state profile__thread_state(const struct profile *profile, const struct frame *leaf)
{
	const char *binary = profile__text(profile, profile->binaries.at[leaf->binary].path);

	return strcmp(binary, WAITS_BINARY) ? STATE_RUNNING : leaf->offset;
}

bool event_has_waits(const char *name)
{
	return !strcmp(name, OFF_CPU_EVENT) || !strcmp(name, WALL_CLOCK_EVENT);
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
		if (row->event == event && !profile__is_branch(profile, row))
			count__add(&count, row->count);
	}
	*time = has_clock ? count.period : count.samples * (SECOND / frequency);
	return true;
}

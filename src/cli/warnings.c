#include "cli/warnings.h"

#include <inttypes.h>

#include "base/clock.h"
#include "cli/jit_advice.h"
#include "cli/say.h"
#include "profile/off_cpu.h"

#define MAX_BINARY_WARNINGS 5
/* Starting and ending may be most of a run that is shorter. */
#define MIN_BLOCKED_RUN (250 * MILLISECOND)

void warn_of_limits(const struct capture_status *status)
{
	if (status->no_bpf)
		say("using perf's ring buffer and not BPF (%s%s): %s", status->limits,
		    status->hidden_kernel ? ", no kernel names without CAP_SYSLOG" : "",
		    status->no_bpf);
	if (status->hidden_processes)
		say("warning: %zu process%s will have no names or stacks; reading the mappings of "
		    "other users takes CAP_SYS_PTRACE",
		    status->hidden_processes, status->hidden_processes == 1 ? "" : "es");
	if (status->plan.slowed_to)
		say("warning: the kernel allows only %" PRIu64
		    " Hz; kernel.perf_event_max_sample_rate sets that",
		    status->plan.slowed_to);
}

void warn_of_losses(const struct ledger *ledger)
{
	for (const struct ledger_reason *reason = ledger_losses; reason->name; reason++) {
		if (ledger->counts[reason->counter])
			say("warning: %" PRIu64 " samples were lost: %s",
			    ledger->counts[reason->counter], reason->label);
	}
	if (ledger->counts[LEDGER_MISSED_CPUS])
		say("warning: a CPU came online that could not be sampled");
	if (ledger->counts[LEDGER_LOST_MAPPINGS])
		say("warning: bpfprof fell behind the news of mappings, so some samples "
		    "are " UNKNOWN_NAME);
}

/* Some of them may not have been the targets', so they are not among the losses. */
static void warn_of_skipped_hits(const struct capture_status *status)
{
	vec__for_each(event, &status->plan.events) {
		const u64 *counts = status->ledgers.at[event - status->plan.events.at].counts;

		if (event__is_tracepoint(event) &&
		    percent(counts[LEDGER_UNSAMPLED], counts[LEDGER_RUNS]) > 1)
			say("warning: the kernel skipped %" PRIu64
			    " samples of %s, which came while a "
			    "BPF program was running; sample fewer events at once",
			    counts[LEDGER_UNSAMPLED], event->name);
	}
}

void warn_of_outcome(const struct capture_status *status)
{
	const struct command *command = &status->command;

	if (command->pid && !command->exited)
		say("warning: %s (pid %d) has had SIGTERM, and is still running",
		    command->arguments[0], command->pid);
	warn_of_losses(&status->ledger);
	warn_of_skipped_hits(status);
}

void warn_of_missing_names(const struct profile *profile)
{
	OWNED(free) bool *sampled = alloc__zeroed(profile->binaries.len, sizeof(bool));
	OWNED(free) bool *told = alloc__zeroed(profile->strings.texts.len, sizeof(bool));
	size_t count = 0;

	vec__for_each(row, &profile->rows)
		sampled[profile->frames.at[profile->stacks.at[row->stack].frame].binary] = true;
	vec__for_each(binary, &profile->binaries) {
		if (!binary->problem || !sampled[binary - profile->binaries.at] ||
		    told[binary->path])
			continue;
		told[binary->path] = true;
		if (count++ < MAX_BINARY_WARNINGS)
			say("warning: no names for %s: %s", profile__text(profile, binary->path),
			    profile__text(profile, binary->problem));
	}
	if (count > MAX_BINARY_WARNINGS)
		say("warning: no names for %zu more binaries", count - MAX_BINARY_WARNINGS);
	warn_of_jits(profile);
}

void warn_of_missing_fields(const struct view *view, const struct profile *profile)
{
	enum sample_field fields = profile__fields(profile);

	for (size_t level = 0; level < view->order.len; level++) {
		enum sample_field missing = view->order.levels[level].key->field & ~fields;

		if (missing)
			say("warning: the samples have no %s; record %s",
			    view->order.levels[level].spelling,
			    missing & SAMPLE_TRACE    ? "a tracepoint"
			    : missing & SAMPLE_WEIGHT ? "with -W"
						      : "with --transaction");
	}
}

void warn_of_coarse_times(const struct view *view, const struct profile *profile)
{
	u64 wanted = view__traits(view) & KEY_NEEDS_TIME ? view->time_quantum : UINT64_MAX;
	u64 lengths = 0, drains = 0;

	vec__for_each(slot, &profile->slots) {
		lengths += slot->length;
		drains += slot->length > 0;
	}
	vec__for_each(range, &view->filter.times) {
		double length = range->to - range->from;

		wanted = MIN(wanted, range->is_share ? length / SECOND * lengths : length);
	}
	if (drains && lengths / drains / 2 >= wanted)
		say("warning: the recording tells time in steps of %.2g s, which is too coarse for "
		    "this view; record with a shorter --interval",
		    (double)lengths / drains / SECOND);
}

void warn_of_blocked_time(const struct profile *profile)
{
	u64 busy;

	if (profile->duration >= MIN_BLOCKED_RUN && profile__command_cpu_time(profile, &busy) &&
	    busy < profile->duration / 2)
		say("the command was mostly blocked or waiting: on a CPU for %.2f of %.2f s; "
		    "sample it with --off-cpu to see where",
		    (double)busy / SECOND, (double)profile->duration / SECOND);
}

void warn_of_damage(const char *path, const struct damage *damage)
{
	if (damage->chunks || (damage->bytes && !damage->unfinished))
		say("warning: %s is damaged: %zu bytes cannot be read, and %zu chunks are missing; "
		    "showing the rest",
		    path, damage->bytes, damage->chunks);
	if (damage->unfinished)
		say("warning: %s is cut short, or still being written; showing what it holds",
		    path);
	if (damage->has_trace)
		say("warning: %s holds a processor trace, which is left out; "
		    "'perf inject --itrace=i100us --strip' makes samples of it",
		    path);
	for (size_t i = 0; i < MIN(damage->copies.len, MAX_BINARY_WARNINGS); i++)
		say("warning: %s is gone, or has changed since the profile was taken; its names "
		    "are from the copy that perf kept",
		    damage->copies.at[i]);
}

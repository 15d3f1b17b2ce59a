#include "ui/text/stats.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/text.h"

#define LABEL_WIDTH 38
#define MAX_CUTS 10

static void print_count(FILE *out, int level, const char *label, u64 count)
{
	fprintf(out, "%*s%-*s %12" PRIu64 "\n", level * 2, "", LABEL_WIDTH - level * 2, label,
		count);
}

static void print_reasons(FILE *out, int level, const char *label, const struct ledger *ledger,
			  const struct ledger_reason *reason)
{
	print_count(out, level, label, ledger__sum(ledger, reason));
	for (; reason->name; reason++) {
		if (ledger->counts[reason->counter])
			print_count(out, level + 1, reason->label, ledger->counts[reason->counter]);
	}
}

void stats__print_ledger(FILE *out, const char *event, const struct ledger *ledger)
{
	const u64 *counts = ledger->counts;

	fputs("Ledger of ", out);
	text__print(out, event, TEXT_UNLIMITED);
	fputc('\n', out);
	print_count(out, 1, "handler runs", counts[LEDGER_RUNS]);
	print_count(out, 1, "recorded", counts[LEDGER_RECORDED]);
	print_count(out, 2, "finished in userspace", counts[LEDGER_SPILLED]);
	print_count(out, 2, "complete stacks", counts[LEDGER_COMPLETE]);
	print_reasons(out, 2, "incomplete stacks", ledger, ledger_cuts);
	print_count(out, 1, "filtered", counts[LEDGER_FILTERED]);
	print_reasons(out, 1, "lost", ledger, ledger_losses);
	print_count(out, 1, "unsampled", counts[LEDGER_UNSAMPLED]);
}

void stats__print_ledgers(FILE *out, const struct capture_status *status)
{
	for (size_t i = 0; i < status->ledgers.len; i++)
		stats__print_ledger(out, status->plan.events.at[i].name, &status->ledgers.at[i]);
}

static int compare_cuts(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct cut *)right)->samples, ((const struct cut *)left)->samples);
}

void stats__print_cuts(FILE *out, const struct profile *profile)
{
	CLEANUP(vec__free) VEC(struct cut) cuts = { 0 };

	vec__append(&cuts, profile->cuts.at, profile->cuts.len);
	vec__sort(&cuts, compare_cuts, NULL);
	if (cuts.len)
		fputs("Where most incomplete stacks end\n", out);
	for (size_t i = 0; i < MIN(cuts.len, MAX_CUTS); i++) {
		fprintf(out, "%10" PRIu64 "  ", cuts.at[i].samples);
		text__print(out, profile__text(profile, cuts.at[i].path), TEXT_UNLIMITED);
		fprintf(out, ": %s\n", ledger__cut_reason(cuts.at[i].end)->label);
	}
}

static void print_amount(FILE *out, const char *label, double amount, const char *unit)
{
	fprintf(out, "  %-*s %12.2f %s\n", LABEL_WIDTH - 2, label, amount, unit);
}

void stats__print_cost(FILE *out, const struct capture_status *status)
{
	const struct probe_cost *cost = &status->cost;
	u64 cpu = clock__read(CLOCK_PROCESS_CPUTIME_ID);
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	fputs("Cost of bpfprof\n", out);
	if (cost->handler_runs)
		print_amount(out, "handler, per run",
			     (double)cost->handler_time / cost->handler_runs / MICROSECOND, "us");
	print_amount(out, "CPU time in userspace", (double)cpu / MILLISECOND, "ms");
	print_amount(out, "  of the time sampled", percent(cpu, status->duration), "% of a core");
	print_amount(out, "kernel maps and rings",
		     (double)(cost->map_bytes + status->ring_bytes) / MIB, "MiB");
	print_amount(out, "peak resident memory", (double)usage.ru_maxrss / KIB, "MiB");
}

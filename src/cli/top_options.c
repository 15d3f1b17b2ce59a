#include "base/clock.h"
#include "base/parse.h"
#include "cli/options.h"

static struct error *set_delay(void *interval, const char *value)
{
	double seconds;

	TRY(parse__real(value, 0.001, 1e9, &seconds));
	*(u64 *)interval = seconds * SECOND;
	return NULL;
}

static struct error *set_entries(void *entries, const char *value)
{
	return parse__integer(value, 1, UINT32_MAX, entries);
}

/* clang-format off */
const struct option_spec top_options[] = {
	{ 'd', NULL, "SECS", IN_TOP, set_delay, FIELD(capture.schedule.interval),
	  "time between refreshes, like --interval (1)" },
	{ 'z', "zero", NULL, IN_TOP, option__flag, FIELD(top.zero),
	  "show only the samples since the last refresh" },
	{ 'E', "entries", "N", IN_TOP, set_entries, FIELD(top.entries),
	  "rows in each table of --stdio (25)" },
	{ 0 },
};
/* clang-format on */

#include "formats/event_names.h"

#include <linux/perf_event.h>

#include "base/vec.h"

/* Each entry has its spellings, the usual one first. */
static const struct {
	const char *spellings;
	u32 type;
	u64 config;
} named_events[] = {
	{ "cycles|cpu-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	{ "branches|branch-instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
	{ "bus-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES },
	{ "stalled-cycles-frontend|idle-cycles-frontend", PERF_TYPE_HARDWARE,
	  PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "stalled-cycles-backend|idle-cycles-backend", PERF_TYPE_HARDWARE,
	  PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ "ref-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES },
	{ "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
	{ "task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
	{ "page-faults|faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN },
	{ "major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ },
	{ "context-switches|cs", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations|migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS },
	{ "cgroup-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CGROUP_SWITCHES },
	{ "alignment-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_ALIGNMENT_FAULTS },
	{ "emulation-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_EMULATION_FAULTS },
	{ "dummy", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY },
};

static const char *const caches[] = {
	[PERF_COUNT_HW_CACHE_L1D] = "L1-dcache|L1-d|L1d|L1-data",
	[PERF_COUNT_HW_CACHE_L1I] = "L1-icache|L1-i|L1i|L1-instruction",
	[PERF_COUNT_HW_CACHE_LL] = "LLC|L2",
	[PERF_COUNT_HW_CACHE_DTLB] = "dTLB|d-TLB|data-TLB",
	[PERF_COUNT_HW_CACHE_ITLB] = "iTLB|i-TLB|instruction-TLB",
	[PERF_COUNT_HW_CACHE_BPU] = "branch|BPU|BTB|BPC",
	[PERF_COUNT_HW_CACHE_NODE] = "node",
};

static char *cache_event_name(u64 config)
{
	static const char *const endings[] = { "loads",	       "load-misses", "stores",
					       "store-misses", "prefetches",  "prefetch-misses" };
	u8 cache = config, operation = config >> 8, result = config >> 16;

	if (cache >= PERF_COUNT_HW_CACHE_MAX || operation >= PERF_COUNT_HW_CACHE_OP_MAX ||
	    result >= PERF_COUNT_HW_CACHE_RESULT_MAX)
		return NULL;
	return alloc__format("%.*s-%s", (int)strcspn(caches[cache], "|"), caches[cache],
			     endings[operation * PERF_COUNT_HW_CACHE_RESULT_MAX + result]);
}

char *generic_event__name(u32 type, u64 config)
{
	/* The high half says which PMU of a hybrid CPU it is on. */
	config &= PERF_HW_EVENT_MASK;
	array__for_each(known, named_events) {
		if (known->type == type && known->config == config)
			return alloc__prefix(known->spellings, strcspn(known->spellings, "|"));
	}
	return type == PERF_TYPE_HW_CACHE ? cache_event_name(config) : NULL;
}

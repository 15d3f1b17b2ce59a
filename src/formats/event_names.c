#include "formats/event_names.h"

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

static const char *const operations[] = {
	[PERF_COUNT_HW_CACHE_OP_READ] = "load|loads|read",
	[PERF_COUNT_HW_CACHE_OP_WRITE] = "store|stores|write",
	[PERF_COUNT_HW_CACHE_OP_PREFETCH] = "prefetch|prefetches|speculative-read|speculative-load",
};

static const char *const results[] = {
	[PERF_COUNT_HW_CACHE_RESULT_ACCESS] = "refs|reference|ops|access",
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = "misses|miss",
};

/* Steps over one of the spellings, if the end or a dash follows it; and over that dash. */
static bool take(const char **text, const char *spellings)
{
	for (const char *at = spellings, *end; *at; at = end + !!*end) {
		end = strchrnul(at, '|');
		if (strncasecmp(*text, at, end - at))
			continue;

		const char *rest = *text + (end - at);
		if (!*rest || (*rest == '-' && rest[1])) {
			*text = rest + !!*rest;
			return true;
		}
	}
	return false;
}

/* The index of the entry that was stepped over, or -1. */
static int take_one_of(const char **text, const char *const *entries, int count)
{
	while (count-- && !take(text, entries[count]))
		continue;
	return count;
}

/* CACHE[-OPERATION][-RESULT]. What is left out is the first of its kind. */
static bool find_cache_event(const char *name, struct perf_event_attr *attributes)
{
	int cache = take_one_of(&name, caches, ARRAY_SIZE(caches));
	int operation = take_one_of(&name, operations, ARRAY_SIZE(operations));
	int result = take_one_of(&name, results, ARRAY_SIZE(results));

	if (cache < 0 || *name)
		return false;
	attributes->type = PERF_TYPE_HW_CACHE;
	attributes->config = cache | MAX(operation, 0) << 8 | MAX(result, 0) << 16;
	return true;
}

bool generic_event__find(const char *name, struct perf_event_attr *attributes)
{
	array__for_each(known, named_events) {
		const char *rest = name;

		if (take(&rest, known->spellings) && !*rest) {
			attributes->type = known->type;
			attributes->config = known->config;
			return true;
		}
	}
	return find_cache_event(name, attributes);
}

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

void generic_events__list(u32 type, string_vec *names)
{
	array__for_each(known, named_events) {
		if (known->type == type)
			vec__push(names, generic_event__name(type, known->config));
	}
	for (u32 cache = 0; type == PERF_TYPE_HW_CACHE && cache < ARRAY_SIZE(caches); cache++) {
		for (u32 operation = 0; operation < ARRAY_SIZE(operations); operation++) {
			for (u32 result = 0; result < ARRAY_SIZE(results); result++)
				vec__push(names,
					  cache_event_name(cache | operation << 8 | result << 16));
		}
	}
}

/* The attributes of events, on the machines that tests/hardware/sysfs.sh makes up. */

#include "../support/test.h"
#include "capture/events/plan.h"
#include "capture/events/terms.h"

/* One line for each event: its name, and the attributes that are not zero.  */
static char *show(const struct event_plan *plan)
{
	return WRITTEN(
		out, vec__for_each(event, &plan->events) {
			const struct perf_event_attr *it = &event->attributes;

			fprintf(out, "%s %u:%llx %s=%llu", event->name, it->type, it->config,
				it->freq ? "freq" : "period", it->sample_period);
			if (it->config1)
				fprintf(out, " config1=%llx", it->config1);
			if (it->precise_ip)
				fprintf(out, " precise=%u-%u", event->least_precision,
					it->precise_ip);
			if (it->sample_type)
				fprintf(out, " sample=%llx", it->sample_type);
			if (it->branch_sample_type)
				fprintf(out, " branches=%llx", it->branch_sample_type);
			if (event->group)
				fprintf(out, " group=%u", event->group);
			if (event->cpus.len)
				fprintf(out, " cpu=%u", event->cpus.at[0]);
			fprintf(out, "%s%s%s%s%s%s\n", it->exclude_user ? " -user" : "",
				it->exclude_kernel ? " -kernel" : "",
				it->exclude_host ? " -host" : "",
				it->exclude_guest ? " -guest" : "",
				it->exclude_idle ? " -idle" : "", it->pinned ? " pinned" : "");
		});
}

struct call {
	const char *machine, *list;
	enum sample_field fields;
	u64 period;
	u32 cpus;
};

/* Or else the status and the error. */
static char *plan_of(const char *folder, struct call call)
{
	CLEANUP(event_plan__free) struct event_plan plan = { 0 };
	OWNED(free) char *root = alloc__format("%s/%s", folder, call.machine);
	struct event_request request = { { (char **)&call.list, !!call.list },
					 .frequency = 99,
					 call.period };
	OWNED(error__free)
	struct error *error = event_plan__draw(&plan, &request, call.fields,
					       &(u32_vec){ (u32[]){ 0, 1 }, call.cpus ?: 2 }, root);

	return error ? alloc__format("%d: %s", error->usage ? 2 : 1, error->message) : show(&plan);
}

#define WITH_MACHINES(name) static void name(void **state)
#define assert_plan(expected, ...) \
	assert_text(plan_of(*state, (struct call){ __VA_ARGS__ }), expected)
#define assert_refused(words, ...)                                                       \
	do {                                                                             \
		OWNED(free) char *said_ = plan_of(*state, (struct call){ __VA_ARGS__ }); \
		assert_string_equal(strstr(said_, words) ? words : said_, words);        \
	} while (0)

WITH_MACHINES(generic_and_raw_events)
{
	assert_plan("cycles 0:0 freq=99\n", "tsx");
	assert_plan("task-clock 1:0 freq=99\n", "tsx", "task-clock");
	assert_plan("branches 0:4 freq=99\nbranch-misses:u 0:5 freq=99 -kernel\ncs:k 1:3 freq=99 "
		    "-user\n",
		    "tsx", "branches, branch-misses:u,cs:k");
	assert_plan(
		"L1-dcache-load-misses 3:10000 period=7\nLLC-stores 3:102 period=7\n"
		"dTLB-prefetch-misses 3:10203 period=7\nbranch-load-misses 3:10005 period=7\n"
		"l1i-miss 3:10001 period=7\n",
		"tsx",
		"L1-dcache-load-misses,LLC-stores,dTLB-prefetch-misses,branch-load-misses,l1i-miss",
		.period = 7);
	assert_plan("r1a8:pp 4:1a8 freq=99 precise=2-2\ncpu/r0x1a9/ 4:1a9 freq=99\n", "tsx",
		    "r1a8:pp,cpu/r0x1a9/");
}

WITH_MACHINES(terms_and_aliases)
{
	assert_plan("cpu/event=0xa8,umask=1,cmask=16,inv/k 4:108001a8 freq=99 -user\n", "tsx",
		    "cpu/event=0xa8,umask=1,cmask=16,inv/k");
	assert_plan("a,b/c 4:1cd period=5000 config1=1e\n", "tsx",
		    "cpu/mem-loads,ldlat=30,period=5000,name='a,b/c'/");
	assert_plan("cycles-ct 4:30000003c period=7\ncycles/freq=50,call-graph=dwarf/u 0:0 freq=50 "
		    "-kernel\n",
		    "tsx", "cycles-ct,cycles/freq=50,call-graph=dwarf/u", .period = 7);
	assert_plan("cpu/config=0x1234,offcore_rsp=0xffffffffffffffff/ 4:1234 freq=99 "
		    "config1=ffffffffffffffff\n",
		    "tsx", "cpu/config=0x1234,offcore_rsp=0xffffffffffffffff/");
	assert_plan(
		"cpu/event=0x28f,umask=3/ 4:20000038f freq=99\nibs_op/cnt_ctl/ 11:80000 freq=99\n",
		"amd", "cpu/event=0x28f,umask=3/,ibs_op/cnt_ctl/");
}

WITH_MACHINES(modifiers_and_groups)
{
	assert_plan("cycles:GID 0:0 freq=99 -host -idle pinned\ncycles:HP 0:0 freq=99 precise=0-3 "
		    "-guest\n"
		    "cpu-clock:ppp 1:0 freq=99\n",
		    "tsx", "cycles:GID,cycles:HP,cpu-clock:ppp");
	assert_plan("cycles:p:Su 0:0 freq=99 precise=1-1 group=1 -kernel\n"
		    "cpu/event=1,umask=2/:Su 4:201 freq=99 group=1 -kernel\nfaults 1:2 freq=99\n"
		    "r3 4:3 freq=99 group=2\n",
		    "tsx", "{cycles:p,cpu/event=1,umask=2/}:Su,faults,last{r3}");
}

WITH_MACHINES(hybrid_cores)
{
	assert_plan("cpu_atom/cycles/ 0:a00000000 freq=99 cpu=1\ncpu_core/cycles/ 0:400000000 "
		    "freq=99 cpu=0\n",
		    "hybrid");
	assert_plan(
		"cpu_core/LLC-loads/u 3:400000002 freq=99 cpu=0 -kernel\ncpu-clock 1:0 freq=99\n",
		"hybrid", "LLC-loads:u,cpu-clock", .cpus = 1);
	assert_plan("cpu_atom/event=5/ 10:5 freq=99 cpu=1\ncpu_core/event=5/ 4:5 freq=99 cpu=0\n",
		    "hybrid", "cpu/event=5/");
	assert_refused("1: cannot sample cpu_atom/cycles/: its PMU is on none", "hybrid",
		       "cpu_atom/cycles/", .cpus = 1);
}

WITH_MACHINES(fields)
{
	assert_plan("tx-abort:pp 4:4c9 freq=99 precise=2-2 sample=24000\n", "tsx",
		    .fields = SAMPLE_TRANSACTION);
	assert_plan("el-abort 4:4c8 freq=99 precise=1-3 sample=24000\ncs 1:3 freq=99\n", "tsx",
		    "el-abort,cs", SAMPLE_TRANSACTION);
	assert_plan("mem-loads-aux 4:8203 freq=99 sample=4000 group=1 cpu=0\n"
		    "cpu_core/mem-loads/pp 4:1cd freq=99 config1=3 precise=2-2 sample=4000 group=1 "
		    "cpu=0\n",
		    "hybrid", .fields = SAMPLE_WEIGHT, .cpus = 1);
	assert_plan("ibs_op// 11:0 freq=99 sample=4000\n", "amd", "ibs_op//", SAMPLE_WEIGHT);
	assert_plan("cycles 0:0 freq=99 sample=800 branches=8\nr1/branch_type=cond/ 4:1 freq=99 "
		    "sample=800 branches=400\n",
		    "amd", "cycles,r1/branch_type=cond/", SAMPLE_BRANCHES);
	assert_refused("1: cannot sample transactions: this machine has no TSX", "hybrid",
		       .fields = SAMPLE_TRANSACTION);
}

TEST(branch_filters)
{
	u64 filter;

	assert_ok(branch_filter__parse("any_ret,IND_CALL,k", &filter));
	assert_int_equal(filter, PERF_SAMPLE_BRANCH_ANY_RETURN | PERF_SAMPLE_BRANCH_IND_CALL |
					 PERF_SAMPLE_BRANCH_KERNEL);
	assert_ok(branch_filter__parse("u,in_tx", &filter));
	assert_int_equal(filter, PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER |
					 PERF_SAMPLE_BRANCH_IN_TX);
	assert_fails(branch_filter__parse("any,twig", &filter), "'twig'");
}

WITH_MACHINES(names_of_libpfm)
{
	assert_plan("skl::RTM_RETIRED:ABORTED:u 4:4c9 freq=99 -kernel\n"
		    "mem_load_retired.l3_miss:pp 4:20d1 freq=99 precise=2-2\n"
		    "UOPS_ISSUED:ANY:c=2:period=77 4:200010e period=77\n",
		    "tsx",
		    "skl::RTM_RETIRED:ABORTED:u,mem_load_retired.l3_miss:pp,UOPS_ISSUED:ANY:c=2:"
		    "period=77");
	assert_refused("2: cannot sample RTM_RETIRED:BANANAS: invalid event attribute", "tsx",
		       "RTM_RETIRED:BANANAS");
}

WITH_MACHINES(mistakes)
{
	assert_refused("2: unknown event ''", "tsx", "cycles,");
	assert_refused("2: unknown event 'cycles-'", "tsx", "cycles-");
	assert_refused("2: unknown event 'gpu/event=1/'", "tsx", "gpu/event=1/");
	assert_refused("2: unknown event modifier ':pppp'", "tsx", "cycles:pppp");
	assert_refused("2: the terms of 'cpu/event=1' have no end", "tsx", "cpu/event=1");
	assert_refused("2: cpu has no term or event 'colour'", "tsx", "cpu/colour=1/");
	assert_refused("2: cpu has no term or event '..'", "tsx", "cpu/../");
	assert_refused("2: event=0x100 is too large for cpu; give at most 0xff", "tsx",
		       "cpu/event=256/");
	assert_refused("2: umask=-1 is no number", "tsx", "cpu/umask=-1/");
	assert_refused("2: period=0 is out of range", "tsx", "cycles/period=0/");
	assert_refused("2: '{cycles,{cs}}' is no group", "tsx", "{cycles,{cs}}");
	assert_refused("2: two events are called x", "tsx", "cycles/name=x/,cs/name=x/");
	assert_refused("2: tracepoint/config=1/ is a tracepoint; name it", "tsx",
		       "tracepoint/config=1/");
	assert_refused("2: cpu-clock/period=5/ counts nanoseconds", "tsx", "cpu-clock/period=5/");
}

/* Whatever is typed gives events with rates, or a line with a remedy. */
WITH_MACHINES(any_text)
{
	static const char *const pieces[] = { "cycles", "cpu",	      "/",	  "/",	   ",",
					      ":",	"{",	      "}",	  "=",	   "'",
					      "u",	"p",	      "r1",	  "event", "period",
					      "name",	"9",	      "tx-abort", "LLC",   "-",
					      " ",	"RTM_RETIRED" };
	u64 seed = 1;
	size_t accepted = 0;

	for (int round = 0; round < 2000; round++) {
		OWNED(free)
		char *list =
			WRITTEN(out, for (u32 i = random_below(&seed, 7) + 1; i; i--) fputs(
					     pieces[random_below(&seed, ARRAY_SIZE(pieces))], out));
		OWNED(free)
		char *said = plan_of(*state, (struct call){ round % 2 ? "tsx" : "hybrid", list });

		accepted += !!strchr(said, '\n');
		if (strchr(said, '\n') ? !!strstr(said, "period=0") : !strstr(said, "; "))
			fail_msg("%s gave %s", list, said);
	}
	assert_true(accepted > 20);
}

static int run_with(const char *script, const char *folder)
{
	OWNED(free) char *command = alloc__format("folder=%s; %s", folder, script);

	return system(command);
}

static int make_machines(void **state)
{
	*state = alloc__string("/tmp/bpfprof-pmus.XXXXXX");
	setenv("LIBPFM_FORCE_PMU", "skl", true);
	return !mkdtemp(*state) ||
	       run_with(
		       "for it in tsx hybrid amd; do tests/hardware/sysfs.sh $it $folder/$it; done",
		       *state);
}

static int remove_machines(void **state)
{
	OWNED(free) char *folder = *state;

	return run_with("rm -r $folder", folder);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(generic_and_raw_events),
		cmocka_unit_test(terms_and_aliases),
		cmocka_unit_test(modifiers_and_groups),
		cmocka_unit_test(hybrid_cores),
		cmocka_unit_test(fields),
		cmocka_unit_test(branch_filters),
		cmocka_unit_test(names_of_libpfm),
		cmocka_unit_test(mistakes),
		cmocka_unit_test(any_text),
	};

	return cmocka_run_group_tests(tests, make_machines, remove_machines);
}

#include "capture/probe.h"

#include <errno.h>
#include <unistd.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "base/file.h"
#include "capture/events/event.h"
#include "capture/procfs.h"
#include "capture/release.h"
#include "profiler.skel.h"

#define INITIAL_CGROUP_NAMESPACE 0xeffffffb
/* To let go of a tracepoint takes the kernel up to a tenth of a second, one after the other. */
#define MAX_TRACEPOINTS_AWAITED 4

struct probe {
	struct profiler *skeleton;
	struct abi_config config;
	struct seats seats;
	struct shared_array events, targets, tables;
	/* Descriptors: those that keep the handlers attached; and by event, its relay or zero. */
	u32_vec links, relays;
	struct ring_buffer *rings[PROBE_RINGS];
	probe_message_fn *take;
	void *take_context;
	ssize_t left_to_take;

	int timing_fd;
};

static struct bpf_program *probe__handler(const struct probe *probe, enum probe_handler handler)
{
	const struct profiler *skeleton = probe->skeleton;

	return handler == PROBE_PLAIN	      ? skeleton->progs.bpfprof_sample
	       : handler == PROBE_WITH_FIELDS ? skeleton->progs.bpfprof_fields
	       : handler == PROBE_SWITCH      ? skeleton->progs.bpfprof_switch
					      : skeleton->progs.bpfprof_trace;
}

/* What a run does not use is neither verified nor allocated. */
static void probe__shape(const struct probe *probe, const struct probe_options *options)
{
	const struct abi_config *config = &probe->config;
	const struct profiler *skeleton = probe->skeleton;
	bool by_id = config->by_process || config->by_thread,
	     traces = options->uses[PROBE_TRACEPOINT], waits = options->uses[PROBE_SWITCH];

	bpf_map__set_max_entries(skeleton->maps.targets,
				 by_id ? ABI_TARGET_WORDS << config->by_thread : 1);
	bpf_map__set_max_entries(skeleton->maps.seats, options->cpus * config->seats);
	bpf_map__set_max_entries(skeleton->maps.shards, options->cpus * config->seats * 2);
	bpf_map__set_value_size(skeleton->maps.shards, shard__size(config));
	bpf_map__set_max_entries(skeleton->maps.events, config->events);
	bpf_map__set_max_entries(skeleton->maps.trace_counts, config->events);
	bpf_map__set_autocreate(skeleton->maps.trace_counts, traces);
	bpf_map__set_autocreate(skeleton->maps.trace_handler, traces);
	bpf_map__set_value_size(skeleton->maps.tables,
				roundup(sizeof(struct walk_tables) +
						config->heap_words * sizeof(u32) + WALK_HEAP_SLACK,
					sizeof(u64)));
	bpf_map__set_max_entries(skeleton->maps.spills, probe_options__spill_ring_size(options));

	for (enum probe_handler handler = 0; handler < PROBE_HANDLERS; handler++)
		bpf_program__set_autoload(probe__handler(probe, handler), options->uses[handler]);
	bpf_program__set_autoload(skeleton->progs.bpfprof_relay, traces);
	bpf_program__set_autoload(skeleton->progs.bpfprof_fork, by_id);
	bpf_program__set_autoload(skeleton->progs.bpfprof_wakeup, waits);
	bpf_program__set_autoload(skeleton->progs.bpfprof_birth, waits);
	bpf_program__set_autoload(skeleton->progs.bpfprof_sweep, waits);
	bpf_map__set_autocreate(skeleton->maps.waits, waits);
	bpf_map__set_autocreate(skeleton->maps.stack_memos, waits);
	bpf_map__set_max_entries(skeleton->maps.stack_memos, config->stack_memos);
	bpf_map__set_autocreate(skeleton->maps.sleeper_walk, waits);
	bpf_program__set_autoload(skeleton->progs.bpfprof_homes,
				  procfs__namespace("cgroup", INITIAL_CGROUP_NAMESPACE));
	bpf_program__set_autoload(skeleton->progs.bpfprof_module, !access("/proc/modules", F_OK));
}

static struct error *load_failure(const char *step)
{
	if (errno == EPERM || errno == EACCES)
		return error__new(
			"the kernel, or a security module, does not let us %s: %m; -v shows more",
			step);
	if (errno == ENOMEM)
		return error__new("cannot %s: %m; raise the cgroup's limit on memory, or sample "
				  "fewer CPUs with -C",
				  step);
	if (errno == EMFILE)
		return error__new("cannot %s: %m; raise the limit with ulimit -n", step);
	return error__new("cannot %s: %m; bpfprof needs Linux 6.1 or later, and -v shows more",
			  step);
}

static int pass_message(void *context, void *message, size_t size)
{
	struct probe *probe = context;

	probe->take(probe->take_context, message, size);
	probe->left_to_take -= size;
	return probe->left_to_take > 0 ? 0 : -EAGAIN;
}

static struct bpf_map *probe__ring(const struct probe *probe, enum probe_ring ring)
{
	return ring == PROBE_NOTICES ? probe->skeleton->maps.notices : probe->skeleton->maps.spills;
}

int probe__ring_fd(const struct probe *probe, enum probe_ring ring)
{
	return bpf_map__fd(probe__ring(probe, ring));
}

static bool probe__map(struct probe *probe)
{
	const struct profiler *skeleton = probe->skeleton;

	for (enum probe_ring ring = 0; ring < PROBE_RINGS; ring++) {
		probe->rings[ring] =
			ring_buffer__new(probe__ring_fd(probe, ring), pass_message, probe, NULL);
		if (!probe->rings[ring])
			return false;
	}
	return shared_array__map(&probe->seats.seats, skeleton->maps.seats) &&
	       shared_array__map(&probe->seats.shards, skeleton->maps.shards) &&
	       shared_array__map(&probe->events, skeleton->maps.events) &&
	       shared_array__map(&probe->targets, skeleton->maps.targets) &&
	       shared_array__map(&probe->tables, skeleton->maps.tables);
}

static bool run_once(const struct bpf_program *program)
{
	LIBBPF_OPTS(bpf_test_run_opts, run);

	return !bpf_prog_test_run_opts(bpf_program__fd(program), &run);
}

struct error *probe__load(const struct probe_options *options, struct probe **result)
{
	OWNED(probe__free)
	struct probe *probe = NEW(struct probe, .timing_fd = -1);

	if (!options->verbose)
		libbpf_set_print(NULL);

	struct profiler *skeleton = probe->skeleton = profiler__open();
	if (!skeleton)
		return load_failure("open our BPF programs");
	skeleton->rodata->config = probe->config = probe_options__config(options);
	probe__shape(probe, options);
	if (profiler__load(skeleton))
		return load_failure("load our BPF programs");

	if (!probe__map(probe))
		return load_failure("map our BPF tables");
	probe->seats.config = &probe->config;
	seats__clear(&probe->seats);
	vec__extend_to(&probe->relays, probe->config.events);

	const int first = 0, tracer = bpf_program__fd(skeleton->progs.bpfprof_trace);
	if (options->uses[PROBE_TRACEPOINT] &&
	    bpf_map_update_elem(bpf_map__fd(skeleton->maps.trace_handler), &first, &tracer,
				BPF_ANY))
		return load_failure("link our BPF programs");
	bpf_program__set_autoattach(skeleton->progs.bpfprof_name, false);
	bpf_program__set_autoattach(skeleton->progs.bpfprof_homes, false);
	if (bpf_program__autoload(skeleton->progs.bpfprof_homes) &&
	    !run_once(skeleton->progs.bpfprof_homes))
		return load_failure("run our BPF programs");
	if (profiler__attach(skeleton))
		return load_failure("attach to the kernel's tracepoints");
	if (options->timed)
		probe->timing_fd = bpf_enable_stats(BPF_STATS_RUN_TIME);
	*result = TAKE(probe);
	return NULL;
}

static void probe__detach(struct probe *probe)
{
	size_t tracepoints = 0;

	vec__for_each(relay, &probe->relays) {
		tracepoints += !!*relay;
		if (*relay)
			close(*relay);
	}
	if (tracepoints > MAX_TRACEPOINTS_AWAITED) {
		release_in_background(&probe->links);
	} else {
		vec__for_each(link, &probe->links)
			close(*link);
	}
	vec__free(&probe->links);
	vec__free(&probe->relays);
}

void probe__free(struct probe *probe)
{
	if (!probe)
		return;
	probe__detach(probe);
	fd__close(&probe->timing_fd);
	array__for_each(ring, probe->rings)
		ring_buffer__free(*ring);
	shared_array__unmap(&probe->tables);
	shared_array__unmap(&probe->seats.seats);
	shared_array__unmap(&probe->seats.shards);
	shared_array__unmap(&probe->events);
	shared_array__unmap(&probe->targets);
	profiler__destroy(probe->skeleton);

	free(probe);
}

struct abi_event *probe__event(const struct probe *probe, u32 event)
{
	return shared_array__at(&probe->events, event);
}

/* A copy of the relay, whose instructions libbpf has made ready; or -1. */
static int probe__new_relay(struct probe *probe, u32 event)
{
	const struct bpf_program *relay = probe->skeleton->progs.bpfprof_relay;
	int fd = bpf_prog_load(BPF_PROG_TYPE_TRACEPOINT, bpf_program__name(relay), "GPL",
			       bpf_program__insns(relay), bpf_program__insn_cnt(relay), NULL);

	probe->relays.at[event] = MAX(fd, 0);
	return fd;
}

struct error *probe__attach(struct probe *probe, enum probe_handler handler, u32 event,
			    int event_fd)
{
	LIBBPF_OPTS(bpf_link_create_opts, options, .perf_event.bpf_cookie = event);
	int program = handler == PROBE_TRACEPOINT ? probe__new_relay(probe, event)
						  : bpf_program__fd(probe__handler(probe, handler));
	/* Not libbpf's attach, which would enable the event. */
	int link = program < 0 ? -1 : bpf_link_create(program, event_fd, BPF_PERF_EVENT, &options);

	if (link < 0 && errno == EINVAL && handler == PROBE_TRACEPOINT)
		return error__new("it is a kprobe or a uprobe; name a static tracepoint");
	if (link < 0)
		return load_failure("attach to the event");
	vec__push(&probe->links, link);
	return NULL;
}

/* Zeroes if there is no such program. */
static struct bpf_prog_info program_info(int fd)
{
	struct bpf_prog_info info = { 0 };
	u32 size = sizeof(info);

	if (fd > 0)
		bpf_obj_get_info_by_fd(fd, &info, &size);
	return info;
}

u64 probe__skipped(const struct probe *probe, u32 event)
{
	return program_info(probe->relays.at[event]).recursion_misses;
}

int probe__sweep(const struct probe *probe)
{
	return bpf_iter_create(bpf_link__fd(probe->skeleton->links.bpfprof_sweep));
}

u64 *probe__targets(const struct probe *probe)
{
	return shared_array__at(&probe->targets, 0);
}

void probe__read_ring(struct probe *probe, enum probe_ring ring, size_t most,
		      probe_message_fn *take, void *context)
{
	probe->left_to_take = MIN(most, bpf_map__max_entries(probe__ring(probe, ring)));
	probe->take = take;
	probe->take_context = context;
	ring_buffer__consume(probe->rings[ring]);
}

struct walk_index probe__tables(const struct probe *probe)
{
	return (struct walk_index){ shared_array__at(&probe->tables, 0),
				    probe->config.heap_words - 1 };
}

struct seats *probe__seats(struct probe *probe)
{
	return &probe->seats;
}

const char *probe__describe(void *context, u64 address)
{
	const struct profiler *skeleton = ((struct probe *)context)->skeleton;
	struct abi_kernel_name *name = &skeleton->bss->kernel_name;

	name->address = address;
	return run_once(skeleton->progs.bpfprof_name) ? name->text : "";
}

static void probe_cost__add_program(struct probe_cost *cost, int fd)
{
	struct bpf_prog_info info = program_info(fd);

	cost->handler_runs += info.run_cnt;
	cost->handler_time += info.run_time_ns;
}

struct probe_cost probe__cost(const struct probe *probe)
{
	struct probe_cost cost = { 0 };
	struct bpf_map *map;

	bpf_object__for_each_map(map, probe->skeleton->obj)
	{
		size_t copies =
			bpf_map__autocreate(map) * (bpf_map__type(map) == BPF_MAP_TYPE_PERCPU_ARRAY
							    ? libbpf_num_possible_cpus()
							    : 1);

		/* A ring's size is its count of entries. */
		cost.map_bytes +=
			copies * bpf_map__max_entries(map) * MAX(bpf_map__value_size(map), 1);
	}
	for (enum probe_handler handler = 0; handler < PROBE_HANDLERS; handler++)
		probe_cost__add_program(&cost, bpf_program__fd(probe__handler(probe, handler)));
	vec__for_each(relay, &probe->relays)
		probe_cost__add_program(&cost, *relay);
	return cost;
}

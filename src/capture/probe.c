#include "capture/probe.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <linux/perf_event.h>

#include "base/file.h"
#include "profiler.skel.h"

#define INITIAL_PID_NAMESPACE 0xeffffffc
#define LOG_BYTES_PER_SLOT 64

struct shared_array {
	u8 *memory;
	size_t size, stride;
};

struct probe {
	struct profiler *skeleton;
	struct abi_config config;
	struct shared_array cpus, shards, targets, tables;
	/* By CPU: the runs that earlier drains have taken. */
	u64 *runs;
	struct ring_buffer *rings[PROBE_RINGS];
	probe_message_fn *take;
	void *take_context;
	int timing_fd;
};

/*
 * A shard is drained when it is half full, so the other half is the time that we have to do it:
 * at 999 Hz and with every stack 1,024 frames deep and new, 30 ms. After that, samples spill.
 */
static size_t log_size(const struct probe_options *options)
{
	return MIB / 2 << (options->rate > 20000  ? 3
			   : options->rate > 4000 ? 2
						  : options->rate > 1000);
}

static void probe__configure(struct probe *probe, const struct probe_options *options)
{
	struct abi_config *config = &probe->config;
	struct profiler *skeleton = probe->skeleton;
	long kernel_frames = file__read_number("/proc/sys/kernel/perf_event_max_stack", LONG_MAX);
	struct stat pids;

	*config = options->config;
	arc4random_buf(&config->seed, sizeof(config->seed));
	config->log_words = log_size(options) / sizeof(u64);
	config->index_slots = log_size(options) / LOG_BYTES_PER_SLOT;
	config->heap_words = (options->table_memory
				      ?: options->cpus <= 4 ? 8 * MIB
							    : 32 * MIB) /
			     sizeof(u32);
	config->max_kernel_frames = MIN(kernel_frames, ABI_MAX_KERNEL_FRAMES);
	if (!stat("/proc/self/ns/pid", &pids) && pids.st_ino != INITIAL_PID_NAMESPACE)
		config->pid_namespace = pids.st_ino;
	skeleton->rodata->config = *config;

	bool by_id = config->by_process || config->by_thread;
	bpf_map__set_max_entries(skeleton->maps.targets,
				 by_id ? ABI_TARGET_WORDS << config->by_thread : 1);
	bpf_map__set_max_entries(skeleton->maps.cpus, options->cpus);
	bpf_map__set_max_entries(skeleton->maps.shards, options->cpus * 2);
	bpf_map__set_value_size(skeleton->maps.shards, sizeof(struct abi_shard) +
							       config->index_slots * sizeof(u32) +
							       config->log_words * sizeof(u64));
	bpf_map__set_value_size(skeleton->maps.tables,
				roundup(sizeof(struct walk_tables) +
						config->heap_words * sizeof(u32) + WALK_HEAP_SLACK,
					sizeof(u64)));
	bpf_map__set_max_entries(skeleton->maps.spills, options->cpus <= 4    ? 4 * MIB
							: options->cpus <= 64 ? 16 * MIB
									      : 64 * MIB);
	bpf_program__set_autoload(skeleton->progs.bpfprof_fork, by_id);
	bpf_program__set_autoload(skeleton->progs.bpfprof_module, !access("/proc/modules", F_OK));
}

static struct error *load_failure(const char *step)
{
	if (errno == EPERM)
		return error__new(
			"no permission to load BPF programs: it takes root, or CAP_BPF and "
			"CAP_PERFMON; run bpfprof with sudo");
	if (access("/sys/kernel/btf/vmlinux", R_OK))
		return error__new(
			"cannot read /sys/kernel/btf/vmlinux: %m; bpfprof needs /sys, and a "
			"kernel built with CONFIG_DEBUG_INFO_BTF");
	return error__new("cannot %s: %m; bpfprof needs Linux 6.1 or later, and -v shows more",
			  step);
}

static bool shared_array__map(struct shared_array *array, const struct bpf_map *map)
{
	array->stride = bpf_map__value_size(map);
	array->size = array->stride * bpf_map__max_entries(map);

	void *memory =
		mmap(NULL, array->size, PROT_READ | PROT_WRITE, MAP_SHARED, bpf_map__fd(map), 0);
	array->memory = memory == MAP_FAILED ? NULL : memory;
	return array->memory;
}

static void shared_array__unmap(struct shared_array *array)
{
	if (array->memory)
		munmap(array->memory, array->size);
}

static void *shared_array__at(const struct shared_array *array, size_t index)
{
	return array->memory + index * array->stride;
}

static int pass_message(void *context, void *message, size_t size)
{
	struct probe *probe = context;

	probe->take(probe->take_context, message, size);
	return 0;
}

int probe__ring_fd(const struct probe *probe, enum probe_ring ring)
{
	return bpf_map__fd(ring == PROBE_NOTICES ? probe->skeleton->maps.notices
						 : probe->skeleton->maps.spills);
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
	return shared_array__map(&probe->cpus, skeleton->maps.cpus) &&
	       shared_array__map(&probe->shards, skeleton->maps.shards) &&
	       shared_array__map(&probe->targets, skeleton->maps.targets) &&
	       shared_array__map(&probe->tables, skeleton->maps.tables);
}

struct error *probe__load(const struct probe_options *options, struct probe **result)
{
	OWNED(probe__free)
	struct probe *probe = NEW(struct probe, .runs = alloc__zeroed(options->cpus, sizeof(u64)),
				  .timing_fd = -1);

	if (!options->verbose)
		libbpf_set_print(NULL);

	struct profiler *skeleton = probe->skeleton = profiler__open();
	if (!skeleton)
		return load_failure("open our BPF programs");
	probe__configure(probe, options);
	if (profiler__load(skeleton))
		return load_failure("load our BPF programs");

	if (!probe__map(probe))
		return load_failure("map our BPF tables");
	for (u32 i = 0; i < options->cpus * 2; i++)
		((struct abi_shard *)shared_array__at(&probe->shards, i))->used = ABI_LOG_START;

	bpf_program__set_autoattach(skeleton->progs.bpfprof_name, false);
	if (profiler__attach(skeleton))
		return load_failure("attach to the kernel's tracepoints");
	if (options->timed)
		probe->timing_fd = bpf_enable_stats(BPF_STATS_RUN_TIME);
	*result = TAKE(probe);
	return NULL;
}

void probe__free(struct probe *probe)
{
	if (!probe)
		return;
	fd__close(&probe->timing_fd);
	array__for_each(ring, probe->rings)
		ring_buffer__free(*ring);
	shared_array__unmap(&probe->tables);
	shared_array__unmap(&probe->cpus);
	shared_array__unmap(&probe->shards);
	shared_array__unmap(&probe->targets);
	profiler__destroy(probe->skeleton);
	free(probe->runs);
	free(probe);
}

struct error *probe__handle(struct probe *probe, int event_fd)
{
	/* Not libbpf's attach, which would enable the event. */
	if (ioctl(event_fd, PERF_EVENT_IOC_SET_BPF,
		  bpf_program__fd(probe->skeleton->progs.bpfprof_sample)))
		return load_failure("attach to the event");
	return NULL;
}

static u64 *probe__target_word(const struct probe *probe, enum abi_target_kind kind, u32 id)
{
	return shared_array__at(&probe->targets, ABI_TARGET_WORD(kind, id % ABI_MAX_PID));
}

void probe__add_target(struct probe *probe, enum abi_target_kind kind, u32 id)
{
	__atomic_fetch_or(probe__target_word(probe, kind, id), ABI_TARGET_BIT(id),
			  __ATOMIC_SEQ_CST);
}

bool probe__has_target(const struct probe *probe, enum abi_target_kind kind, u32 id)
{
	return __atomic_load_n(probe__target_word(probe, kind, id), __ATOMIC_RELAXED) &
	       ABI_TARGET_BIT(id);
}

void probe__read_ring(struct probe *probe, enum probe_ring ring, probe_message_fn *take,
		      void *context)
{
	probe->take = take;
	probe->take_context = context;
	ring_buffer__consume(probe->rings[ring]);
}

struct walk_index probe__tables(const struct probe *probe)
{
	return (struct walk_index){ shared_array__at(&probe->tables, 0),
				    probe->config.heap_words - 1 };
}

/* Waits for the run of the handler that was under way when the gate was `gate`, if one was. */
static void wait_for_run(const struct abi_cpu *cpu, u64 gate)
{
	while (gate & ABI_GATE_INSIDE &&
	       !((__atomic_load_n(&cpu->gate, __ATOMIC_ACQUIRE) ^ gate) & ~ABI_GATE_SHARD))
		sched_yield();
}

void probe__wait_for_handlers(void *context)
{
	const struct probe *probe = context;

	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	for (size_t number = 0; number < probe->cpus.size / probe->cpus.stride; number++) {
		const struct abi_cpu *cpu = shared_array__at(&probe->cpus, number);

		wait_for_run(cpu, __atomic_load_n(&cpu->gate, __ATOMIC_ACQUIRE));
	}
}

struct drained probe__drain(struct probe *probe, u32 number)
{
	struct abi_cpu *cpu = shared_array__at(&probe->cpus, number);
	u64 gate = __atomic_fetch_xor(&cpu->gate, ABI_GATE_SHARD, __ATOMIC_SEQ_CST);

	/* A handler that entered before the swap still writes to the old shard. */
	wait_for_run(cpu, gate);

	struct abi_shard *shard =
		shared_array__at(&probe->shards, number * 2 + !!(gate & ABI_GATE_SHARD));
	u32 *index = (u32 *)(shard + 1);
	u64 runs = ((gate & ~ABI_GATE_SHARD) + 1) / 2;
	struct drained drained = {
		runs - probe->runs[number], shard->filtered, shard->spilled, shard->no_room, { 0 }
	};

	probe->runs[number] = runs;
	if (shard->records) {
		const u64 *log = (const u64 *)(index + probe->config.index_slots);

		vec__append(&drained.log, log, shard->used);
		memset(index, 0, probe->config.index_slots * sizeof(*index));
	}
	*shard = (struct abi_shard){ .used = ABI_LOG_START };
	return drained;
}

const char *probe__describe(void *context, u64 address)
{
	const struct profiler *skeleton = ((struct probe *)context)->skeleton;
	struct abi_kernel_name *name = &skeleton->bss->kernel_name;
	LIBBPF_OPTS(bpf_test_run_opts, run);

	name->address = address;
	return bpf_prog_test_run_opts(bpf_program__fd(skeleton->progs.bpfprof_name), &run)
		       ? ""
		       : name->text;
}

struct probe_cost probe__cost(const struct probe *probe)
{
	struct probe_cost cost = { 0 };
	struct bpf_prog_info info = { 0 };
	u32 size = sizeof(info);
	struct bpf_map *map;

	bpf_object__for_each_map(map, probe->skeleton->obj)
	{
		size_t copies = bpf_map__type(map) == BPF_MAP_TYPE_PERCPU_ARRAY
					? libbpf_num_possible_cpus()
					: 1;

		/* A ring's size is its count of entries. */
		cost.map_bytes +=
			copies * bpf_map__max_entries(map) * MAX(bpf_map__value_size(map), 1);
	}
	if (!bpf_obj_get_info_by_fd(bpf_program__fd(probe->skeleton->progs.bpfprof_sample), &info,
				    &size)) {
		cost.handler_runs = info.run_cnt;
		cost.handler_time = info.run_time_ns;
	}
	return cost;
}

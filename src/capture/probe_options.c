#include "capture/probe_options.h"

#include <limits.h>

#include <bpf/libbpf.h>

#include "base/file.h"
#include "capture/events/event.h"

#define LOG_BYTES_PER_SLOT 64
#define MIN_LOG_SIZE (128 * KIB)
#define MAX_LOGS_SIZE (128 * MIB)
/* `make soak` builds a program whose buffers are too small for any real use. */
#ifndef CRAMPED
#define CRAMPED false
#endif

/*
 * A shard is drained when it is half full, so the other half is the time that we have to do it:
 * at 999 Hz and with every stack 1,024 frames deep and new, 30 ms. After that, samples spill.
 */
static size_t log_size(const struct probe_options *options)
{
	size_t size = MIB / 2 << (options->rate > 20000			    ? 3
				  : options->rate > 4000 || options->bursts ? 2
									    : options->rate > 1000);

	/* With many CPUs, few are ever that busy with new stacks at one time. */
	while (size > MIN_LOG_SIZE && (CRAMPED || 2 * size * options->cpus > MAX_LOGS_SIZE))
		size /= 2;
	return size;
}

/* Until a new program's tables are loaded all its samples spill, and a burst has very many. */
size_t probe_options__spill_ring_size(const struct probe_options *options)
{
	if (CRAMPED)
		return 64 * KIB;
	if (options->cpus > 64)
		return 64 * MIB;
	if (options->bursts)
		return 32 * MIB;
	return options->cpus <= 4 ? 4 * MIB : 16 * MIB;
}

struct abi_config probe_options__config(const struct probe_options *options)
{
	struct abi_config config = options->config;

	arc4random_buf(&config.seed, sizeof(config.seed));
	config.log_words = log_size(options) / sizeof(u64);
	config.index_slots = log_size(options) / LOG_BYTES_PER_SLOT;
	config.heap_words = (options->table_memory
				     ?: options->cpus <= 4 ? 8 * MIB
							   : 32 * MIB) /
			    sizeof(u32);
	config.seats = (options->uses[PROBE_TRACEPOINT] || options->uses[PROBE_SWITCH]) &&
				       config.events > 1
			       ? 2
			       : 1;
	config.max_kernel_frames = event__max_kernel_frames();
	/* Where system calls start at a random height, one stack takes a hundred. */
	config.stack_memos = libbpf_num_possible_cpus() <= 32 ? 2048 : 512;
	return config;
}

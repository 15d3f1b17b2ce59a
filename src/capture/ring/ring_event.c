#include "capture/ring/ring_event.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "capture/rights.h"
#include "formats/perf/stack_copy.h"

/* The most that the kernel copies. */
#define STACK_COPY_SIZE 65528

/* These happen only in the kernel, so that a sampler of user code would have nothing to show. */
static bool needs_kernel(const struct event_spec *spec)
{
	const struct perf_event_attr *attributes = &spec->attributes;

	return attributes->exclude_user || event__is_tracepoint(spec) ||
	       (attributes->type == PERF_TYPE_SOFTWARE &&
		(attributes->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		 attributes->config == PERF_COUNT_SW_CPU_MIGRATIONS));
}

struct error *ring_event__init(struct ring_event *event, const struct event_spec *spec,
			       const struct scope *scope, bool from_exec)
{
	struct perf_event_attr *attributes = &event->spec.attributes;

	event->spec = *spec;
	if (!scope->kernel && needs_kernel(spec))
		return error__new("cannot sample %s: it happens in the kernel, and "
				  "kernel.perf_event_paranoid is %ld; "
				  "run bpfprof with sudo, or grant it CAP_PERFMON",
				  spec->name, rights__paranoid());
	attributes->exclude_kernel |= !scope->kernel;
	attributes->exclude_hv |= !scope->kernel;
	attributes->enable_on_exec = from_exec;
	attributes->sample_type |= PERF_RECORD_SAMPLE_TYPE | PERF_SAMPLE_IDENTIFIER |
				   PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER |
				   PERF_SAMPLE_STACK_USER;
	/* With a fixed period too, a software event would be sampled every time. */
	attributes->sample_type |= attributes->freq ? PERF_SAMPLE_PERIOD : 0;
	attributes->sample_type |= spec->fields & SAMPLE_TRACE ? PERF_SAMPLE_RAW : 0;
	attributes->exclude_callchain_user = 1;
	attributes->exclude_callchain_kernel = !scope->kernel;
	attributes->sample_max_stack = event__max_kernel_frames();
	attributes->sample_regs_user = copy_walker__registers();
	attributes->sample_stack_user = STACK_COPY_SIZE;
	attributes->read_format = event__counts_losses() ? PERF_FORMAT_LOST : 0;
	attributes->size = sizeof(*attributes);

	struct cursor bytes = cursor__over(attributes, sizeof(*attributes));
	perf_attr__read(&bytes, &event->attr);
	return NULL;
}

void ring_event__free(struct ring_event *event)
{
	vec__free(&event->fds);
}

struct error *ring_event__open(struct ring_event *event, struct scoped_thread thread,
			       struct perf_ring *ring, u64 *id)
{
	int fd;

	event->spec.attributes.inherit = thread.inherited;
	TRY(event__open_on_thread(&event->spec, thread.tid, ring->cpu, &fd));
	if (fd < 0)
		return NULL;
	vec__push(&event->fds, fd);
	ioctl(fd, PERF_EVENT_IOC_ID, id);
	return perf_ring__join(ring, fd);
}

/* A ring owns up to a loss only in front of its next record, and that may never come. */
static u64 ring_event__count_lost(const struct ring_event *event)
{
	u64 lost = 0, answer[2];

	vec__for_each(fd, &event->fds)
		lost += read(*fd, answer, sizeof(answer)) == sizeof(answer) ? answer[1] : 0;
	return lost;
}

struct ledger ring_event__balance(struct ring_event *event, bool overflowed)
{
	struct ledger ledger = event->ledger;
	u64 lost = !event->attr.read_format ? event->told_lost
		   : overflowed		    ? ring_event__count_lost(event)
					    : event->lost;

	ledger.counts[LEDGER_NO_ROOM] = lost - event->lost;
	ledger.counts[LEDGER_RUNS] += lost - event->lost;
	event->lost = lost;
	event->ledger = (struct ledger){ 0 };
	return ledger;
}

/*
 * usage: floor HZ COMMAND...
 * Runs the command while cpu-clock calls an empty BPF program on every CPU: the least that a
 * profiler can cost.
 */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bpf/bpf.h>

int main(int argc, char **argv)
{
	static const struct bpf_insn return_zero[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};

	if (argc < 3)
		return 2;

	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.freq = 1,
		.sample_freq = strtoull(argv[1], NULL, 10),
	};
	int program = bpf_prog_load(BPF_PROG_TYPE_PERF_EVENT, "floor", "GPL", return_zero, 2, NULL);
	int failed = program < 0;

	/* The events stay open across the exec. */
	for (long cpu = 0; !failed && cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++)
		failed = ioctl((int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, 0),
			       PERF_EVENT_IOC_SET_BPF, program);
	if (!failed)
		execvp(argv[2], argv + 2);
	perror("floor");
	return 1;
}

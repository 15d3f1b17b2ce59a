/*
 * Stands in for a PMU. Each hardware event is noted in the file `opened`, and opened as page
 * faults. It has two levels of precision, and its branch records cannot be filtered by in_tx.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/syscall.h>

#define MAX_PRECISION 2
#define ARGUMENTS 6

long syscall(long number, ...);

static void note(const struct perf_event_attr *event, int cpu, int leader)
{
	FILE *out = fopen("opened", "a");

	if (!out)
		return;
	fprintf(out, "cpu=%d type=%u config=%#llx config1=%#llx precise=%u branches=%#llx%s%s%s\n",
		cpu, event->type, event->config, event->config1, event->precise_ip,
		event->branch_sample_type,
		event->sample_type & PERF_SAMPLE_TRANSACTION ? " transaction" : "",
		event->sample_type & PERF_SAMPLE_WEIGHT ? " weight" : "",
		leader < 0 ? "" : " member");
	fclose(out);
}

/* bpf_get_stack takes the same arguments, and gives words that a program can choose. */
static void read_frames_for_branches(struct bpf_insn *program, __u32 count)
{
	const int skip_sampled_address = 1;
	struct bpf_insn *flags = NULL;

	for (struct bpf_insn *at = program; at < program + count; at++) {
		if (at->code == (BPF_ALU64 | BPF_MOV | BPF_K) && at->dst_reg == BPF_REG_4)
			flags = at;
		if (flags && at->code == (BPF_JMP | BPF_CALL) && !at->src_reg &&
		    at->imm == BPF_FUNC_read_branch_records) {
			at->imm = BPF_FUNC_get_stack;
			flags->imm = BPF_F_USER_STACK | skip_sampled_address;
		}
	}
}

long syscall(long number, ...)
{
	long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall"), word[ARGUMENTS];
	struct perf_event_attr event;
	va_list arguments;

	va_start(arguments, number);
	for (int i = 0; i < ARGUMENTS; i++)
		word[i] = va_arg(arguments, long);
	va_end(arguments);

	if (number == SYS_bpf && (int)word[0] == BPF_PROG_LOAD) {
		const union bpf_attr *load = (void *)word[1];

		read_frames_for_branches((void *)load->insns, load->insn_cnt);
	}
	if (number == SYS_perf_event_open) {
		event = *(struct perf_event_attr *)word[0];
		word[0] = (long)&event;
		if (event.precise_ip > MAX_PRECISION ||
		    event.branch_sample_type & PERF_SAMPLE_BRANCH_IN_TX) {
			errno = EOPNOTSUPP;
			return -1;
		}
		if (event.type != PERF_TYPE_SOFTWARE && event.type != PERF_TYPE_TRACEPOINT) {
			note(&event, word[2], word[3]);
			event.type = PERF_TYPE_SOFTWARE;
			event.config = PERF_COUNT_SW_PAGE_FAULTS;
			event.sample_type &= ~PERF_SAMPLE_BRANCH_STACK;
		}
	}
	return real(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}

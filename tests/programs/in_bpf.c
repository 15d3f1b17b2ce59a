/* Spends its time in a BPF program called `squares`, which is attached to nothing. */
#include <err.h>
#include <linux/bpf.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "spin.h"

#define LENGTH 2000

int main(int argc, char **argv)
{
	static struct bpf_insn code[LENGTH] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = 3 },
		[1 ... LENGTH - 2] = { .code = BPF_ALU64 | BPF_MUL | BPF_X },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	static char packet[64];
	/* The kernel wants every unused byte to be zero. */
	static union bpf_attr load = { .prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
				       .insn_cnt = LENGTH,
				       .prog_name = "squares" };
	static union bpf_attr run = { .test = { .data_size_in = sizeof(packet), .repeat = 1000 } };

	load.insns = (uintptr_t)code;
	load.license = (uintptr_t) "";

	int program = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	if (program < 0)
		err(EXIT_FAILURE, "BPF_PROG_LOAD");
	/* With any argument, it only keeps the program loaded. */
	if (argc > 1 && argv[1])
		pause();
	run.test.prog_fd = program;
	run.test.data_in = (uintptr_t)packet;
	FOR_CPU_TIME(cpu_microseconds, 500)
	{
		if (syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)))
			err(EXIT_FAILURE, "BPF_PROG_TEST_RUN");
	}
	return EXIT_SUCCESS;
}

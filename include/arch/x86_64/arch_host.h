/* What files call this CPU and its registers. */
#pragma once

#include <asm/perf_regs.h>
#include <elf.h>
#include <string.h>

#include "arch.h"

/* As a perf event's sample_regs_user: what a walk can use, and what it cannot do without. */
#define ARCH_PERF_REGISTERS (((1ULL << PERF_REG_X86_FLAGS) - 1) | 0xff << PERF_REG_X86_R8)
#define ARCH_PERF_NEEDED (1 << PERF_REG_X86_IP | 1 << PERF_REG_X86_SP | 1 << PERF_REG_X86_BP)

/* The kernel heeds an event's precise_ip, or else refuses the event. */
#define ARCH_HEEDS_PRECISION true

static inline bool arch__walks_elf(__u16 machine)
{
	return machine == EM_X86_64 || machine == EM_386;
}

/* `machine` is what uname says. */
static inline bool arch__walks_system(const char *machine)
{
	return strstr(machine, "86");
}

/* `value` is by perf's numbers. */
static inline struct arch_saved_registers arch__from_perf(const __u64 *value, bool is_32_bits,
							  bool in_kernel)
{
	return (struct arch_saved_registers){
		.ax = value[PERF_REG_X86_AX],
		.bx = value[PERF_REG_X86_BX],
		.cx = value[PERF_REG_X86_CX],
		.dx = value[PERF_REG_X86_DX],
		.si = value[PERF_REG_X86_SI],
		.di = value[PERF_REG_X86_DI],
		.bp = value[PERF_REG_X86_BP],
		.sp = value[PERF_REG_X86_SP],
		.ip = value[PERF_REG_X86_IP],
		.r8 = value[PERF_REG_X86_R8],
		.r9 = value[PERF_REG_X86_R9],
		.r10 = value[PERF_REG_X86_R10],
		.r11 = value[PERF_REG_X86_R11],
		.r12 = value[PERF_REG_X86_R12],
		.r13 = value[PERF_REG_X86_R13],
		.r14 = value[PERF_REG_X86_R14],
		.r15 = value[PERF_REG_X86_R15],
		.cs = is_32_bits ? ARCH_USER32_CS : 0,
		.syscall = in_kernel ? 0 : -1,
	};
}

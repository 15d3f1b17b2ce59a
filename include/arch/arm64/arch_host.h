/* What files call this CPU and its registers. */
#pragma once

#include <asm/perf_regs.h>
#include <elf.h>
#include <string.h>

#include "arch.h"

/* As a perf event's sample_regs_user: what a walk can use, and what it cannot do without. */
#define ARCH_PERF_REGISTERS ((1ULL << PERF_REG_ARM64_MAX) - 1)
#define ARCH_PERF_NEEDED (ARCH_PERF_REGISTERS & -(1ULL << PERF_REG_ARM64_X29))

/* The kernel takes any precise_ip, and samples as it would without. */
#define ARCH_HEEDS_PRECISION false

static inline bool arch__walks_elf(__u16 machine)
{
	return machine == EM_AARCH64;
}

/* `machine` is what uname says. */
static inline bool arch__walks_system(const char *machine)
{
	return !strcmp(machine, "aarch64") || !strcmp(machine, "arm64");
}

/* `value` is by perf's numbers. Nothing in them tells a system call from an interrupt. */
static inline struct arch_saved_registers arch__from_perf(const __u64 *value, bool is_32_bits,
							  bool in_kernel __attribute__((unused)))
{
	struct arch_saved_registers saved = { .ip = value[PERF_REG_ARM64_PC],
					      .state = is_32_bits ? ARCH_STATE_32_BITS : 0,
					      .syscall = -1 };

	memcpy(saved.x, value, sizeof(saved.x));
	return saved;
}

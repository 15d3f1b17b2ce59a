/* All that the walker and the BPF programs know about x86-64, and the i386 programs it runs. */
#pragma once

#include <linux/types.h>
#include <stdbool.h>

/* Registers by their x86-64 DWARF numbers. An i386 register goes by the one that contains it. */
enum arch_register {
	ARCH_RAX,
	ARCH_RDX,
	ARCH_RCX,
	ARCH_RBX,
	ARCH_RSI,
	ARCH_RDI,
	ARCH_FP,
	ARCH_SP,
	ARCH_REGISTERS = 16,
};

/* The kernel's struct pt_regs, whose layout ptrace has made permanent. */
struct arch_saved_registers {
	__u64 r15, r14, r13, r12, bp, bx, r11, r10, r9, r8, ax, cx, dx, si, di, syscall, ip;
	__u16 cs;
	__u64 flags, sp, ss;
};

#define ARCH_PAGE_SIZE 4096
#define ARCH_USER32_CS 0x23

static inline bool arch__is_kernel_address(__u64 address)
{
	return address >> 63;
}

static inline __u8 arch__word_size(const struct arch_saved_registers *saved)
{
	return saved->cs == ARCH_USER32_CS ? 4 : 8;
}

static inline void arch__load_registers(__u64 *to, const struct arch_saved_registers *saved)
{
	to[ARCH_RAX] = saved->ax;
	to[ARCH_RDX] = saved->dx;
	to[ARCH_RCX] = saved->cx;
	to[ARCH_RBX] = saved->bx;
	to[ARCH_RSI] = saved->si;
	to[ARCH_RDI] = saved->di;
	to[ARCH_FP] = saved->bp;
	to[ARCH_SP] = saved->sp;
	to[8] = saved->r8;
	to[9] = saved->r9;
	to[10] = saved->r10;
	to[11] = saved->r11;
	to[12] = saved->r12;
	to[13] = saved->r13;
	to[14] = saved->r14;
	to[15] = saved->r15;
}

/* Is the task inside mmap, mprotect or pkey_mprotect, asking for PROT_EXEC? */
static inline bool arch__is_mapping_code(const struct arch_saved_registers *saved)
{
	const __u64 prot_exec = 4, call = saved->syscall;

	if (!(saved->dx & prot_exec))
		return false;
	if (arch__word_size(saved) == 4)
		return call == 192 || call == 125 || call == 380;
	return call == 9 || call == 10 || call == 329;
}

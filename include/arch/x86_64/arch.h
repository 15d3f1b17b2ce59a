/* All that the walker and the BPF programs know about x86-64, and the i386 programs it runs. */
#pragma once

#include <linux/types.h>
#include <stdbool.h>

/* Registers by their x86-64 DWARF numbers. An i386 register goes by the one that contains it. */
enum arch_register {
	ARCH_RAX,
	ARCH_RDX,
	ARCH_RCX,
	ARCH_BX,
	ARCH_RSI,
	ARCH_RDI,
	ARCH_FP,
	ARCH_SP,
	ARCH_REGISTERS = 16,
	/* Of a system call. */
	ARCH_RESULT = ARCH_RAX,
	/* There is none: a call pushes its return address. */
	ARCH_LINK = 0,
};

#define ARCH_REGISTER_BITS 4
/* Of DWARF's tables: the general registers and the return address. */
#define ARCH_COLUMNS 17
#define ARCH_HAS_LINK false

/* The kernel's struct pt_regs, whose layout ptrace has made permanent. */
struct arch_saved_registers {
	__u64 r15, r14, r13, r12, bp, bx, r11, r10, r9, r8, ax, cx, dx, si, di, syscall, ip;
	__u16 cs;
	__u64 flags, sp, ss;
};

#define ARCH_PAGE_SIZE 4096
#define ARCH_USER32_CS 0x23

#define ARCH_STACK_ALIGNMENT 16
/* Below the stack pointer, and still in use: an epilogue's rules point at what it has popped. */
#define ARCH_RED_ZONE 128
/* A return address and five saved registers. */
#define ARCH_FIRST_FRAME_SIZE 48

/* In the kernel's struct thread_struct. */
#define ARCH_THREAD_POINTER fsbase
#define ARCH_THREAD_POINTS_AT_ITSELF true

static inline bool arch__is_kernel_address(__u64 address)
{
	return address >> 63;
}

static inline __u8 arch__word_size(const struct arch_saved_registers *saved)
{
	return saved->cs == ARCH_USER32_CS ? 4 : 8;
}

/* `syscall` leaves its return address in rcx; exec and signals change only the instruction pointer.
 */
static inline bool arch__is_after_syscall(const struct arch_saved_registers *saved)
{
	return (__s64)saved->syscall >= 0 && saved->cx == saved->ip;
}

static inline void arch__load_registers(__u64 *to, const struct arch_saved_registers *saved)
{
	to[ARCH_RAX] = saved->ax;
	to[ARCH_RDX] = saved->dx;
	to[ARCH_RCX] = saved->cx;
	to[ARCH_BX] = saved->bx;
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

/* Of the bits of a return address. */
static inline __u64 arch__address_mask(__u64 high_address __attribute__((unused)))
{
	return ~0ULL;
}

/* The register in a column of DWARF's tables, or -1; and the reverse. */
static inline int arch__register(__u64 column, __u8 word_size)
{
	/* eax, ecx, edx, ebx, esp, ebp, esi and edi: a hexadecimal digit each, from the right. */
	if (word_size == 4)
		return column < 8 ? 0x54673120 >> 4 * column & 15 : -1;
	return column < ARCH_REGISTERS ? (int)column : -1;
}

static inline __u32 arch__column(enum arch_register number, __u8 word_size)
{
	return word_size == 4 ? 0x45763120U >> 4 * (number % 8) & 15 : number;
}

/* The registers that a function must preserve, but that rules do not recover. */
static inline __u32 arch__untracked_registers(__u8 word_size)
{
	return word_size == 4 ? 1 << ARCH_RSI | 1 << ARCH_RDI : 0xf000;
}

/* Whether a function that has made a call may have its return address in that register. */
static inline bool arch__may_keep_return(__u8 number __attribute__((unused)))
{
	return false;
}

/* A signal's saved registers start this many words from the saved stack pointer. */
static inline __s64 arch__first_signal_slot(__u8 word_size)
{
	return word_size == 4 ? -3 : -15;
}

/* From there, the word of each register: a hexadecimal digit each, register zero last. */
static inline __u64 arch__signal_slot(int number, __u8 word_size)
{
	return (word_size == 4 ? 0x32014657 : 0x76543210fa89becd) >> 4 * number & 15;
}

static inline __s64 arch__signal_pc_slot(__u8 word_size)
{
	return word_size == 4 ? 7 : 1;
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

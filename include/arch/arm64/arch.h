/* All that the walker and the BPF programs know about arm64. */
#pragma once

#include <linux/types.h>
#include <stdbool.h>

/* Registers by their DWARF numbers: x0 to x30, and the stack pointer. */
enum arch_register {
	/* Of a system call. */
	ARCH_RESULT = 0,
	/* The first that a function must preserve. */
	ARCH_BX = 19,
	ARCH_FP = 29,
	ARCH_LINK = 30,
	ARCH_SP = 31,
	ARCH_REGISTERS,
};

#define ARCH_REGISTER_BITS 5
#define ARCH_COLUMNS 32
#define ARCH_HAS_LINK true

/* The start of the kernel's struct pt_regs. */
struct arch_saved_registers {
	__u64 x[ARCH_REGISTERS], ip, state, first_argument;
	__s32 syscall;
};

/* Pages may be 4 or 16 times as large, which only makes these parts of one. */
#define ARCH_PAGE_SIZE 4096
#define ARCH_STATE_32_BITS 0x10

#define ARCH_STACK_ALIGNMENT 16
/* Only Go uses any: it keeps its frame pointer in the word below the stack pointer. */
#define ARCH_RED_ZONE 16
/* Nothing says where in its frame a function keeps its return address. */
#define ARCH_FIRST_FRAME_SIZE 0

/* In the kernel's struct thread_struct. */
#define ARCH_THREAD_POINTER uw.tp_value
#define ARCH_THREAD_POINTS_AT_ITSELF false

static inline bool arch__is_kernel_address(__u64 address)
{
	return address >> 63;
}

static inline bool arch__is_32_bits(const struct arch_saved_registers *saved)
{
	return saved->state & ARCH_STATE_32_BITS;
}

/* A 32-bit program is not walked. */
static inline __u8 arch__word_size(const struct arch_saved_registers *saved __attribute__((unused)))
{
	return 8;
}

/* The number of a system call is in x8, which exec clears. */
static inline bool arch__is_after_syscall(const struct arch_saved_registers *saved)
{
	return saved->syscall >= 0 && saved->x[8] == (__u64)saved->syscall;
}

static inline void arch__load_registers(__u64 *to, const struct arch_saved_registers *saved)
{
#pragma GCC unroll 32
	for (int number = 0; number < ARCH_REGISTERS; number++)
		to[number] = saved->x[number];
	/* No frame is at an odd address. */
	to[ARCH_FP] |= arch__is_32_bits(saved);
}

/*
 * A return address may be signed, in the bits that addresses do not need. How many those are
 * depends on the kernel, but a process starts with its stack near the highest address.
 */
static inline __u64 arch__address_mask(__u64 high_address)
{
#pragma GCC unroll 6
	for (int shift = 1; shift < 64; shift *= 2)
		high_address |= high_address >> shift;
	return high_address;
}

/* The register in a column of DWARF's tables, or -1; and the reverse. */
static inline int arch__register(__u64 column, __u8 word_size __attribute__((unused)))
{
	return column < ARCH_REGISTERS ? (int)column : -1;
}

static inline __u32 arch__column(enum arch_register number, __u8 word_size __attribute__((unused)))
{
	return number;
}

/* The registers that a function must preserve, but that rules do not recover. */
static inline __u32 arch__untracked_registers(__u8 word_size __attribute__((unused)))
{
	return (1 << ARCH_FP) - (2 << ARCH_BX);
}

/* Code that keeps its return address in one of these over a call knows what it calls. */
static inline bool arch__may_keep_return(__u8 number)
{
	return number < ARCH_BX;
}

/* A signal's saved registers start this many words from the saved stack pointer. */
static inline __s64 arch__first_signal_slot(__u8 word_size __attribute__((unused)))
{
	return -ARCH_SP;
}

/* From there, the word of each register. */
static inline __u64 arch__signal_slot(int number, __u8 word_size __attribute__((unused)))
{
	return number;
}

static inline __s64 arch__signal_pc_slot(__u8 word_size __attribute__((unused)))
{
	return 1;
}

/* Is the task inside mmap, mprotect or pkey_mprotect, asking for PROT_EXEC? */
static inline bool arch__is_mapping_code(const struct arch_saved_registers *saved)
{
	const __s32 prot_exec = 4, call = saved->syscall;

	if (!(saved->x[2] & prot_exec))
		return false;
	if (arch__is_32_bits(saved))
		return call == 192 || call == 125 || call == 394;
	return call == 222 || call == 226 || call == 288;
}

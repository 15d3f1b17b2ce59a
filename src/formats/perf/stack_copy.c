#include "formats/perf/stack_copy.h"

#include <asm/perf_regs.h>
#include <linux/perf_event.h>

/* Only what is used of it is ever touched. */
#define HEAP_WORDS (16 * MIB)

struct stack_copy {
	u64 sp;
	struct cursor bytes;
	/* What lies below the stack pointer was not copied. */
	u8 red_zone[ARCH_RED_ZONE];
	/* The walk came to the end of the copy. */
	bool exhausted;
};

void copy_walker__free(struct copy_walker *walker)
{
	unwinder__free(walker->unwinder);
	free(walker->tables);
	vec__free(&walker->callers);
}

bool perf_sample__can_be_walked(const struct perf_sample *sample)
{
	const u64 needed = 1 << PERF_REG_X86_IP | 1 << PERF_REG_X86_SP | 1 << PERF_REG_X86_BP;

	return sample->register_abi && sample->attr->sample_type & PERF_SAMPLE_STACK_USER &&
	       (sample->attr->user_registers & needed) == needed;
}

u64 copy_walker__registers(void)
{
	return ((1 << PERF_REG_X86_FLAGS) - 1) | 0xff << PERF_REG_X86_R8;
}

static struct arch_saved_registers saved_registers(const struct perf_sample *sample)
{
	struct cursor in = sample->registers;
	u64 value[PERF_REG_X86_64_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(value); i++)
		value[i] = sample->attr->user_registers >> i & 1 ? cursor__u64(&in) : 0;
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
		.cs = sample->register_abi == PERF_SAMPLE_REGS_ABI_32 ? ARCH_USER32_CS : 0,
		.syscall = sample->cpu_mode == PERF_RECORD_MISC_KERNEL ? 0 : -1,
	};
}

/* Copies the part that two ranges of addresses have in common. */
static void copy_overlap(u8 *to, u64 to_start, u64 to_size, const u8 *from, u64 from_start,
			 u64 from_size)
{
	if (from_start - to_start < to_size && from_size)
		memcpy(to + (from_start - to_start), from,
		       MIN(from_size, to_size - (from_start - to_start)));
	else if (to_start - from_start < from_size)
		memcpy(to, from + (to_start - from_start),
		       MIN(to_size, from_size - (to_start - from_start)));
}

/* Past the end of the copy come zeroes, and those are no return address. */
static bool read_copy(void *source, void *to, u32 size, __u64 address)
{
	struct stack_copy *copy = source;
	u64 length = cursor__left(&copy->bytes);

	memset(to, 0, size);
	copy_overlap(to, address, size, copy->red_zone, copy->sp - ARCH_RED_ZONE, ARCH_RED_ZONE);
	copy_overlap(to, address, size, copy->bytes.at, copy->sp, length);
	copy->exhausted |= address + size > copy->sp + length;
	return address < copy->sp + length && address + size > copy->sp - ARCH_RED_ZONE;
}

/* An epilogue's rule still points at what it has popped, which is in its register again. */
static void stack_copy__restore_popped(struct stack_copy *copy, const struct walk_state *at,
				       struct walk_rule rule)
{
	const struct {
		enum rule_registers bit;
		u8 slot;
		u64 value;
	} saved[] = { { RULE_FP, rule.fp_slot, at->registers[ARCH_FP] },
		      { RULE_BX, rule.bx_slot, at->registers[ARCH_BX] } };

	array__for_each(one, saved) {
		if (rule.kind == RULE_PLAIN && rule.saved & one->bit && !rule.slots_from_fp)
			copy_overlap(copy->red_zone, copy->sp - ARCH_RED_ZONE, ARCH_RED_ZONE,
				     (const u8 *)&one->value,
				     walk__base(at, rule) - (one->slot + 1ULL) * at->word_size,
				     at->word_size);
	}
}

static void wait_for_nobody(void *context __unused_arg)
{
}

struct user_stack copy_walker__walk(struct copy_walker *walker, const struct perf_sample *sample,
				    const struct space *space, u64 time)
{
	const struct arch_saved_registers saved = saved_registers(sample);
	struct stack_copy copy = { .sp = saved.sp, .bytes = sample->stack };
	struct walk walk;

	if (!walker->unwinder) {
		walker->tables = alloc__zeroed(
			1, sizeof(struct walk_tables) + HEAP_WORDS * sizeof(u32) + WALK_HEAP_SLACK);
		walker->unwinder =
			unwinder__new((struct walk_index){ walker->tables, HEAP_WORDS - 1 },
				      wait_for_nobody, NULL);
	}
	walk__start(&walk, &saved, 0);
	stack_copy__restore_popped(&copy, &walk.at,
				   unwinder__rule(walker->unwinder, space, walk.at.pc, time));
	walker->callers.len = 0;

	enum walk_end end = unwinder__finish(walker->unwinder, space, time, &walk.at, read_copy,
					     &copy, &walker->callers);
	return (struct user_stack){
		space,
		time,
		/* A precise event's address names the leaf; the walk starts from the registers. */
		.ip = sample->cpu_mode == PERF_RECORD_MISC_USER ? sample->ip : walk.at.pc,
		.callers = walker->callers.at,
		.depth = walker->callers.len,
		.end = end == WALK_NO_CODE && copy.exhausted ? WALK_UNREADABLE : end,
	};
}

#include "formats/perf/stack_copy.h"

#include <linux/perf_event.h>

#include "arch_host.h"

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
	return sample->register_abi && sample->attr->sample_type & PERF_SAMPLE_STACK_USER &&
	       (sample->attr->user_registers & ARCH_PERF_NEEDED) == ARCH_PERF_NEEDED;
}

u64 copy_walker__registers(void)
{
	return ARCH_PERF_REGISTERS;
}

static struct arch_saved_registers saved_registers(const struct perf_sample *sample)
{
	struct cursor in = sample->registers;
	__u64 value[64 - __builtin_clzll(ARCH_PERF_REGISTERS)];

	for (size_t i = 0; i < ARRAY_SIZE(value); i++)
		value[i] = sample->attr->user_registers >> i & 1 ? cursor__u64(&in) : 0;
	return arch__from_perf(value, sample->register_abi == PERF_SAMPLE_REGS_ABI_32,
			       sample->cpu_mode == PERF_RECORD_MISC_KERNEL);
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
				     walk__top(at, rule, walk__base(at, rule), rule.operand) -
					     (one->slot + 1ULL) * at->word_size,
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
	struct stack_copy copy = { .bytes = sample->stack };
	struct walk walk;

	if (!walker->unwinder) {
		walker->tables = alloc__zeroed(
			1, sizeof(struct walk_tables) + HEAP_WORDS * sizeof(u32) + WALK_HEAP_SLACK);
		walker->unwinder =
			unwinder__new((struct walk_index){ walker->tables, HEAP_WORDS - 1 },
				      wait_for_nobody, NULL);
	}
	walk__start(&walk, &saved, 0);
	copy.sp = walk.at.registers[ARCH_SP];
	/* Where the stack began is not known, but the vDSO and the libraries are as high. */
	if (space && space->mappings.len)
		walk.at.address_mask =
			arch__address_mask((vec__last(&space->mappings).end - 1) | copy.sp);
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

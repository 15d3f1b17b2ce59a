#include "elf/x86.h"

#define CALL_RELATIVE 0xe8
#define GROUP_5 0xff
#define GROUP_5_CALL 2
/* PLT stubs take one or two of these. */
#define STUB_UNIT 8

/* The length of `ff /2`, given its ModRM byte and the one after. */
static size_t indirect_call_size(u8 modrm, u8 sib)
{
	static const u8 displacements[] = { 0, 1, 4, 0 };
	u8 mode = modrm >> 6, base = modrm & 7;
	bool has_sib = mode != 3 && base == 4;
	bool absolute = mode == 0 && (has_sib ? sib & 7 : base) == 5;

	return 2 + has_sib + (absolute ? 4 : displacements[mode]);
}

static bool ends_with_call(const u8 *code)
{
	const u8 *end = code + ISA_SITE_SIZE;

	for (size_t size = 2; size <= ISA_SITE_SIZE; size++) {
		const u8 *call = end - size;

		if (call[0] == GROUP_5 && (call[1] >> 3 & 7) == GROUP_5_CALL &&
		    indirect_call_size(call[1], size > 2 ? call[2] : 0) == size)
			return true;
	}
	return end[-5] == CALL_RELATIVE;
}

static bool has_left_frame(const u8 *code)
{
	const u8 ret = 0xc3, pop_fp = 0x5d, leave = 0xc9, jump = 0xe9, short_jump = 0xeb;
	u8 next = code[ISA_SITE_SIZE - 1], before = code[ISA_SITE_SIZE - 2];

	return next == ret || ((before == pop_fp || before == leave) &&
			       (next == jump || next == short_jump || next == GROUP_5));
}

static struct code_site read_site(const u8 code[ISA_SITE_SIZE])
{
	struct cursor call = cursor__tail(cursor__over(code, ISA_SITE_SIZE), 1 + sizeof(u32));
	bool is_direct = cursor__u8(&call) == CALL_RELATIVE;

	return (struct code_site){ ends_with_call(code), is_direct, cursor__u32(&call),
				   has_left_frame(code) };
}

static bool accept(struct cursor *code, const char *bytes)
{
	size_t size = strlen(bytes);

	return cursor__left(code) >= size && !memcmp(code->at, bytes, size) &&
	       cursor__take(code, size);
}

static void skip_endbr(struct cursor *code)
{
	if (!accept(code, "\xf3\x0f\x1e\xfa"))
		accept(code, "\xf3\x0f\x1e\xfb");
}

static u8 read_stub(struct cursor code, u64 address, u8 word_size, u64 got, u64 *slot)
{
	const u8 *start = code.at;
	u64 base;

	skip_endbr(&code);
	/* mold loads the stub's number into r11d, or on i386 into ecx. */
	if (accept(&code, "\x41\xbb") || accept(&code, "\xb9"))
		cursor__take(&code, sizeof(u32));
	/* The bnd prefix. */
	accept(&code, "\xf2");

	if (accept(&code, "\xff\x25"))
		base = word_size == 8 ? address + (code.at - start) + sizeof(u32) : 0;
	else if (word_size == 4 && accept(&code, "\xff\xa3"))
		base = got;
	else
		return 0;
	*slot = base + (s32)cursor__u32(&code);
	return code.overrun ? 0 : 2 * STUB_UNIT;
}

static bool jump_target(struct cursor code, u64 address, u64 *target)
{
	u64 end = address + cursor__left(&code);

	skip_endbr(&code);
	if (accept(&code, "\xe9"))
		*target = end + (s32)cursor__u32(&code);
	else if (accept(&code, "\xeb"))
		*target = end + (s8)cursor__u8(&code);
	else
		return false;
	return !code.overrun && !cursor__left(&code);
}

enum x86_stub_step x86__stub_step(struct cursor *code)
{
	static const struct {
		const char *start;
		u8 more;
		enum x86_stub_step step;
	} instructions[] = {
		{ "\xff\x25", 4, X86_JUMP },
		{ "\xff\xa3", 4, X86_JUMP },
		{ "\xe9", 4, X86_JUMP },
		{ "\x68", 4, X86_PUSH },
		{ "\x41\x53", 0, X86_PUSH },
		{ "\xff\x35", 4, X86_PUSH_MEMORY },
		{ "\xff\xb3", 4, X86_PUSH_MEMORY },
		{ "\x41\xbb", 4, X86_NO_EFFECT },
		{ "\xf3\x0f\x1e", 1, X86_NO_EFFECT },
		/* Prefixes and padding. */
		{ "\x0f\x1f\x40", 1, X86_NO_EFFECT },
		{ "\x0f\x1f\x44", 2, X86_NO_EFFECT },
		{ "\x0f\x1f", 1, X86_NO_EFFECT },
		{ "\xf2", 0, X86_NO_EFFECT },
		{ "\x66", 0, X86_NO_EFFECT },
		{ "\x90", 0, X86_NO_EFFECT },
		{ "\xcc", 0, X86_NO_EFFECT },
	};

	array__for_each(instruction, instructions) {
		if (accept(code, instruction->start))
			return cursor__take(code, instruction->more) ? instruction->step
								     : X86_UNKNOWN;
	}
	return X86_UNKNOWN;
}

size_t x86__entry_size(struct cursor code)
{
	const size_t call_size = 5, longest = 48;
	const u8 *start = code.at;

	skip_endbr(&code);
	/* A loader hands the stack pointer to its first function. */
	if (accept(&code, "\x48\x89\xe7") || accept(&code, "\x89\xe0"))
		return SIZE_MAX;
	/* A program clears the frame pointer, aligns the stack, and makes a call that never
	 * returns. */
	if (!accept(&code, "\x31\xed") && !accept(&code, "\x48\x31\xed"))
		return 0;

	const u8 *call = memmem(code.at, MIN(cursor__left(&code), longest), "\xf0\xe8", 2);
	return call ? (size_t)(call + 1 + call_size - start) : longest;
}

static bool sets_frame_pointer(struct cursor code, u8 word_size)
{
	/* push %rbp, and at some point after it mov %rsp, %rbp; i386 has no prefix on that. */
	static const char *const moves[] = { "\x48\x89\xe5", "\x48\x8b\xec" };
	const u8 *push = cursor__left(&code) ? memchr(code.at, 0x55, cursor__left(&code)) : NULL;
	size_t skipped = word_size == 4;

	array__for_each(move, moves) {
		if (push && memmem(push, code.end - push, *move + skipped, strlen(*move) - skipped))
			return true;
	}
	return false;
}

bool x86__starts_context(struct cursor code)
{
	skip_endbr(&code);
	/* mov %rbx, %rsp; mov (%rsp), %rdi */
	return accept(&code, "\x48\x89\xdc\x48\x8b\x3c\x24");
}

const struct isa isa_x86 = {
	.alignment = 1,
	.stub_alignment = STUB_UNIT,
	.read_stub = read_stub,
	.jump_target = jump_target,
	.read_site = read_site,
	.sets_frame_pointer = sets_frame_pointer,
	.paint_rules = x86__paint_rules,
	.new_disassembler = x86__new_disassembler,
};

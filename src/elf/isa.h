/*
 * All that depends on the instructions of a binary. It goes by the binary and not by this machine,
 * since a profile may come from another.
 */
#pragma once

#include "elf/cfi.h"
#include "elf/disassembler.h"
#include "elf/rule_painter.h"

/* Enough for any call, and for what tells that a frame has ended. */
#define ISA_SITE_SIZE 8

/* What some bytes of code end with. */
struct code_site {
	bool is_call, is_direct;
	/* Of a direct call: how far it goes from their end. */
	s32 distance;
	/* They end with the start of a return, or of another instruction after the frame's end. */
	bool has_left_frame;
};

struct isa {
	/* Of instructions, and of PLT stubs. */
	u8 alignment, stub_alignment;
	/*
	 * If `code`, which is at `address`, starts a PLT stub, gives the GOT slot that it jumps
	 * through and the most that its size can be; else zero. Some stubs count from `got`.
	 */
	u8 (*read_stub)(struct cursor code, u64 address, u8 word_size, u64 got, u64 *slot);
	/* If `code` is one direct jump, gives where to. */
	bool (*jump_target)(struct cursor code, u64 address, u64 *target);
	struct code_site (*read_site)(const u8 code[ISA_SITE_SIZE]);
	/* Whether `code`, the start of a function, seems to set up a frame pointer. */
	bool (*sets_frame_pointer)(struct cursor code, u8 word_size);
	/* Those of the tables and of the code that has none. Only if the walker is of this CPU. */
	void (*paint_rules)(const struct image *image, const struct cfi *cfi,
			    struct rule_painter *painter);
	struct error *(*new_disassembler)(u16 machine, enum syntax syntax,
					  struct disassembler **result);
};

/* `machine` is that of an ELF header. NULL if we do not know its instructions. */
const struct isa *isa__of(u16 machine);

static inline const struct isa *image__isa(const struct image *image)
{
	return isa__of(image->header.e_machine);
}

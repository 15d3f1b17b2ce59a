/* The few x86 instructions that we recognise without a disassembler. */
#pragma once

#include "elf/isa.h"

extern const struct isa isa_x86;

struct error *x86__new_disassembler(u16 machine, enum syntax syntax, struct disassembler **result);
void x86__paint_rules(const struct image *image, const struct cfi *cfi,
		      struct rule_painter *painter);

enum x86_stub_step {
	X86_UNKNOWN,
	X86_NO_EFFECT,
	X86_PUSH,
	X86_PUSH_MEMORY,
	X86_JUMP,
};

/* Steps over one instruction of a PLT, and says what it does to the stack. */
enum x86_stub_step x86__stub_step(struct cursor *code);

/*
 * How much of `code`, which an ELF header gives as the entry point, is a program's first function:
 * zero if it is none, and SIZE_MAX if it is a loader's, which goes on after its first call.
 */
size_t x86__entry_size(struct cursor code);

/* Whether `code` is where glibc has the function of a makecontext return to. */
bool x86__starts_context(struct cursor code);

/* The few x86 instructions that we recognise without a disassembler. */
#pragma once

#include "arch/x86_64.h"
#include "base/cursor.h"

#define X86_MAX_CALL_SIZE 7

/* Whether the X86_MAX_CALL_SIZE bytes of `code` end with a call. */
bool x86__ends_with_call(const u8 *code);

/* If they end with a direct call, gives how far it goes from the end. */
bool x86__call_distance(const u8 *code, s32 *distance);
/* Whether the last of those bytes starts a return, or a jump that follows the frame's end. */
bool x86__has_left_frame(const u8 *code);

/*
 * If `code`, which is at `address`, starts a PLT stub, gives the GOT slot that it jumps through.
 * i386 stubs in position-independent code count from `got`.
 */
bool x86__stub_slot(struct cursor code, u64 address, u8 word_size, u64 got, u64 *slot);

/* If `code` is one direct jump, gives where to. */
bool x86__jump_target(struct cursor code, u64 address, u64 *target);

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

/* Between DWARF's columns and enum arch_register. A column that is no such register gives -1. */
int x86__register(u64 column, u8 word_size);
u32 x86__column(enum arch_register number, u8 word_size);

/* Whether `code`, the start of a function, seems to set up a frame pointer. */
bool x86__sets_frame_pointer(struct cursor code, u8 word_size);

/* Whether `code` is where glibc has the function of a makecontext return to. */
bool x86__starts_context(struct cursor code);

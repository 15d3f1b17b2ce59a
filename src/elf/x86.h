/* The few x86 instructions that we recognise without a disassembler. */
#pragma once

#include "base/cursor.h"

#define X86_MAX_CALL_SIZE 7

/* Whether the X86_MAX_CALL_SIZE bytes of `code` end with a call. */
bool x86__ends_with_call(const u8 *code);

/*
 * If `code`, which is at `address`, starts a PLT stub, gives the GOT slot that it jumps through.
 * i386 stubs in position-independent code count from `got`.
 */
bool x86__stub_slot(struct cursor code, u64 address, u8 word_size, u64 got, u64 *slot);

/* If `code` is one direct jump, gives where to. */
bool x86__jump_target(struct cursor code, u64 address, u64 *target);

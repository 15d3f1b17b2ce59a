/*
 * The frame at each instruction, read from the code itself. A frame pointer is of less use on
 * arm64 than on x86: a leaf has none, and it does not say where the caller's stack pointer was.
 */
#pragma once

#include "elf/arm64.h"

struct arm64_frame {
	bool known;
	/* The base is the frame pointer, or else the stack pointer, plus `offset`. */
	bool on_fp;
	s32 offset;
	/* How far below the base the caller's values are; zero if they are in their registers. */
	s32 fp_depth, link_depth;
};

typedef VEC(struct arm64_frame) arm64_frame_vec;

static inline bool arm64_frame__equals(struct arm64_frame a, struct arm64_frame b)
{
	return a.known == b.known && a.on_fp == b.on_fp && a.offset == b.offset &&
	       a.fp_depth == b.fp_depth && a.link_depth == b.link_depth;
}

/* Whether the instruction with that index returns, or is surely a tail call. */
bool arm64__is_exit(struct cursor code, size_t index);

/* Gives a frame for each instruction. It is known for those from which a way leads to an exit. */
void arm64_frames__read(arm64_frame_vec *frames, struct cursor code);
/* Adds those that lead to a call that never returns. */
void arm64_frames__add_dead_ends(arm64_frame_vec *frames, struct cursor code);

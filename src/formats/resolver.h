/* Turns addresses into a profile's frames, naming each distinct one once. */
#pragma once

#include "formats/enrich.h"
#include "formats/jit_frames.h"
#include "symbols/kernel.h"
#include "symbols/spaces.h"

struct object_binary {
	KEY(const struct object *object;)
	binary_id binary;
};

struct kernel_frame {
	KEY(const char *binary; const char *function; u64 size; u64 into;)
	frame_id frame;
};

/* Set `profile`, and leave the rest zero. */
struct resolver {
	struct profile *profile;
	/* By frame: its enum code_doubt, once that has been looked at. */
	byte_vec doubts;
	/* Those that have DWARF, kept for profile__enrich; and how many. */
	object_vec objects;
	size_t kept;
	struct jit_frames jits;
	/* These go by pointers: see resolver__flush. */
	TABLE(struct object_binary) binaries;
	struct object_binary last;
	TABLE(struct kernel_frame) kernel_frames;
};

void resolver__free(struct resolver *resolver);
/* To be called after each drain, and before objects or kernel names are freed. */
void resolver__flush(struct resolver *resolver);

/* Adds the slow names to the frames so far; see profile__enrich. */
bool resolver__enrich(struct resolver *resolver, struct enrichment wanted);

/* FRAME_UNKNOWN if `mapping` is NULL. */
frame_id resolver__user_frame(struct resolver *resolver, const struct mapping *mapping, u64 address,
			      u64 time);
/* Of a frame that resolver__user_frame gave for `mapping`. */
enum code_doubt resolver__doubts(struct resolver *resolver, const struct mapping *mapping,
				 frame_id frame);
frame_id resolver__kernel_frame(struct resolver *resolver, struct kernel_place place);

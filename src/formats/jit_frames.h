/*
 * Frames in a JIT's code. One with a name is known by that name, so a function that is compiled
 * again, or moved, stays one. One without is known by its address, and waits for the map.
 */
#pragma once

#include "profile/profile.h"
#include "symbols/jit_map.h"

struct sampled_jit {
	KEY(struct object *object;)
	/* What jit_map__update last said, and whether that was in this drain. */
	u64 version;
	bool fresh;
	u32_vec nameless;
};

/* All zeroes is an empty one. It belongs to one profile. */
struct jit_frames {
	TABLE(struct sampled_jit) maps;
	/* A frame has got its name late. For the owner to clear. */
	bool renamed;
};

void jit_frames__free(struct jit_frames *frames);

/* `object` has a map, and stands for `binary`. */
frame_id jit_frames__find(struct jit_frames *frames, struct profile *profile, binary_id binary,
			  struct object *object, u64 address, u64 time);
/*
 * Names the frames that can be named by now, and lets go of the maps that nothing else holds. Of
 * those, or of `all`, the profile gets a fact if they have failed us.
 */
void jit_frames__catch_up(struct jit_frames *frames, struct profile *profile, bool all);

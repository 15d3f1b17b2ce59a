/*
 * At a return, the frame is empty and the return address is in the link register. Undoing one
 * instruction after the other gives the frames before that, with no need to know where functions
 * start. Whatever cannot be undone leaves the frame unknown.
 */
#include "elf/arm64_frames.h"

/* Each pass gets across one more jump backwards. */
#define MAX_PASSES 6
#define MAX_OFFSET ((s32)MIB * 64)

static const struct arm64_frame empty = { .known = true }, unknown;

/* A PLT stub or a linker's veneer: it makes an address in x16 or x17, and goes there. */
static bool is_stub_jump(u32 before, u32 jump)
{
	bool adds = (before & 0xffc003ff) == 0x91000210;

	return adds && (jump == 0xd61f0200 || jump == 0xd61f0220);
}

/* ret, retaa and retab. One through another register may go anywhere. */
static bool returns_by_link(u32 word)
{
	return word == 0xd65f03c0 || arm64__matches(word, 0xfffffbff, 0xd65f0bff);
}

bool arm64__is_exit(struct cursor code, size_t index)
{
	u32 word = arm64__word(code, index);
	enum flow flow = arm64__branch(word).flow;

	if (flow != FLOW_JUMP)
		return returns_by_link(word);

	u32 before = arm64__word(code, index - 1);
	if (arm64__is_hint(before))
		before = arm64__word(code, index - 2);

	struct arm64_effect effect = arm64__effect(before);
	bool pops_record = effect.sp_change > 0 && effect.link_at != ARM64_NOWHERE;
	/* Popping anything else may be only the end of a variable's scope. */
	for (size_t back = 2; effect.sp_change > 0 && back <= 8; back++) {
		struct arm64_effect earlier = arm64__effect(arm64__word(code, index - back));

		pops_record |= earlier.loads && earlier.link_at != ARM64_NOWHERE;
	}
	return pops_record || is_stub_jump(before, word);
}

static bool frame__survives(struct arm64_frame frame, u32 spoils)
{
	return frame.known && !(spoils >> (frame.on_fp ? ARM64_FP : ARM64_SP) & 1) &&
	       (frame.fp_depth || !(spoils >> ARM64_FP & 1)) &&
	       (frame.link_depth || !(spoils >> ARM64_LINK & 1));
}

static struct arm64_frame frame__checked(struct arm64_frame frame)
{
	s32 deepest = MAX(frame.fp_depth, frame.link_depth);

	return frame.offset >= 0 && frame.offset < MAX_OFFSET &&
			       MIN(frame.fp_depth, frame.link_depth) >= 0 &&
			       (frame.on_fp ? frame.fp_depth : deepest <= frame.offset)
		       ? frame
		       : unknown;
}

/* Undoes the load or the store of a register, `at` from the stack pointer. */
static void frame__undo_transfer(struct arm64_frame *frame, s32 *depth, s32 at, bool loads)
{
	if (at == ARM64_NOWHERE)
		return;
	if (loads && !*depth) {
		*depth = frame->offset - at;
		frame->known &= !frame->on_fp && *depth > 0;
	} else if (!loads && !frame->on_fp && *depth == frame->offset - at) {
		*depth = 0;
	}
}

static struct arm64_frame frame__before(struct arm64_frame frame, u32 word)
{
	struct arm64_effect effect = arm64__effect(word);

	if (!frame__survives(frame, effect.spoils) || (effect.sets_fp && !frame.fp_depth) ||
	    (frame.on_fp && effect.loads && effect.fp_at != ARM64_NOWHERE))
		return unknown;
	if (frame.on_fp ? effect.sets_fp : effect.sets_sp) {
		frame.on_fp = !frame.on_fp;
		frame.offset += effect.addend;
	} else if (!frame.on_fp) {
		frame.offset += effect.sp_change;
	}
	frame__undo_transfer(&frame, &frame.fp_depth, effect.fp_at, effect.loads);
	frame__undo_transfer(&frame, &frame.link_depth, effect.link_at, effect.loads);
	return frame__checked(frame);
}

static struct arm64_frame frames__at(const arm64_frame_vec *frames, size_t index)
{
	return index < frames->len ? frames->at[index] : unknown;
}

static struct arm64_frame frames__infer(const arm64_frame_vec *frames, struct cursor code,
					size_t index)
{
	u32 word = arm64__word(code, index);
	struct arm64_branch branch = arm64__branch(word);
	struct arm64_frame next = frames__at(frames, index + 1);
	struct arm64_frame target =
		branch.is_direct ? frames__at(frames, index + branch.distance / ARM64_SIZE)
				 : unknown;

	if (branch.flow == FLOW_JUMP || branch.flow == FLOW_RETURN)
		return arm64__is_exit(code, index) ? empty : target;
	if (branch.flow == FLOW_BRANCH)
		return next.known ? next : target;
	/* udf and brk. */
	if (!(word >> 16) || word >> 21 == 0xd4200000 >> 21)
		return unknown;
	return frame__before(next, word);
}

void arm64_frames__read(arm64_frame_vec *frames, struct cursor code)
{
	bool changed = true;

	frames->len = 0;
	vec__extend_to(frames, cursor__left(&code) / ARM64_SIZE);
	for (int pass = 0; pass < MAX_PASSES && changed; pass++) {
		changed = false;
		for (size_t index = frames->len; index-- > 0;) {
			if (frames->at[index].known)
				continue;
			frames->at[index] = frames__infer(frames, code, index);
			changed |= frames->at[index].known;
		}
	}
}

/* It follows only a prologue and what leaves the frame be. */
static struct arm64_frame frame__after(struct arm64_frame frame, u32 word)
{
	struct arm64_effect effect = arm64__effect(word);
	bool fp_moves = effect.fp_at != ARM64_NOWHERE, link_moves = effect.link_at != ARM64_NOWHERE;

	if (!frame__survives(frame, effect.spoils) || effect.sets_sp || effect.sp_change > 0 ||
	    (link_moves && frame.link_depth) || (effect.loads && (fp_moves || link_moves)) ||
	    (frame.on_fp && (fp_moves || effect.sets_fp)))
		return unknown;
	if (fp_moves && !frame.fp_depth)
		frame.fp_depth = frame.offset - effect.fp_at;
	if (link_moves)
		frame.link_depth = frame.offset - effect.link_at;
	if (!frame.on_fp)
		frame.offset -= effect.sp_change;
	return frame__checked(frame);
}

static bool is_push(u32 word)
{
	struct arm64_effect effect = arm64__effect(word);

	return effect.sp_change < 0 && !effect.addend;
}

/*
 * Goes straight on from the frame at `first`. What follows the last call may be another function,
 * so that stays unknown. Returns where it stopped.
 */
static size_t frames__follow(arm64_frame_vec *frames, struct cursor code, size_t first,
			     struct arm64_frame frame)
{
	size_t index = first, sure = first;

	for (; index < frames->len && frame.known && !frames->at[index].known; index++) {
		u32 word = arm64__word(code, index);
		enum flow flow = arm64__branch(word).flow;

		if (flow == FLOW_JUMP || flow == FLOW_RETURN ||
		    (sure > first && arm64__effect(word).sp_change))
			break;
		frames->at[index] = frame;
		frame = frame__after(frame, word);
		if (flow == FLOW_CALL && frame.known)
			sure = index + 1;
	}
	for (size_t unsure = sure; unsure < index; unsure++)
		frames->at[unsure] = unknown;
	return index;
}

void arm64_frames__add_dead_ends(arm64_frame_vec *frames, struct cursor code)
{
	for (size_t index = 0, next; index < frames->len; index = MAX(next, index + 1)) {
		next = index;
		/* A compiler's push, if there is one, is the first change to the stack pointer. */
		if (!frames->at[index].known && is_push(arm64__word(code, index)))
			next = frames__follow(frames, code, index, empty);
	}
}

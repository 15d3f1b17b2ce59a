#include "formats/jit_frames.h"

#include "formats/enrich.h"

/* No address of a process has this bit. */
#define NAMED ((u64)1 << 62)

static void sampled_jit__free(struct sampled_jit *jit)
{
	object__put(TAKE(jit->object));
	vec__free(&jit->nameless);
}

void jit_frames__free(struct jit_frames *frames)
{
	vec__for_each(jit, &frames->maps)
		sampled_jit__free(jit);
	table__free(&frames->maps);
	frames->renamed = false;
}

static symbol_id named_symbol(struct profile *profile, binary_id binary, const char *name)
{
	return profile__symbol(profile, binary, profile__string(profile, name),
			       XXH3_64bits(name, strlen(name)) % NAMED + NAMED, false);
}

/* Returns whether any of them got a name. */
static bool sampled_jit__name_late(struct sampled_jit *jit, struct profile *profile, bool last)
{
	u64 version = jit_map__update(jit->object->jit, last);
	size_t waiting = jit->nameless.len;
	char name[JIT_NAME_SIZE];

	if (version == jit->version)
		return false;
	jit->version = version;
	vec__for_each(id, &jit->nameless) {
		struct frame *frame = &profile->frames.at[*id];

		if (jit_map__find(jit->object->jit, frame->offset, 0, name))
			frame->symbol = named_symbol(profile, frame->binary, name);
	}
	vec__retain(id, &jit->nameless,
		    profile->symbols.at[profile->frames.at[*id].symbol].nameless);
	return jit->nameless.len < waiting;
}

frame_id jit_frames__find(struct jit_frames *frames, struct profile *profile, binary_id binary,
			  struct object *object, u64 address, u64 time)
{
	struct sampled_jit *jit =
		table__find(&frames->maps, { .object = object })
			?: table__entry(&frames->maps, { .object = object__get(object) });
	char name[JIT_NAME_SIZE];

	if (!jit->fresh)
		frames->renamed |= sampled_jit__name_late(jit, profile, false);
	jit->fresh = true;
	if (jit_map__find(object->jit, address, time, name)) {
		symbol_id symbol = named_symbol(profile, binary, name);
		frame_id frame = profile__frame(profile, binary, profile->symbols.at[symbol].start);

		profile->frames.at[frame].symbol = symbol;
		return frame;
	}

	frame_id frame = profile__frame(profile, binary, address);
	if (profile->frames.at[frame].symbol == SYMBOL_UNKNOWN) {
		profile->frames.at[frame].symbol =
			profile__symbol_in(profile, binary, object, address);
		vec__push(&jit->nameless, frame);
	}
	return frame;
}

void jit_frames__catch_up(struct jit_frames *frames, struct profile *profile, bool all)
{
	vec__for_each(jit, &frames->maps) {
		bool over = jit->object->references == 1;

		jit->fresh = false;
		if (jit->nameless.len)
			frames->renamed |= sampled_jit__name_late(jit, profile, over || all);
		if (jit->nameless.len && (over || all)) {
			OWNED(free) char *complaint = jit_map__complaint(jit->object->jit);

			profile__add_fact(profile, JIT_FACT, complaint ?: "");
		}
		if (over)
			sampled_jit__free(jit);
	}
	table__retain(jit, &frames->maps, jit->object);
}

#include "formats/resolver.h"

/* Beside the enum code_doubt of a frame. */
#define LOOKED_AT 0x80

void resolver__flush(struct resolver *resolver)
{
	jit_frames__catch_up(&resolver->jits, resolver->profile, false);
	table__free(&resolver->binaries);
	table__free(&resolver->kernel_frames);
	resolver->last.object = NULL;
}

static void resolver__release_objects(struct resolver *resolver)
{
	vec__for_each(object, &resolver->objects)
		object__put(*object);
	vec__free(&resolver->objects);
	resolver->kept = 0;
}

void resolver__free(struct resolver *resolver)
{
	jit_frames__free(&resolver->jits);
	resolver__flush(resolver);
	resolver__release_objects(resolver);
	vec__free(&resolver->doubts);
}

bool resolver__enrich(struct resolver *resolver, struct enrichment wanted)
{
	bool renamed = profile__enrich(resolver->profile, &resolver->objects, wanted);

	jit_frames__catch_up(&resolver->jits, resolver->profile, true);
	resolver__flush(resolver);
	renamed |= resolver->jits.renamed;
	resolver->jits.renamed = false;
	resolver__release_objects(resolver);
	return renamed;
}

static binary_id resolver__add_binary(struct resolver *resolver, struct object *object)
{
	struct profile *profile = resolver->profile;
	bool loaded = object__load_names(object), has_dwarf = loaded && object__has_dwarf(object);
	binary_id id = profile__binary(
		profile,
		(struct binary){
			.path = profile__string(profile, object->path),
			.build_id = profile__string(profile, loaded ? object->image->build_id : ""),
			.stamp = object->stamp,
			.problem = profile__string(profile, object->problem ?: ""),
			.shift = loaded ? object__shift(object) : 0,
			.has_dwarf = has_dwarf,
		});

	vec__extend_to(&resolver->objects, id + (size_t)1);
	if (has_dwarf && !resolver->objects.at[id]) {
		resolver->objects.at[id] = object__get(object);
		resolver->kept++;
	}
	return id;
}

static binary_id resolver__binary(struct resolver *resolver, struct object *object)
{
	if (resolver->last.object != object) {
		struct object_binary *known =
			table__entry(&resolver->binaries, { .object = object });

		known->binary = known->binary ?: resolver__add_binary(resolver, object);
		resolver->last = *known;
	}
	return resolver->last.binary;
}

frame_id resolver__user_frame(struct resolver *resolver, const struct mapping *mapping, u64 address,
			      u64 time)
{
	struct profile *profile = resolver->profile;

	if (!mapping)
		return FRAME_UNKNOWN;

	binary_id binary = resolver__binary(resolver, mapping->object);
	if (mapping->object->jit)
		return jit_frames__find(&resolver->jits, profile, binary, mapping->object, address,
					time);

	u64 offset = mapping__offset(mapping, address);
	frame_id frame = profile__frame(profile, binary, offset);
	if (profile->frames.at[frame].symbol == SYMBOL_UNKNOWN)
		profile->frames.at[frame].symbol =
			profile__symbol_in(profile, binary, mapping->object, offset);
	return frame;
}

enum code_doubt resolver__doubts(struct resolver *resolver, const struct mapping *mapping,
				 frame_id frame)
{
	vec__extend_to(&resolver->doubts, frame + (size_t)1);

	u8 *doubts = &resolver->doubts.at[frame];
	if (!*doubts && mapping)
		*doubts = LOOKED_AT | object__doubts(mapping->object,
						     resolver->profile->frames.at[frame].offset);
	return *doubts & ~LOOKED_AT;
}

static frame_id new_kernel_frame(struct profile *profile, struct kernel_place place)
{
	const char *name = place.function ?: UNKNOWN_NAME;
	u64 start = kernel__function_start(name, place.size);
	binary_id binary = profile__binary(
		profile,
		(struct binary){ .path = profile__string(profile, place.binary), .kernel = true });
	symbol_id symbol = profile__symbol(profile, binary, profile__string(profile, name), start,
					   !place.function);
	frame_id frame = profile__frame(profile, binary, start + place.into);

	profile->frames.at[frame].symbol = symbol;
	return frame;
}

frame_id resolver__kernel_frame(struct resolver *resolver, struct kernel_place place)
{
	struct kernel_frame *known =
		table__entry(&resolver->kernel_frames, { .binary = place.binary,
							 .function = place.function,
							 .size = place.size,
							 .into = place.into });

	if (known->frame == FRAME_UNKNOWN)
		known->frame = new_kernel_frame(resolver->profile, place);
	return known->frame;
}

#include "formats/resolver.h"

#include <inttypes.h>

enum return_site {
	SITE_UNCHECKED,
	SITE_AFTER_CALL,
	SITE_ELSEWHERE,
};

void resolver__flush(struct resolver *resolver)
{
	table__free(&resolver->binaries);
	table__free(&resolver->kernel_frames);
	resolver->last.object = NULL;
}

void resolver__free(struct resolver *resolver)
{
	resolver__flush(resolver);
	vec__free(&resolver->return_sites);
}

static binary_id resolver__binary(struct resolver *resolver, struct object *object)
{
	struct profile *profile = resolver->profile;

	if (resolver->last.object == object)
		return resolver->last.binary;

	struct object_binary *known = table__entry(&resolver->binaries, { .object = object });
	if (known->binary == BINARY_UNKNOWN) {
		const char *build_id = object__load_names(object) ? object->image->build_id : "";

		known->binary = profile__binary(
			profile, (struct binary){ .path = profile__string(profile, object->path),
						  .build_id = profile__string(profile, build_id),
						  .stamp = object->stamp,
						  .problem = profile__string(
							  profile, object->problem ?: "") });
	}
	resolver->last = *known;
	return known->binary;
}

static symbol_id user_symbol(struct profile *profile, binary_id binary, struct object *object,
			     u64 offset)
{
	struct code_name found = object__name(object, offset);
	OWNED(free)
	char *name =
		found.name
			?: alloc__format("%s+0x%" PRIx64,
					 profile__text(profile, profile->binaries.at[binary].name),
					 found.address);

	return profile__symbol(profile, binary, profile__string(profile, name), found.offset,
			       !found.name);
}

frame_id resolver__user_frame(struct resolver *resolver, const struct mapping *mapping, u64 address)
{
	struct profile *profile = resolver->profile;

	if (!mapping)
		return FRAME_UNKNOWN;

	binary_id binary = resolver__binary(resolver, mapping->object);
	u64 offset = mapping__offset(mapping, address);
	frame_id frame = profile__frame(profile, binary, offset);
	if (profile->frames.at[frame].symbol == SYMBOL_UNKNOWN)
		profile->frames.at[frame].symbol =
			user_symbol(profile, binary, mapping->object, offset);
	return frame;
}

bool resolver__ends_call(struct resolver *resolver, const struct mapping *mapping, frame_id frame)
{
	vec__extend_to(&resolver->return_sites, frame + (size_t)1);

	u8 *site = &resolver->return_sites.at[frame];
	if (*site == SITE_UNCHECKED)
		*site = object__may_return_to(mapping->object,
					      resolver->profile->frames.at[frame].offset + 1)
				? SITE_AFTER_CALL
				: SITE_ELSEWHERE;
	return *site == SITE_AFTER_CALL;
}

/*
 * A kernel function starts at a number made from its name and size. So a recording does not give
 * away where the kernel lies in memory, and those of different boots agree.
 */
static frame_id new_kernel_frame(struct profile *profile, struct kernel_place place)
{
	const char *name = place.function ?: UNKNOWN_NAME;
	u64 start = XXH3_64bits_withSeed(name, strlen(name), place.size) >> 24 << 24;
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

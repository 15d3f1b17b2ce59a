#include "formats/enrich.h"

#include <inttypes.h>

_Static_assert(INLINES_MAX_DEPTH <= PROFILE_MAX_INLINE_LEVEL, "every inlined function has a frame");

symbol_id profile__symbol_in(struct profile *profile, binary_id binary, struct object *object,
			     u64 offset)
{
	struct code_name found = object__name(object, offset);
	const char *file = profile__text(profile, profile->binaries.at[binary].name);
	OWNED(free) char *name = found.name ?: alloc__format("%s+0x%" PRIx64, file, found.address);

	return profile__symbol(profile, binary, profile__string(profile, name), found.offset,
			       !found.name);
}

static bool rename_nameless(struct profile *profile, struct object *object, const u32_vec *frames)
{
	bool renamed = false;

	vec__for_each(id, frames) {
		struct frame frame = profile->frames.at[*id];

		if (!profile->symbols.at[frame.symbol].nameless)
			continue;

		symbol_id symbol = profile__symbol_in(profile, frame.binary, object, frame.offset);
		if (!profile->symbols.at[symbol].nameless) {
			profile->frames.at[*id].symbol = symbol;
			renamed = true;
		}
	}
	return renamed;
}

static void add_inlines(struct profile *profile, struct object *object, const u32_vec *frames,
			struct debuginfod *servers)
{
	CLEANUP(vec__free) inline_query_vec queries = { 0 };
	u64 address;

	vec__for_each(id, frames) {
		if (image__address_of(object->image, profile->frames.at[*id].offset, &address))
			vec__push(&queries, { address, *id });
	}

	bool sound = object__find_inlines(object, servers, &queries);
	vec__for_each(query, &queries) {
		struct frame frame = profile->frames.at[query->tag];

		for (size_t i = 0; sound && i < query->names.len; i++) {
			symbol_id symbol = profile__symbol(
				profile, frame.binary, profile__string(profile, query->names.at[i]),
				SYMBOL_INLINED_START, false);
			frame_id inlined =
				profile__inlined_frame(profile, frame.binary, frame.offset, i + 1);

			if (inlined != FRAME_UNKNOWN)
				profile->frames.at[inlined].symbol = symbol;
		}
		string_vec__free(&query->names);
	}
}

static bool enrich_binary(struct profile *profile, binary_id id, struct object *mapped,
			  const u32_vec *frames, struct enrichment wanted)
{
	struct binary binary = profile->binaries.at[id];
	const char *build_id = profile__text(profile, binary.build_id);
	OWNED(object__put) struct object *fetched = NULL;
	bool renamed = false;

	if (wanted.servers && !binary.has_dwarf && *build_id)
		fetched = object__download(profile__text(profile, binary.path), build_id,
					   binary.shift, wanted.servers);
	if (fetched)
		renamed = rename_nameless(profile, fetched, frames);

	struct object *object = fetched ?: mapped;
	if (wanted.inlines && object && object__load(object))
		add_inlines(profile, object, frames, wanted.servers);
	return renamed;
}

bool profile__enrich(struct profile *profile, const object_vec *objects, struct enrichment wanted)
{
	size_t count = profile->binaries.len;
	OWNED(free) u32_vec *frames = alloc__zeroed(count, sizeof(*frames));
	bool renamed = false;

	vec__for_each(frame, &profile->frames) {
		if (!frame->inline_level && !frame->inner)
			vec__push(&frames[frame->binary], frame - profile->frames.at);
	}
	for (binary_id id = 0; id < count; id++) {
		if (frames[id].len)
			renamed |= enrich_binary(profile, id,
						 id < objects->len ? objects->at[id] : NULL,
						 &frames[id], wanted);
		vec__free(&frames[id]);
	}
	return renamed;
}

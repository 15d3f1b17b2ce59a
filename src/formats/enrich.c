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

static void set_line(struct profile *profile, frame_id frame, struct source_line line)
{
	if (line.file)
		profile__set_line(profile, frame, profile__string(profile, line.file), line.line);
}

static void add_answer(struct profile *profile, const struct inline_query *query)
{
	const struct frame outermost = profile->frames.at[query->tag];
	frame_id frame = query->tag;

	vec__for_each(call, &query->calls) {
		symbol_id symbol = profile__symbol(profile, outermost.binary,
						   profile__string(profile, call->name),
						   SYMBOL_INLINED_START, false);

		set_line(profile, frame, call->site);
		frame = profile__inlined_frame(profile, outermost.binary, outermost.offset,
					       call - query->calls.at + 1);
		profile->frames.at[frame].symbol = symbol;
	}
	set_line(profile, frame, query->line);
}

/* False if the file has changed meanwhile. */
static bool add_dwarf(struct profile *profile, struct object *object, const u32_vec *frames,
		      struct enrichment wanted)
{
	CLEANUP(inline_queries__free) inline_query_vec queries = { 0 };
	u64 address;

	vec__for_each(id, frames) {
		if (image__address_of(object->image, profile->frames.at[*id].offset, &address))
			vec__push(&queries, { address, *id });
	}
	if (!object__find_inlines(object, wanted.servers, wanted.lines, &queries))
		return false;
	vec__for_each(query, &queries)
		add_answer(profile, query);
	return true;
}

/* What knows more of a binary than the profile does; or NULL. */
static struct object *fetch(const struct profile *profile, binary_id id, struct enrichment wanted)
{
	const struct binary *binary = &profile->binaries.at[id];
	const char *path = profile__text(profile, binary->path);
	const char *build_id = profile__text(profile, binary->build_id);
	struct object *object = NULL;

	if (binary->has_dwarf)
		return NULL;
	/* One that could not be read has no build id, so the user's word is all there is. */
	if (wanted.finder && id >= wanted.first_binary && *path == '/' &&
	    (*build_id || binary->problem))
		object = object__stand_in(wanted.finder, path, build_id, binary->shift);
	if (!object && wanted.servers && *build_id)
		object = object__download(path, build_id, binary->shift, wanted.servers);
	return object;
}

static bool enrich_binary(struct profile *profile, binary_id id, struct object *mapped,
			  const u32_vec *frames, struct enrichment wanted)
{
	OWNED(object__put) struct object *fetched = fetch(profile, id, wanted);
	bool renamed = fetched && rename_nameless(profile, fetched, frames);

	if (renamed)
		profile->binaries.at[id].problem = STRING_EMPTY;

	struct object *object = fetched ?: mapped;
	if (!(wanted.inlines || wanted.lines) || !object || !object__load(object))
		return renamed;
	if (wanted.again)
		object__keep_dwarf(object);
	if (!add_dwarf(profile, object, frames, wanted))
		profile->binaries.at[id].problem = profile__string(
			profile,
			"it was overwritten before its inlined functions and lines were read");
	return renamed || wanted.lines;
}

bool profile__enrich(struct profile *profile, const object_vec *objects, struct enrichment wanted)
{
	size_t count = profile->binaries.len;
	OWNED(free) u32_vec *frames = alloc__zeroed(count, sizeof(*frames));
	bool renamed = false;

	vec__for_each(frame, &profile->frames) {
		if (!frame->inline_level && !frame->inner && !frame->file)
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

/*
 * Stacks as flame graphs and folded text read them: a command, then functions from the root, each
 * known by its name alone. They may come from several profiles.
 */
#pragma once

#include "profile/filter.h"

/* The page's script holds these numbers. */
enum flame_kind {
	FLAME_COMMAND,
	FLAME_USER,
	/* Wherever it was seen. */
	FLAME_INLINED,
	FLAME_KERNEL,
	FLAME_UNKNOWN,
};

/* The name of the root, which ends every path. */
#define FLAME_ALL 0

struct flame_name {
	/* A command, a kernel function and another function may be spelled alike. */
	KEY(string_id text; enum flame_kind family;)
	enum flame_kind kind;
	/* Empty if it is not known, or if several have such a function. */
	string_id binary;
};

struct flame_source {
	const struct profile *profile;
	event_id event;
	/* A row weighs its period, or else its samples, times `scale`. */
	bool by_samples;
	double scale;
};

/* One for each row that is shown. */
struct flame_path {
	/* Where its names are among the bytes. */
	u64 at : 40;
	u64 source : 24;
	u32 row;
	/* Only for telling the heavier of two. */
	float weight;
};

/* All zeroes is an empty one, but for `spell`, which may be set first. */
struct flame_paths {
	/* Gives the text to merge and to sort by, for the caller to free. */
	char *(*spell)(const char *name, bool kernel);
	struct strings texts;
	TABLE(struct flame_name) names;
	VEC(struct flame_source) sources;
	VEC(struct flame_path) all;
	/* Ids of names, as varints, so each path is a C string of a byte or two for a frame. */
	byte_vec bytes;
};

/* Adds the samples that the filter shows. The profile must outlive any use of their rows. */
void flame_paths__add(struct flame_paths *paths, struct flame_source source,
		      const struct filter *filter);
void flame_paths__free(struct flame_paths *paths);

static inline const char *flame_paths__text(const struct flame_paths *paths, u32 name)
{
	return strings__get(&paths->texts, paths->names.at[name].text);
}

static inline const u8 *flame_paths__names(const struct flame_paths *paths,
					   const struct flame_path *path)
{
	return paths->bytes.at + path->at;
}

static inline const struct row *flame_paths__row(const struct flame_paths *paths,
						 const struct flame_path *path)
{
	return &paths->sources.at[path->source].profile->rows.at[path->row];
}

/* For a loop over paths that are no longer in the order of their rows. */
static __always_inline void flame_paths__prefetch(const struct flame_paths *paths, size_t index)
{
	if (index + PREFETCH_DISTANCE >= paths->all.len)
		return;

	const struct flame_path *path = &paths->all.at[index + PREFETCH_DISTANCE];
	__builtin_prefetch(flame_paths__names(paths, path));
	__builtin_prefetch(flame_paths__names(paths, path) + 64);
	__builtin_prefetch(flame_paths__row(paths, path));
	__builtin_prefetch(&flame_paths__row(paths, path)->count.period);
}

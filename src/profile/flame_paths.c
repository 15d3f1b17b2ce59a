#include "profile/flame_paths.h"

#include "base/varint.h"
#include "profile/stack_batch.h"

#define RECENT_PATHS 16384

/* Rows that differ only in their thread, CPU or time mostly share their bytes. */
struct recent_path {
	stack_id stack;
	u32 command;
	size_t at;
};

struct speller {
	struct flame_paths *paths;
	const struct profile *profile;
	struct stack_scope scope;
	/* Names by frame, by symbol and by context; zero until they are known. */
	u32 *of_frame, *of_symbol, *of_context;
	struct recent_path *recent;
};

static u32 flame_paths__name(struct flame_paths *paths, const char *text, enum flame_kind kind,
			     const char *binary)
{
	OWNED(free) char *spelled = paths->spell ? paths->spell(text, kind == FLAME_KERNEL) : NULL;
	struct flame_name new = { .text = strings__intern(&paths->texts, spelled ?: text),
				  .family = kind == FLAME_COMMAND || kind == FLAME_KERNEL
						    ? kind
						    : FLAME_USER,
				  .kind = kind,
				  .binary = strings__intern(&paths->texts, binary) };
	struct flame_name *name = table__entry(&paths->names, new);

	if (name->kind != kind)
		name->kind = name->family;
	if (name->binary != new.binary)
		name->binary = STRING_EMPTY;
	return name - paths->names.at;
}

static u32 speller__function(struct speller *speller, symbol_id id)
{
	const struct profile *profile = speller->profile;
	binary_id binary = profile->symbols.at[id].binary;
	enum flame_kind kind = id <= SYMBOL_INCOMPLETE		  ? FLAME_UNKNOWN
			       : profile__in_kernel(profile, id)  ? FLAME_KERNEL
			       : profile__is_inlined(profile, id) ? FLAME_INLINED
								  : FLAME_USER;

	if (!speller->of_symbol[id])
		speller->of_symbol[id] = flame_paths__name(
			speller->paths, profile__symbol_name(profile, id), kind,
			binary ? profile__text(profile, profile->binaries.at[binary].name) : "");
	return speller->of_symbol[id];
}

static u32 speller__command(struct speller *speller, context_id id)
{
	const char *comm = profile__text(speller->profile, speller->profile->contexts.at[id].comm);

	if (!speller->of_context[id])
		speller->of_context[id] = flame_paths__name(
			speller->paths, *comm ? comm : UNKNOWN_NAME, FLAME_COMMAND, "");
	return speller->of_context[id];
}

/* Returns where the names of the row are. */
static size_t speller__path(struct speller *speller, const struct row *row)
{
	const struct profile *profile = speller->profile;
	byte_vec *bytes = &speller->paths->bytes;
	u32 command = speller__command(speller, row->context);
	struct recent_path *recent = &speller->recent[(row->stack + command) % RECENT_PATHS];
	frame_id frames[PROFILE_MAX_FRAMES];

	if (recent->stack == row->stack && recent->command == command)
		return recent->at;
	*recent = (struct recent_path){ row->stack, command, bytes->len };

	size_t depth =
		row->stack ? profile__unwind(profile, row->stack, speller->scope, frames) : 0;
	vec__reserve(bytes, (depth + 2) * VARINT_MAX_SIZE);

	u8 *end = varint__put(bytes->at + bytes->len, command);
	while (depth--) {
		u32 *name = &speller->of_frame[frames[depth]];

		if (!*name)
			*name = speller__function(speller,
						  profile->frames.at[frames[depth]].symbol);
		end = varint__put(end, *name);
	}
	bytes->len = varint__put(end, FLAME_ALL) - bytes->at;
	return recent->at;
}

static void speller__free(struct speller *speller)
{
	free(speller->of_frame);
	free(speller->of_symbol);
	free(speller->of_context);
	free(speller->recent);
}

void flame_paths__add(struct flame_paths *paths, struct flame_source source,
		      const struct filter *filter)
{
	const struct profile *profile = source.profile;
	struct filter of_samples = *filter;
	CLEANUP(sieve__free) struct sieve sieve;
	CLEANUP(speller__free)
	struct speller speller = {
		paths,
		profile,
		filter->scope,
		.of_frame = alloc__zeroed(profile->frames.len, sizeof(u32)),
		.of_symbol = alloc__zeroed(profile->symbols.len, sizeof(u32)),
		.of_context = alloc__zeroed(profile->contexts.len, sizeof(u32)),
		.recent = alloc__zeroed(RECENT_PATHS, sizeof(struct recent_path)),
	};
	string_id parent;

	if (!paths->sources.len) {
		strings__init(&paths->texts);
		table__intern(&paths->names, { .text = strings__intern(&paths->texts, "all"),
					       .family = FLAME_UNKNOWN });
	}
	of_samples.no_branches = true;
	sieve__init(&sieve, &of_samples, profile);
	for (size_t id = 0; id < profile->rows.len; id++) {
		const struct row *row = &profile->rows.at[id];
		u64 amount = source.by_samples ? row->count.samples : row->count.period;

		profile__warm_rows(profile, source.event, id);
		if (row->event == source.event &&
		    sieve__judge(&sieve, row, &parent) == VERDICT_SHOWN)
			vec__push(&paths->all, { speller__path(&speller, row), paths->sources.len,
						 id, amount * source.scale });
	}
	vec__push(&paths->sources, source);
}

void flame_paths__free(struct flame_paths *paths)
{
	strings__free(&paths->texts);
	table__free(&paths->names);
	vec__free(&paths->sources);
	vec__free(&paths->all);
	vec__free(&paths->bytes);
}

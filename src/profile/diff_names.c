/*
 * Rows of a diff pair by name. Some names differ for one thing, and some are alike for two. They
 * are mended in the profiles themselves, so that every sort key and filter follows.
 */
#include "profile/diff_runs.h"

/* The kernel keeps this much of an executable's name as the command. */
#define COMM_LENGTH 15
/* Two builds are laid out alike if so much of their nameless cost is at addresses that both have.
 */
#define SAME_LAYOUT_PERCENT 90
/* Ends the name of the row for all functions of a binary that cannot be paired. */
#define SOME_ADDRESS "+0x?"

static bool is_executable(const struct profile *profile, binary_id id)
{
	const struct binary *binary = &profile->binaries.at[id];
	const char *name = profile__text(profile, binary->name), *suffix = strstr(name, ".so");

	return !binary->kernel && *profile__text(profile, binary->path) != '[' &&
	       !(suffix && (!suffix[3] || suffix[3] == '.'));
}

/*
 * The name of the executable that most samples fell in or under, or NULL. Only a command has a main
 * executable for sure: in a timed run, it must outweigh all others together.
 */
static const char *main_executable(const struct profile *profile)
{
	OWNED(free) bool *executable = alloc__zeroed(profile->binaries.len, sizeof(bool));
	OWNED(free) u64 *samples = alloc__zeroed(profile->binaries.len, sizeof(u64));
	binary_id best = BINARY_UNKNOWN;
	u64 all = 0;

	for (binary_id id = BINARY_UNKNOWN; id < profile->binaries.len; id++)
		executable[id] = is_executable(profile, id);
	vec__for_each(row, &profile->rows) {
		for (stack_id at = row->stack; at != STACK_NONE;
		     at = profile->stacks.at[at].parent) {
			binary_id id = profile->frames.at[profile->stacks.at[at].frame].binary;

			if (!executable[id])
				continue;
			all += row->count.samples;
			samples[id] += row->count.samples;
			best = samples[id] > samples[best] ? id : best;
			break;
		}
	}
	if (best == BINARY_UNKNOWN || (!profile->whole_run && samples[best] <= all / 2))
		return NULL;
	return profile__text(profile, profile->binaries.at[best].name);
}

static bool has_binary(const struct profile *profile, const char *name)
{
	vec__for_each(frame, &profile->frames) {
		if (!strcmp(profile__text(profile, profile->binaries.at[frame->binary].name), name))
			return true;
	}
	return false;
}

static void rename_tasks(struct profile *profile, const char *from, const char *to)
{
	string_id old = strings__intern_n(&profile->strings, from, COMM_LENGTH);
	string_id new = strings__intern_n(&profile->strings, to, COMM_LENGTH);

	vec__for_each(process, &profile->processes)
		process->name = process->name == old ? new : process->name;
	vec__for_each(thread, &profile->threads)
		thread->name = thread->name == old ? new : thread->name;
	vec__for_each(context, &profile->contexts)
		context->comm = context->comm == old ? new : context->comm;
	index__rebuild(&profile->contexts.index, profile->contexts.at, profile->contexts.len,
		       sizeof(struct context), sizeof(profile->contexts.at->key));
}

static void rename_binary(struct profile *profile, const char *from, const char *to)
{
	string_id old = profile__string(profile, from), new = profile__string(profile, to);

	vec__for_each(binary, &profile->binaries)
		binary->name = binary->name == old ? new : binary->name;
}

/* A filter that lists either name means both. */
static void follow(string_vec *list, const char *from, const char *to, size_t length)
{
	OWNED(free) char *old = alloc__prefix(from, length);

	for (size_t i = list->len; i--;) {
		if (!strcmp(list->at[i], old))
			vec__push(list, alloc__prefix(to, length));
	}
}

static void pair_executables(run_vec *runs, struct filter *filter)
{
	const struct run *leader = runs__leader(runs);
	const char *first = main_executable(leader->profile);

	vec__for_each(run, runs) {
		const char *own = first && run != leader ? main_executable(run->profile) : NULL;

		/* Where one run has both, they are two programs. */
		if (!own || has_binary(run->profile, first) || has_binary(leader->profile, own))
			continue;
		run->executable = own;
		run->executable_alias = first;
		rename_binary(run->profile, own, first);
		rename_tasks(run->profile, own, first);
		follow(&filter->dsos, own, first, SIZE_MAX);
		follow(&filter->comms, own, first, COMM_LENGTH);
	}
}

struct layout {
	KEY(string_id binary;)
	/* Of the first run that has one. */
	string_id build_id;
	bool rebuilt;
	/* The last profile that has names for it, and whether one could not read any. */
	const struct profile *named_in;
	bool unread;
	u64 samples, paired_samples;
};

struct place {
	KEY(string_id binary; string_id address;)
	/* In the first build, and in the others. */
	u64 samples[2];
};

/*
 * A nameless function is known only by its address, which in another build may be another's. This
 * finds the binaries of which that is to be feared.
 */
struct layouts {
	struct strings names;
	TABLE(struct layout) binaries;
	TABLE(struct place) places;
};

static string_id layouts__name(struct layouts *layouts, const struct profile *profile, string_id id)
{
	return strings__intern(&layouts->names, profile__text(profile, id));
}

static struct layout *layouts__of(struct layouts *layouts, const struct profile *profile,
				  string_id binary)
{
	return table__entry(&layouts->binaries,
			    { .binary = layouts__name(layouts, profile, binary) });
}

/* The +0xSTART of a nameless function, or NULL. */
static const char *address_of(const struct profile *profile, const struct symbol *symbol)
{
	return symbol->nameless ? strrchr(profile__text(profile, symbol->name), '+') : NULL;
}

static void layouts__add(struct layouts *layouts, const struct profile *profile)
{
	OWNED(free) u64 *samples = alloc__zeroed(profile->symbols.len, sizeof(u64));

	vec__for_each(row, &profile->rows)
		samples[profile->frames.at[profile->stacks.at[row->stack].frame].symbol] +=
			row->count.samples;
	vec__for_each(symbol, &profile->symbols) {
		const struct binary *binary = &profile->binaries.at[symbol->binary];
		const char *address = address_of(profile, symbol);
		struct layout *layout = layouts__of(layouts, profile, binary->name);

		if (!symbol->nameless)
			layout->named_in = profile;
		if (!address)
			continue;

		string_id build_id = layouts__name(layouts, profile, binary->build_id);
		struct place *place = table__entry(
			&layouts->places, { .binary = layout->binary,
					    .address = strings__intern(&layouts->names, address) });

		layout->build_id = layout->build_id ?: build_id;

		bool other = build_id && build_id != layout->build_id;
		layout->rebuilt |= other;
		place->samples[other] += samples[symbol - profile->symbols.at];
	}
	vec__for_each(symbol, &profile->symbols) {
		const struct binary *binary = &profile->binaries.at[symbol->binary];
		struct layout *layout = layouts__of(layouts, profile, binary->name);

		layout->unread |= binary->problem && layout->named_in != profile;
	}
}

static void layouts__init(struct layouts *layouts, const run_vec *runs)
{
	*layouts = (struct layouts){ 0 };
	strings__init(&layouts->names);
	vec__for_each(run, runs) {
		if (!run->folded)
			layouts__add(layouts, run->profile);
	}
	vec__for_each(place, &layouts->places) {
		struct layout *layout =
			table__entry(&layouts->binaries, { .binary = place->binary });
		u64 samples = place->samples[0] + place->samples[1];

		layout->samples += samples;
		layout->paired_samples += place->samples[0] && place->samples[1] ? samples : 0;
	}
}

static void layouts__free(struct layouts *layouts)
{
	strings__free(&layouts->names);
	table__free(&layouts->binaries);
	table__free(&layouts->places);
}

/* What to call a function, in a binary that may have been renamed, rebuilt or both. */
static string_id layouts__symbol_name(struct layouts *layouts, struct profile *profile,
				      const struct symbol *symbol)
{
	const char *address = address_of(profile, symbol);
	string_id binary = profile->binaries.at[symbol->binary].name;
	const struct layout *layout = layouts__of(layouts, profile, binary);
	bool moved = layout->rebuilt &&
		     percent(layout->paired_samples, layout->samples) < SAME_LAYOUT_PERCENT;

	/* Names on one side and addresses on the other leave only the whole binary to compare. */
	if ((layout->named_in && layout->unread) || (address && moved))
		address = SOME_ADDRESS;
	if (!address || symbol->binary == BINARY_UNKNOWN)
		return symbol->name;

	OWNED(free) char *name = alloc__format("%s%s", profile__text(profile, binary), address);
	return profile__string(profile, name);
}

struct namesake {
	KEY(string_id binary; string_id name;)
	symbol_id symbol;
};

/* With `merge`, leaves one symbol for each name in a binary. */
static void rename_symbols(struct profile *profile, struct layouts *layouts, bool merge)
{
	CLEANUP(table__free) TABLE(struct namesake) firsts = { 0 };
	size_t count = profile->symbols.len;
	OWNED(free) symbol_id *merged = alloc__zeroed(count, sizeof(*merged));

	for (symbol_id id = SYMBOL_UNKNOWN; id < count; id++) {
		struct symbol symbol = profile->symbols.at[id];
		string_id name = layouts__symbol_name(layouts, profile, &symbol);
		symbol_id renamed = name == symbol.name ? id
							: profile__symbol(profile, symbol.binary,
									  name, symbol.start, true);
		struct namesake own = { .binary = profile->binaries.at[symbol.binary].name,
					.name = name,
					.symbol = renamed };

		merged[id] = merge ? table__entry(&firsts, own)->symbol : renamed;
	}
	vec__for_each(frame, &profile->frames)
		frame->symbol = merged[frame->symbol];
}

/* Whether the text has a name that the recording knows only as that of an inlined function. */
static bool names_inlined(const struct profile *text, const struct profile *recording)
{
	OWNED(free) bool *real = alloc__zeroed(recording->strings.texts.len, sizeof(bool));

	for (symbol_id id = SYMBOL_UNKNOWN; id < recording->symbols.len; id++)
		real[recording->symbols.at[id].name] |= !profile__is_inlined(recording, id);
	vec__for_each(symbol, &recording->symbols) {
		if (!real[symbol->name] &&
		    strings__has(&text->strings, profile__text(recording, symbol->name)))
			return true;
	}
	return false;
}

/* Folded text does not say which of its frames are inlined, so recordings must do as it does. */
static void follow_folded_text(run_vec *runs)
{
	const struct run *text = runs__odd_folded(runs);
	bool inlined = false;

	if (!text)
		return;
	vec__for_each(run, runs)
		inlined |= !run->folded && names_inlined(text->profile, run->profile);
	vec__for_each(run, runs)
		run->inlines = inlined ? INLINES_AS_SYMBOLS : INLINES_HIDDEN;
}

void runs__align_names(run_vec *runs, struct view *view)
{
	/* A stack with two functions of one name must count once. But a line needs its own start.
	 */
	bool merge = !(view__traits(view) & KEY_NEEDS_LINES);
	CLEANUP(layouts__free) struct layouts layouts;

	if (!view->filter.scope.no_inlines)
		follow_folded_text(runs);
	pair_executables(runs, &view->filter);
	layouts__init(&layouts, runs);
	vec__for_each(run, runs) {
		if (!run->folded)
			rename_symbols(run->profile, &layouts, merge);
	}
}

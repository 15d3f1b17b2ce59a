#include "profile/annotation.h"

void leaves__init(struct leaves *leaves, struct selection selection)
{
	const struct profile *profile = selection.profile;
	struct filter filter = selection.view->filter;
	CLEANUP(sieve__free) struct sieve sieve;
	string_id parent;

	*leaves = (struct leaves){ profile, selection.event,
				   alloc__zeroed(profile->frames.len, sizeof(*leaves->counts)) };
	leaves->no_inlines = filter.scope.no_inlines;
	filter.no_branches = true;
	sieve__init(&sieve, &filter, profile);
	vec__for_each(row, &profile->rows) {
		if (row->event != selection.event || profile__is_branch(profile, row))
			continue;

		enum verdict verdict = sieve__judge(&sieve, row, &parent);
		if (verdict == VERDICT_SHOWN)
			count__add(&leaves->counts[profile->stacks.at[row->stack].frame],
				   row->count);
		if (verdict == VERDICT_SHOWN ||
		    (verdict == VERDICT_HIDDEN && !selection.view->relative))
			count__add(&leaves->whole, row->count);
		leaves->filtered |= verdict != VERDICT_SHOWN;
	}
}

void leaves__free(struct leaves *leaves)
{
	free(leaves->counts);
}

static const char *keep(struct listing *listing, const char *text)
{
	return listing__text(listing, strings__intern(&listing->strings, text));
}

struct annotation *annotation__new(struct subject subject, struct listing *listing)
{
	subject.name = keep(listing, subject.name);
	subject.path = keep(listing, subject.path);
	subject.build_id = keep(listing, subject.build_id);
	return NEW(struct annotation, .subject = subject, .listing = listing, .event = "",
		   .counts = alloc__zeroed(listing->instructions.len, sizeof(struct count)));
}

void annotation__free(struct annotation *annotation)
{
	if (!annotation)
		return;
	table__free(&annotation->lines);
	free(annotation->counts);
	listing__free(annotation->listing);
	free(annotation);
}

static bool is_same_build(const struct subject *subject, const struct profile *profile,
			  binary_id id)
{
	const struct binary *binary = &profile->binaries.at[id];

	return !strcmp(profile__text(profile, binary->build_id), subject->build_id) &&
	       (*subject->build_id || binary->stamp == subject->stamp);
}

static void annotation__add_frame(struct annotation *annotation, const struct profile *profile,
				  const struct frame *frame, struct count count)
{
	const struct subject *subject = &annotation->subject;
	const struct listing *listing = annotation->listing;
	const struct symbol *symbol = &profile->symbols.at[frame->symbol];
	bool own = symbol->start == subject->start;

	/* Code with neither symbols nor unwind entries is a function at each address. */
	if ((!own && !symbol->nameless) ||
	    strcmp(profile__text(profile, symbol->path), subject->path))
		return;

	u32 index = listing__find(listing, frame->offset - subject->start + listing->start);
	if (index != LISTING_NOWHERE && is_same_build(subject, profile, frame->binary)) {
		count__add(&annotation->counts[index], count);
		count__add(&annotation->total, count);
	} else if (own && !strcmp(profile__text(profile, symbol->name), subject->name)) {
		annotation->strays += count.samples;
	}
}

static void annotation__add_to_lines(struct annotation *annotation, u32 index)
{
	const struct listing *listing = annotation->listing;
	origin_id innermost = listing->instructions.at[index].origin;

	for (origin_id id = innermost; id; id = listing->origins.at[id].caller) {
		const struct origin *origin = &listing->origins.at[id];

		if (origin->file == LISTING_NOWHERE)
			continue;

		struct line_cost *cost = table__entry(
			&annotation->lines,
			{ .file = origin->file, .line = origin->line, .first = index });
		if (id == innermost)
			count__add(&cost->self, annotation->counts[index]);
		/* A function that is inlined in itself has a line several times over. */
		if (cost->last != index + 1)
			count__add(&cost->total, annotation->counts[index]);
		cost->last = index + 1;
	}
}

void annotation__count(struct annotation *annotation, const struct leaves *leaves)
{
	const struct profile *profile = leaves->profile;
	struct listing *listing = annotation->listing;

	memset(annotation->counts, 0, listing->instructions.len * sizeof(*annotation->counts));
	table__free(&annotation->lines);
	annotation->total = (struct count){ 0 };
	annotation->strays = 0;
	annotation->whole = leaves->whole;
	if (leaves->event < profile->events.len)
		annotation->event = keep(listing, profile__event_name(profile, leaves->event));

	for (size_t id = 0; id < profile->frames.len; id++) {
		if (leaves->counts[id].samples)
			annotation__add_frame(annotation, profile, &profile->frames.at[id],
					      leaves->counts[id]);
	}
	for (u32 index = 0; index < listing->instructions.len; index++)
		annotation__add_to_lines(annotation, index);
}

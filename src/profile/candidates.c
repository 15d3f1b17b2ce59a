#include "profile/candidates.h"

#include <inttypes.h>
#include <stdio.h>

#include "elf/demangle.h"
#include "elf/short_name.h"
#include "symbols/debug_info.h"

#define MAX_LISTED 10

struct candidate {
	KEY(symbol_id symbol;)
	struct count count;
};

typedef TABLE(struct candidate) candidate_table;

/* Whether the samples of a frame speak for its function. */
typedef bool frame_test(const struct profile *profile, const struct frame *frame, const char *name);

static const struct binary *binary_of(const struct profile *profile, symbol_id symbol)
{
	return &profile->binaries.at[profile->symbols.at[symbol].binary];
}

/* As objdump shows it. */
static u64 address_of(const struct profile *profile, symbol_id symbol)
{
	u64 shift = binary_of(profile, symbol)->shift;

	return profile->symbols.at[symbol].start + (shift == OBJECT_NO_SHIFT ? 0 : shift);
}

static bool is_any(const struct profile *profile __unused_arg, const struct frame *frame,
		   const char *name __unused_arg)
{
	return frame->symbol != SYMBOL_UNKNOWN;
}

static bool is_named(const struct profile *profile, const struct frame *frame, const char *name)
{
	return !strcmp(profile__symbol_name(profile, frame->symbol), name);
}

static bool is_called(const struct profile *profile, const struct frame *frame, const char *name)
{
	const char *whole = profile__symbol_name(profile, frame->symbol);

	return !strcmp(whole, name) || short_name__stands_for(name, whole);
}

static bool is_placed(const struct profile *profile, const struct frame *frame, const char *name)
{
	const struct binary *binary = binary_of(profile, frame->symbol);
	const char *plus = strrchr(name, '+');
	char *end;

	if (!plus || strtoull(plus + 1, &end, 16) != address_of(profile, frame->symbol) || *end)
		return false;

	OWNED(free) char *file = alloc__prefix(name, plus - name);
	return !strcmp(file, profile__text(profile, binary->name)) ||
	       !strcmp(file, profile__text(profile, binary->path));
}

static bool has_inlined(const struct profile *profile, const struct frame *frame, const char *name)
{
	while (frame->inner) {
		frame = &profile->frames.at[frame->inner];
		if (is_called(profile, frame, name))
			return true;
	}
	return false;
}

static bool is_alike(const struct profile *profile, const struct frame *frame, const char *name)
{
	return strcasestr(profile__symbol_name(profile, frame->symbol), name);
}

static int compare_candidates(const void *left, const void *right, void *context __unused_arg)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(b->count.period, a->count.period) ?: COMPARE(a->symbol, b->symbol);
}

static void add(candidate_table *found, symbol_id symbol, struct count count)
{
	vec__reserve(found, 1);
	count__add(&table__entry(found, { .symbol = symbol })->count, count);
}

/* Unless there are some already. They end up hottest first, and so without their index. */
static void gather(candidate_table *found, const struct leaves *leaves, frame_test *test,
		   const char *name)
{
	const struct profile *profile = leaves->profile;

	if (found->len)
		return;
	for (size_t id = 0; id < profile->frames.len; id++) {
		const struct frame *frame = &profile->frames.at[id];

		if (leaves->counts[id].samples && test(profile, frame, name))
			add(found, frame->symbol, leaves->counts[id]);
	}
	vec__sort(found, compare_candidates, NULL);
}

/* The shortest thing to type that tells one from the others. */
static char *spell(const struct profile *profile, const candidate_table *found, symbol_id symbol)
{
	const struct binary *binary = binary_of(profile, symbol);
	bool same_name = false, same_file_name = false;

	vec__for_each(other, found) {
		const struct binary *others = binary_of(profile, other->symbol);

		same_name |= other->symbol != symbol && profile->symbols.at[other->symbol].name ==
								profile->symbols.at[symbol].name;
		same_file_name |= others->name == binary->name && others->path != binary->path;
	}
	if (!same_name)
		return alloc__string(profile__symbol_name(profile, symbol));
	return alloc__format("%s+0x%" PRIx64,
			     profile__text(profile, same_file_name ? binary->path : binary->name),
			     address_of(profile, symbol));
}

static char *list(const struct profile *profile, const candidate_table *found)
{
	char *text = NULL;
	size_t size;
	FILE *out = alloc__check(open_memstream(&text, &size));

	for (size_t i = 0; i < MIN(found->len, MAX_LISTED); i++) {
		OWNED(free) char *spelling = spell(profile, found, found->at[i].symbol);

		fprintf(out, "%s%s (%" PRIu64 "%s)", i ? ", " : "", spelling,
			found->at[i].count.samples,
			i				  ? ""
			: found->at[i].count.samples == 1 ? " sample"
							  : " samples");
	}
	if (found->len > MAX_LISTED)
		fprintf(out, " and %zu more", found->len - MAX_LISTED);
	fclose(out);
	return text;
}

static struct error *no_samples(const struct leaves *leaves, const char *name)
{
	const struct profile *profile = leaves->profile;
	const char *event = profile__event_name(profile, leaves->event);
	const char *filters = leaves->filtered ? " that pass the filters" : "";
	CLEANUP(table__free) candidate_table found = { 0 };

	if (name)
		gather(&found, leaves, is_alike, name);
	gather(&found, leaves, is_any, NULL);
	if (!found.len)
		return error__new("no function has samples of %s%s; %s", event, filters,
				  leaves->filtered ? "names must match exactly"
						   : "record for longer");

	OWNED(free) char *others = list(profile, &found);
	return error__new("no samples of %s%s fell in '%s'; try %s", event, filters, name, others);
}

/* A program's memcpy goes before the kernel's, which a filter on the binary picks. */
static void prefer_programs(candidate_table *found, const struct profile *profile)
{
	bool any = false;

	vec__for_each(candidate, found)
		any |= !profile__in_kernel(profile, candidate->symbol);
	vec__retain(candidate, found, !any || !profile__in_kernel(profile, candidate->symbol));
}

struct error *candidates__pick(const struct leaves *leaves, const char *name, symbol_id *symbol)
{
	CLEANUP(table__free) candidate_table found = { 0 };
	bool inlined = false;

	if (name) {
		OWNED(free) char *demangled = demangle(name);

		gather(&found, leaves, is_named, name);
		gather(&found, leaves, is_named, demangled);
		gather(&found, leaves, is_placed, name);
		gather(&found, leaves, is_called, name);
		inlined = !found.len;
		gather(&found, leaves, has_inlined, name);
		prefer_programs(&found, leaves->profile);
	} else {
		gather(&found, leaves, is_any, NULL);
	}
	if (!found.len)
		return no_samples(leaves, name);
	if (name && found.len > 1) {
		OWNED(free) char *all = list(leaves->profile, &found);

		return error__new("'%s' is ambiguous: %s %zu functions; name one of %s", name,
				  inlined ? "it is inlined in" : "it is the name of", found.len,
				  all);
	}
	*symbol = found.at[0].symbol;
	return NULL;
}

symbol_id candidates__host(const struct leaves *leaves, symbol_id symbol)
{
	const struct profile *profile = leaves->profile;
	CLEANUP(table__free) candidate_table found = { 0 };

	if (!profile__is_inlined(profile, symbol))
		return symbol;
	/* Callers count too, with nothing: it may have no samples of its own. */
	vec__for_each(frame, &profile->frames) {
		frame_id inner = frame->inline_level ? FRAME_UNKNOWN : frame->inner;

		while (inner && profile->frames.at[inner].symbol != symbol)
			inner = profile->frames.at[inner].inner;
		if (inner)
			add(&found, frame->symbol, leaves->counts[frame - profile->frames.at]);
	}
	vec__sort(&found, compare_candidates, NULL);
	return found.len ? found.at[0].symbol : SYMBOL_UNKNOWN;
}

void candidates__rank(const struct leaves *leaves, u32_vec *symbols)
{
	CLEANUP(table__free) candidate_table found = { 0 };

	gather(&found, leaves, is_any, NULL);
	vec__for_each(candidate, &found)
		vec__push(symbols, candidate->symbol);
}

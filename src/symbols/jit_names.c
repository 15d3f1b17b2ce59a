#include "symbols/jit_names.h"

#include <search.h>

/* Samples are named within a drain or two, so little of the past is ever asked for. */
#define MAX_PAST (16 * KIB)
/* A node of the tree, and what malloc adds to it and to the name. */
#define OVERHEAD 48

struct jit_name {
	u64 start, end, since, until;
	/* In the order of arrival. */
	u64 number;
	bool has_past;
	char text[];
};

/* Those in the tree are apart, so one that overlaps any is equal to it. */
static int compare_ranges(const void *left, const void *right)
{
	const struct jit_name *a = left, *b = right;

	return (a->start >= b->end) - (a->end <= b->start);
}

static struct jit_name *jit_names__overlap(const struct jit_names *names, u64 start, u64 end)
{
	struct jit_name **node =
		tfind(&(struct jit_name){ start, end }, &names->present, compare_ranges);

	return node ? *node : NULL;
}

static size_t cost_of(const char *text)
{
	return sizeof(struct jit_name) + strlen(text) + OVERHEAD;
}

static struct jit_name *jit_name__part(const struct jit_name *like, const char *text, u64 start,
				       u64 end)
{
	size_t size = strlen(text) + 1;
	struct jit_name *name = alloc__zeroed(1, sizeof(*name) + size);

	*name = *like;
	name->start = start;
	name->end = end;
	memcpy(name->text, text, size);
	return name;
}

static void jit_names__insert(struct jit_names *names, struct jit_name *name)
{
	alloc__check(tsearch(name, &names->present, compare_ranges));
	names->bytes += cost_of(name->text);
}

static void jit_names__remove(struct jit_names *names, struct jit_name *name)
{
	tdelete(name, &names->present, compare_ranges);
	names->bytes -= cost_of(name->text);
}

static void jit_names__forget_past(struct jit_names *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		free(names->past.at[i]);
	if (count)
		vec__remove(&names->past, 0, count);
}

void jit_names__free(struct jit_names *names)
{
	tdestroy(names->present, free);
	jit_names__forget_past(names, names->past.len);
	vec__free(&names->past);
}

typedef VEC(struct jit_name *) name_vec;

static void collect(const void *node, VISIT visit, void *all)
{
	if (visit == postorder || visit == leaf)
		vec__push((name_vec *)all, *(struct jit_name *const *)node);
}

static int compare_numbers(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE((*(struct jit_name *const *)left)->number,
		       (*(struct jit_name *const *)right)->number);
}

static void jit_names__shrink(struct jit_names *names)
{
	CLEANUP(vec__free) name_vec all = { 0 };

	twalk_r(names->present, collect, &all);
	vec__sort(&all, compare_numbers, NULL);
	for (size_t i = 0; i < all.len && names->bytes > JIT_NAMES_MAX_BYTES / 2; i++) {
		jit_names__remove(names, all.at[i]);
		free(all.at[i]);
	}
}

/* Takes from `old` the addresses of `new`. */
static void jit_names__replace(struct jit_names *names, struct jit_name *old, struct jit_name *new)
{
	jit_names__remove(names, old);
	if (old->start < new->start)
		jit_names__insert(names, jit_name__part(old, old->text, old->start, new->start));
	if (old->end > new->end)
		jit_names__insert(names, jit_name__part(old, old->text, new->end, old->end));
	new->has_past |= old->has_past || old->since < new->since;
	if (old->since == new->since) {
		free(old);
		return;
	}
	old->start = MAX(old->start, new->start);
	old->end = MIN(old->end, new->end);
	old->until = new->since;
	if (names->past.len == MAX_PAST)
		jit_names__forget_past(names, MAX_PAST / 2);
	vec__push(&names->past, old);
}

bool jit_names__add(struct jit_names *names, u64 start, u64 end, const char *text, u64 time)
{
	struct jit_name *old = jit_names__overlap(names, start, end);

	if (old && old->start <= start && end <= old->end && !strcmp(old->text, text))
		return false;

	struct jit_name *new = jit_name__part(
		&(struct jit_name){ .since = time, .number = names->count++ }, text, start, end);
	for (; old; old = jit_names__overlap(names, start, end))
		jit_names__replace(names, old, new);

	bool replaces = new->has_past;
	jit_names__insert(names, new);
	if (names->bytes > JIT_NAMES_MAX_BYTES)
		jit_names__shrink(names);
	return replaces;
}

static const struct jit_name *jit_names__at(const struct jit_names *names, u64 address, u64 time)
{
	const struct jit_name *name = jit_names__overlap(names, address, address + 1);

	if (!name || name->since <= time || !name->has_past)
		return name;
	for (size_t i = vec__partition_point(old, &names->past, (*old)->until <= time);
	     i < names->past.len; i++) {
		if (names->past.at[i]->start <= address && address < names->past.at[i]->end)
			return names->past.at[i];
	}
	return name;
}

const char *jit_names__find(const struct jit_names *names, u64 address, u64 time)
{
	const struct jit_name *name = jit_names__at(names, address, time);

	return name ? name->text : NULL;
}

const char *jit_names__find_before(const struct jit_names *names, u64 address, u64 time)
{
	const struct jit_name *name = jit_names__at(names, address, time);

	return name && name->since <= time ? name->text : NULL;
}

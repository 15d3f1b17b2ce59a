#include <strings.h>

#include "profile/sort_key.h"

static struct error *unknown_key(const char *word)
{
	OWNED(free) char *names = alloc__string(sort_keys[0].name);

	for (const struct sort_key *key = sort_keys + 1; key->name; key++) {
		OWNED(free) char *before = names;

		names = alloc__format("%s, %s", before, key->name);
	}
	return error__usage("unknown sort key '%s'; the keys are %s", word, names);
}

const struct sort_key *sort_key__find(const char *word)
{
	for (const struct sort_key *key = sort_keys; key->name; key++) {
		if (!strcasecmp(word, key->name) || (key->alias && !strcasecmp(word, key->alias)))
			return key;
	}
	return NULL;
}

size_t sort_order__level(const struct sort_order *order, const struct sort_key *key)
{
	size_t level = 0;

	while (level < order->len && order->levels[level].key != key)
		level++;
	return level;
}

static struct error *sort_order__add_one(struct sort_order *order, const char *word)
{
	const struct sort_key *key = sort_key__find(word);
	bool by_samples = !strcasecmp(word, "sample");

	/* perf lets a measure stand among the keys, to say what comes before it in the order of
	 * rows. */
	if (by_samples || !strcasecmp(word, "overhead") || !strcasecmp(word, "period")) {
		order->leading = order->len;
		order->by_samples = by_samples;
		return NULL;
	}
	if (!key)
		return unknown_key(word);
	if (sort_order__level(order, key) < order->len)
		return NULL;
	order->levels[order->len].key = key;
	order->levels[order->len++].spelling = strcasecmp(word, key->name) ? key->alias : key->name;
	return NULL;
}

struct error *sort_order__add(struct sort_order *order, const char *list)
{
	OWNED(free) char *words = alloc__string(list);
	char *rest;

	for (char *word = strtok_r(words, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest))
		TRY(sort_order__add_one(order, word));
	return order->len ? NULL : unknown_key(list);
}

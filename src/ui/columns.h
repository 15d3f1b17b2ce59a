/* The columns of a histogram and the text of their cells, for every way of drawing one. */
#pragma once

#include "profile/hist.h"

struct column_choice {
	bool samples, period, modes;
	/* Names of measures and keys, to come first; after a +, to come after the usual measures.
	 * Or NULL. */
	const char *fields;
};

struct cell {
	/* What goes before the text; may be empty. */
	const char *mark;
	const char *text;
	/* Of a share, for its colour; otherwise zero. */
	double percent;
	struct key_buffer buffer;
};

struct column {
	const char *header;
	/* A measure is a number. The other columns are the sort keys. */
	bool measure;
	void (*fill)(const struct column *column, const struct hist *hist, entry_id id,
		     struct cell *cell);
	/* The level of a key, or the mode of a share. */
	u32 index;
};

typedef VEC(struct column) column_vec;

/* Whether a word of `fields` names a measure. */
bool columns__is_measure(const char *word);
/* Appends the columns. Every key is among them; in a hierarchy the keys come last, in order. */
void columns__choose(column_vec *columns, const struct hist *hist, struct column_choice choice);
void column__fill(const struct column *column, const struct hist *hist, entry_id id,
		  struct cell *cell);

enum heat {
	HEAT_COLD,
	HEAT_WARM,
	HEAT_HOT,
};

static inline enum heat heat_of(double percent)
{
	return percent >= 5 ? HEAT_HOT : percent >= 0.5 ? HEAT_WARM : HEAT_COLD;
}

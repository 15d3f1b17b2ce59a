/* A profile as `report` and `export` show it, given their options. The caller owns each result. */
#pragma once

#include <jansson.h>

#include "invent.h"
#include "test.h"

/* Options are split at spaces. With --json among them, the text is JSON. */
char *render__text(const struct profile *profile, const char *options);
char *render__on_terminal(const struct profile *profile, const char *options, size_t width,
			  bool colour);
/* No headers, and cells joined by |. */
char *render__rows(const struct profile *profile, const char *options);
char *render__folded(const struct profile *profile, const char *options);
/* The list of events, as Jansson reads it. */
json_t *render__json(const struct profile *profile, const char *options);

#define assert_rows(profile, options, rows) assert_text(render__rows(profile, options), rows)

static inline u64 number_in(const json_t *object, const char *name)
{
	assert_true(json_is_integer(json_object_get(object, name)));
	return json_integer_value(json_object_get(object, name));
}

/*
 * libtraceevent trusts a tracepoint's format as it would the kernel, and crashes on much that no
 * kernel writes. Ours may come from anybody's file, so the library gets only what passes here.
 */
#pragma once

#include "base/base.h"

struct tep_event;

/*
 * The C expression that ends a format; NULL if the name, the id or a field before it is malformed.
 * Attributes are overwritten with spaces.
 */
const char *trace_syntax__expression(char *format);

/*
 * Whether an expression is well formed, names only the fields of `event`, and can neither divide by
 * zero nor take a length or an index from the record.
 */
bool trace_syntax__is_tame(const char *expression, struct tep_event *event);

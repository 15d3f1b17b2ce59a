/* The formats of tracepoints, which turn a sample's raw bytes into the text of the `trace` key. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"

struct tracepoints;

/* For the samples of a kernel with that byte order, and whose `long` has so many bytes. */
struct tracepoints *tracepoints__new(bool big_endian, u8 long_size);
void tracepoints__free(struct tracepoints *tracepoints);
DEFINE_OWNED(struct tracepoints, tracepoints__free)

/* Takes in the text of tracefs's events/SYSTEM/NAME/format. False if it is malformed. */
bool tracepoints__add(struct tracepoints *tracepoints, const char *system, struct cursor format);

/* SYSTEM:NAME, for the caller to free; NULL if no format has that id. */
char *tracepoints__name(const struct tracepoints *tracepoints, u64 id);
/*
 * The fields as perf prints them, until the next call. `raw` may be any bytes: what does not fit
 * the format gives "".
 */
const char *tracepoints__describe(struct tracepoints *tracepoints, u64 id, struct cursor raw);

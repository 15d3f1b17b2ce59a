/* The formats of tracepoints, which turn a sample's raw bytes into the text of the `trace` key. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "base/vec.h"

struct tracepoints;

/* For the samples of a kernel with that byte order, and whose `long` has so many bytes. */
struct tracepoints *tracepoints__new(bool big_endian, u8 long_size);
void tracepoints__free(struct tracepoints *tracepoints);
DEFINE_OWNED(struct tracepoints, tracepoints__free)

/* Takes in the text of tracefs's events/SYSTEM/NAME/format. False if it is malformed. */
bool tracepoints__add(struct tracepoints *tracepoints, const char *system, struct cursor format);

/* Takes in the text of tracefs's printk_formats: the kernel's strings that fields may point at. */
void tracepoints__add_strings(struct tracepoints *tracepoints, struct cursor strings);

/* The function that holds a kernel address, which is moved to its start; or NULL. */
typedef const char *tracepoints_function_fn(void *context, u64 *address);
/* Without this, fields that point at code are printed as numbers. */
void tracepoints__name_functions(struct tracepoints *tracepoints, tracepoints_function_fn *find,
				 void *context);

struct tracepoint_field {
	const char *name;
	u32 offset, size;
	/* It holds an offset and a length, 16 bits each. The offset may be from its own end. */
	bool dynamic, relative;
};

typedef VEC(struct tracepoint_field) tracepoint_field_vec;

/* Appends a tracepoint's own fields. Their names last as long as `tracepoints`. */
void tracepoints__fields(const struct tracepoints *tracepoints, u64 id,
			 tracepoint_field_vec *fields);

/* SYSTEM:NAME, for the caller to free; NULL if no format has that id. */
char *tracepoints__name(const struct tracepoints *tracepoints, u64 id);
/*
 * The fields as perf prints them, until the next call. `raw` may be any bytes: what does not fit
 * the format gives "".
 */
const char *tracepoints__describe(struct tracepoints *tracepoints, u64 id, struct cursor raw);

/* Writing gzip to a stream, as quickly as zlib can. A failure to write is left in the stream. */
#pragma once

#include <stdio.h>
#include <zlib.h>

#include "base/vec.h"

struct gzip {
	FILE *out;
	z_stream zip;
	/* The caller appends here. */
	byte_vec pending;
};

void gzip__open(struct gzip *gzip, FILE *out);
/* Compresses what is pending, if that is enough to be worth it. */
void gzip__drain(struct gzip *gzip);
void gzip__close(struct gzip *gzip);

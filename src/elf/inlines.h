/* The functions that were inlined at an address, from DWARF. */
#pragma once

#include "elf/debuginfod.h"
#include "elf/image.h"

#define INLINES_MAX_DEPTH 128

struct inline_query {
	/* Link-time. */
	u64 address;
	/* The caller's own. */
	u32 tag;
	/* Demangled, outermost first. */
	string_vec names;
	/* While it is answered: the entry of the function that holds the address. */
	const void *owner;
};

typedef VEC(struct inline_query) inline_query_vec;

bool image__has_dwarf(const struct image *image);

/*
 * Answers many queries in one pass, and sorts them. `path` is where the image lies. DWARF is big,
 * so none of it is kept.
 */
void inlines__find(const struct image *image, const char *path, struct debuginfod *servers,
		   inline_query_vec *queries);

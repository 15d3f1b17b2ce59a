/* What DWARF says of an address: the functions that were inlined there, and its lines. */
#pragma once

#include "elf/debuginfod.h"
#include "elf/image.h"

#define INLINES_MAX_DEPTH 128

struct source_line {
	/* A whole path, if the compiler gave one; NULL if it is not known. */
	char *file;
	u32 line;
};

struct inlined_call {
	/* Demangled. */
	char *name;
	/* Where the function around it calls it. */
	struct source_line site;
};

struct inline_query {
	/* Link-time. */
	u64 address;
	/* The caller's own. */
	u32 tag;
	/* Outermost first. */
	VEC(struct inlined_call) calls;
	/* In the innermost function. */
	struct source_line line;
	/* While it is answered: the entry of the function that holds the address. */
	const void *owner;
};

typedef VEC(struct inline_query) inline_query_vec;

/* Frees the answers too. */
void inline_queries__free(inline_query_vec *queries);

bool image__has_dwarf(const struct image *image);

/* An image's DWARF, opened and inflated. */
struct open_dwarf;

void open_dwarf__free(struct open_dwarf *open);

struct dwarf_search {
	/* Where the image lies, and where other debug files may: see debug_file.h. */
	const char *path, *root;
	struct debuginfod *servers;
	/* Without it, no source_line is filled in. */
	bool lines;
	/* Or NULL: where it stays open for the next search, which must be like this one. */
	struct open_dwarf **kept;
};

/* Answers many queries in one pass, and sorts them. DWARF is big, so it is kept only on request. */
void inlines__find(const struct image *image, struct dwarf_search search,
		   inline_query_vec *queries);

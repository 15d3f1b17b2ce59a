/* The code of one function: its instructions, and where in the source each comes from. */
#pragma once

#include "base/strings.h"
#include "elf/debuginfod.h"
#include "elf/disassembler.h"
#include "symbols/object.h"
#include "symbols/source_file.h"

#define LISTING_NOWHERE UINT32_MAX

typedef enum origin_id {
	ORIGIN_UNKNOWN
} origin_id;

/* A line of source, in the function itself or in one copy of a function that is inlined there. */
struct origin {
	/* `file` is an index, or LISTING_NOWHERE. `inlined` is empty in the function itself. */
	KEY(u32 file; u32 line; string_id inlined; origin_id caller;)
};

struct instruction {
	u64 address;
	/* The address that it jumps to or calls; zero if that is not known. */
	u64 target;
	string_id text;
	origin_id origin;
	enum flow flow;
	u8 size;
};

struct listing_options {
	enum syntax syntax;
	struct source_places sources;
	/* Inlined code has the line of its call in the function itself. */
	bool no_inlines;
	/* May be NULL. */
	struct debuginfod *servers;
};

struct listing {
	struct object *object;
	/* Link-time addresses. */
	u64 start, end;
	byte_vec code;
	struct strings strings;
	/* In order, without gaps, and at least one. */
	VEC(struct instruction) instructions;
	/* An origin comes after its caller. */
	TABLE(struct origin) origins;
	VEC(struct source_file) files;
	bool has_inlines;
};

struct extent {
	u64 start, end;
	/* The end is not known: the code runs at least that far, and on to its next way out. */
	bool open;
};

/* Holds on to `object`, whose names are loaded. An error's message is only the cause. */
__must_check struct error *listing__new(struct object *object, struct extent extent,
					const struct listing_options *options,
					struct listing **result);
void listing__free(struct listing *listing);
DEFINE_OWNED(struct listing, listing__free)

/* The index of the instruction that holds an address, or LISTING_NOWHERE. */
u32 listing__find(const struct listing *listing, u64 address);

/* Whether an instruction is part of an inlined function with that name. */
bool listing__is_inside(const struct listing *listing, u32 instruction, const char *inlined);

static inline const struct origin *listing__origin(const struct listing *listing, u32 instruction)
{
	return &listing->origins.at[listing->instructions.at[instruction].origin];
}

static inline const char *listing__text(const struct listing *listing, string_id id)
{
	return strings__get(&listing->strings, id);
}

/* The named ranges of a binary's code, by link-time address. */
#pragma once

#include "elf/image.h"

enum function_flags {
	/* The symbol gives no size, so `end` is only a bound. */
	FUNCTION_UNSIZED = 1,
	/* The symbol is an IFUNC: the code picks an implementation. */
	FUNCTION_RESOLVER = 2,
	/* A PLT stub; the name is that of its target. */
	FUNCTION_STUB = 4,
};

struct function {
	u64 start, end;
	/* Mangled. It belongs to the image that it came from. */
	const char *name;
	/* The previous function that reaches past this one's start, as a distance; or zero. */
	u32 enclosing;
	/* Among aliases, the one with the highest rank is shown. */
	u8 rank;
	u8 flags;
};

typedef VEC(struct function) function_vec;

/* Adds what the section of that type, SHT_SYMTAB or SHT_DYNSYM, names. False if there is none. */
bool functions__add_symbols(function_vec *functions, const struct image *image, u32 type);
/* Makes what was added ready for functions__find. */
void functions__sort(function_vec *functions);

/* The innermost function that holds `address`, under its best name; or NULL. */
const struct function *functions__find(const function_vec *functions, u64 address);
/* The name of the IFUNC whose resolver starts at `address`, or NULL. */
const char *functions__resolver_name(const function_vec *functions, u64 address);

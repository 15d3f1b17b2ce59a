/* The functions of an object, by file offset. */
#pragma once

#include "symbols/object.h"

/* Like object__load, and reads the symbols too. */
bool object__load_names(struct object *object);

struct code_name {
	/* Demangled, for the caller to free; NULL if the function has no name. */
	char *name;
	/* Where the function starts: as a file offset, and as objdump shows it. */
	u64 offset, address;
	/* The address where it ends; zero if nothing tells. */
	u64 end;
};

/* The function at a file offset. If nothing tells where it starts, it starts right there. */
struct code_name object__name(struct object *object, u64 offset);
/* The same, at a link-time address. Outside the code it has neither name nor end. */
struct code_name object__name_at(struct object *object, u64 address);

/* What can be said against a step. Code that cannot be read gets the benefit of the
 * doubt. */
enum code_doubt {
	/* The instruction that ends with this byte is no call, so nothing returns to the next. */
	DOUBT_NO_CALL = 1,
	/* The function has no frame here, so the frame pointer is some caller's, and a step would
	 * skip it. */
	DOUBT_NO_FRAME = 2,
	/* What ends with this byte is no call of a function that is_thrower. */
	DOUBT_NO_THROW = 4,
};

/*
 * libgcc hands an exception over by writing the handler's return address into the frame of one of
 * these. From then on its table leads to frames that never were.
 */
bool is_thrower(const char *name);

enum code_doubt object__doubts(struct object *object, u64 offset);

/* Names for the data that code refers to: variables, and the slots of the global offset table. */
#pragma once

#include "elf/image.h"

struct datum {
	/* Link-time. */
	u64 address;
	/* Mangled; it belongs to an image. NULL if there is none. */
	const char *name;
	/* How far into a variable it lies. */
	u64 into;
	/* It is a slot, which the loader fills with the address of `name`, or else with `value`. */
	bool slot;
	u64 value;
};

typedef VEC(struct datum) datum_vec;

/* Sorts `data`, and fills in what `image` or its debug file, which may be NULL, says of each. */
void data__find_names(datum_vec *data, const struct image *image, const struct image *debug);
/* After that: the one at an address that was among them. */
const struct datum *data__at(const datum_vec *data, u64 address);

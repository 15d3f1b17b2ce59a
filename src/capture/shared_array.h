/* A BPF array that is mapped into our memory. */
#pragma once

#include "base/base.h"

struct bpf_map;

/* All zeroes is one that is not mapped. */
struct shared_array {
	u8 *memory;
	size_t count, stride;
};

/* False, with the cause in errno, if it fails. */
bool shared_array__map(struct shared_array *array, const struct bpf_map *map);
void shared_array__unmap(struct shared_array *array);

static inline void *shared_array__at(const struct shared_array *array, size_t index)
{
	return array->memory + index * array->stride;
}

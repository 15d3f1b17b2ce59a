#include "capture/shared_array.h"

#include <sys/mman.h>

#include <bpf/libbpf.h>

bool shared_array__map(struct shared_array *array, const struct bpf_map *map)
{
	array->stride = bpf_map__value_size(map);
	array->count = bpf_map__max_entries(map);

	void *memory = mmap(NULL, array->count * array->stride, PROT_READ | PROT_WRITE, MAP_SHARED,
			    bpf_map__fd(map), 0);
	array->memory = memory == MAP_FAILED ? NULL : memory;
	return array->memory;
}

void shared_array__unmap(struct shared_array *array)
{
	if (array->memory)
		munmap(array->memory, array->count * array->stride);
}

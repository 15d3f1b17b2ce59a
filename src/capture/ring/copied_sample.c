#include "capture/ring/copied_sample.h"

size_t copied_samples__add(copied_sample_vec *copies, struct perf_sample sample, u32 event)
{
	struct cursor *parts[] = { &sample.chain, &sample.raw, &sample.branches, &sample.registers,
				   &sample.stack };
	size_t size = 0;

	array__for_each(part, parts)
		size += cursor__left(*part);

	u8 *bytes = alloc__resize(NULL, size, 1), *end = bytes;
	array__for_each(part, parts) {
		size_t length = cursor__left(*part);

		if (length)
			**part = cursor__over(memcpy(end, (*part)->at, length), length);
		end += length;
	}
	vec__push(copies, { sample, bytes, event });
	return sizeof(struct copied_sample) + size;
}

void copied_samples__free(copied_sample_vec *copies)
{
	vec__for_each(copy, copies)
		free(copy->bytes);
	vec__free(copies);
}

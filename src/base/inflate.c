#include "base/inflate.h"

#include <libdeflate.h>

#include "base/alloc.h"

bool inflate__whole(struct cursor packed, void *to, size_t size)
{
	struct libdeflate_decompressor *inflater = alloc__check(libdeflate_alloc_decompressor());
	enum libdeflate_result result = libdeflate_zlib_decompress(
		inflater, packed.at, cursor__left(&packed), to, size, NULL);

	libdeflate_free_decompressor(inflater);
	return result == LIBDEFLATE_SUCCESS;
}

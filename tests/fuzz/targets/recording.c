/* A recording, as it is on disk or unpacked; and the views of it. */
#include "formats/recording.h"

#include <zlib.h>

#include "../fuzz.h"
#include "formats/chunk.h"

/* In place of zlib's, which would take most of the time: one block that is only stored. */
int compress2(Bytef *dest, uLongf *destLen, const Bytef *source, uLong sourceLen,
	      int level __unused_arg)
{
	const u8 start[] = { 0x78, 1, 1, sourceLen, sourceLen >> 8, ~sourceLen, ~sourceLen >> 8 };
	const u32 end = htobe32(adler32(1, source, sourceLen));

	memcpy(mempcpy(mempcpy(dest, start, sizeof(start)), source, sourceLen), &end, sizeof(end));
	*destLen = sizeof(start) + sourceLen + sizeof(end);
	return Z_OK;
}

static void pack(FILE *out, struct cursor in)
{
	chunk__write_header(out);
	for (struct chunk chunk = { 0 }; cursor__left(&in); chunk.sequence++) {
		chunk.kind = cursor__u8(&in);
		chunk.fields = cursor__u8(&in);

		enum unpacked_flags flags = cursor__u8(&in);
		chunk.first_id = cursor__uleb(&in);
		chunk.body.len = (u16)cursor__uleb(&in);
		chunk.body.at = (u8 *)cursor__take(&in, chunk.body.len);
		if (in.overrun)
			break;
		chunk.optional = flags & UNPACKED_OPTIONAL;
		chunk.segment += !!(flags & UNPACKED_NEW_SEGMENT);
		chunk.sequence += !!(flags & UNPACKED_AFTER_GAP);
		if (flags & UNPACKED_AFTER_RUBBISH)
			fputs("rubbish", out);
		chunk__write(out, &chunk);
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	OWNED(free) char *packed = NULL;

	if (!recording__recognise(data, size)) {
		struct cursor in = cursor__over(data, size);
		FILE *out = alloc__check(open_memstream(&packed, &size));

		pack(out, in);
		fclose(out);
	}
	fuzz__show(packed ?: (const char *)data, size);
	return 0;
}

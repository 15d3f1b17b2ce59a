#include "formats/chunk.h"

#include <libdeflate.h>

#include "base/inflate.h"

#define SYNC   \
	"\xb5" \
	"CHK"
#define FLAG_OPTIONAL 1
/* Deflate makes nothing grow by this much. */
#define MAX_PACKED_SIZE (CHUNK_MAX_SIZE + MIB)

/* Little-endian. The header has its own checksum so that a search for one need not read bodies. */
struct chunk_header {
	char sync[4];
	u16 kind;
	u8 flags, fields;
	u32 sequence, segment, first_id;
	u32 size, packed_size;
	u32 body_checksum, checksum;
};

static u32 header_checksum(const struct chunk_header *header)
{
	return libdeflate_crc32(0, header, offsetof(struct chunk_header, checksum));
}

void chunk__write_header(FILE *out)
{
	u32 version = htole32(RECORDING_VERSION);

	fwrite(RECORDING_MAGIC, RECORDING_MAGIC_SIZE, 1, out);
	fwrite(&version, sizeof(version), 1, out);
}

void chunk__write(FILE *out, const struct chunk *chunk)
{
	struct libdeflate_compressor *packer = alloc__check(libdeflate_alloc_compressor(1));
	size_t size = libdeflate_zlib_compress_bound(packer, chunk->body.len);
	OWNED(free) u8 *packed = alloc__resize(NULL, size, 1);

	size = libdeflate_zlib_compress(packer, chunk->body.at, chunk->body.len, packed, size);
	libdeflate_free_compressor(packer);

	struct chunk_header header = {
		.kind = htole16(chunk->kind),
		.flags = chunk->optional ? FLAG_OPTIONAL : 0,
		.fields = chunk->fields,
		.sequence = htole32(chunk->sequence),
		.segment = htole32(chunk->segment),
		.first_id = htole32(chunk->first_id),
		.size = htole32(chunk->body.len),
		.packed_size = htole32(size),
		.body_checksum = htole32(libdeflate_crc32(0, packed, size)),
	};
	memcpy(header.sync, SYNC, sizeof(header.sync));
	header.checksum = htole32(header_checksum(&header));
	fwrite(&header, sizeof(header), 1, out);
	fwrite(packed, size, 1, out);
}

/* Steps to the next sound header, or else to the bytes that are too few for one. */
static bool find_header(struct cursor *in, struct chunk_header *header)
{
	while (cursor__left(in) >= sizeof(*header)) {
		size_t starts = cursor__left(in) - sizeof(*header) + 1;
		const u8 *sync = memchr(in->at, *SYNC, starts);

		cursor__take(in, sync ? (size_t)(sync - in->at) : starts);
		if (!sync)
			break;
		memcpy(header, sync, sizeof(*header));
		if (!memcmp(header->sync, SYNC, sizeof(header->sync)) &&
		    le32toh(header->checksum) == header_checksum(header))
			return true;
		cursor__take(in, 1);
	}
	return false;
}

static bool read_body(struct intake *in, const struct chunk_header *header, bool damaged,
		      struct chunk *chunk)
{
	u32 packed_size = le32toh(header->packed_size), size = le32toh(header->size);

	if (size > CHUNK_MAX_SIZE || packed_size > MAX_PACKED_SIZE ||
	    !intake__fill(in, packed_size))
		return false;

	/*
	 * In a damaged file, a header inside means that bytes are missing, and seeing that first we
	 * check no byte twice. In a sound one it is only a name that looks like a header.
	 */
	const u8 *packed = in->ahead.at;
	if ((damaged && find_header(&(struct cursor){ packed, packed + packed_size },
				    &(struct chunk_header){ 0 })) ||
	    libdeflate_crc32(0, packed, packed_size) != le32toh(header->body_checksum))
		return false;
	chunk->body.len = 0;
	if (chunk->unwanted && le16toh(header->kind) == chunk->unwanted)
		return true;
	vec__reserve(&chunk->body, size);
	chunk->body.len = size;
	return inflate__whole(cursor__over(packed, packed_size), chunk->body.at, size);
}

bool chunk__read(struct intake *in, struct chunk *chunk, size_t *skipped)
{
	const u64 start = intake__offset(in);
	struct chunk_header header;

	while (intake__offset(in) - start < CHUNK_MAX_SEARCH && intake__fill(in, sizeof(header))) {
		if (!find_header(&in->ahead, &header))
			continue;

		bool damaged = *skipped || intake__offset(in) != start;
		cursor__take(&in->ahead, sizeof(header));
		if (!read_body(in, &header, damaged, chunk))
			continue;
		*skipped += intake__offset(in) - sizeof(header) - start;
		cursor__take(&in->ahead, le32toh(header.packed_size));
		chunk->kind = le16toh(header.kind);
		chunk->optional = header.flags & FLAG_OPTIONAL;
		chunk->fields = header.fields;
		chunk->sequence = le32toh(header.sequence);
		chunk->segment = le32toh(header.segment);
		chunk->first_id = le32toh(header.first_id);
		return true;
	}
	*skipped += in->size - start;
	return false;
}

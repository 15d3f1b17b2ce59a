#include "formats/chunk.h"

#include <zlib.h>

#define SYNC   \
	"\xb5" \
	"CHK"
#define FLAG_OPTIONAL 1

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
	return crc32(0, (const u8 *)header, offsetof(struct chunk_header, checksum));
}

void chunk__write_header(FILE *out)
{
	u32 version = htole32(RECORDING_VERSION);

	fwrite(RECORDING_MAGIC, RECORDING_MAGIC_SIZE, 1, out);
	fwrite(&version, sizeof(version), 1, out);
}

void chunk__write(FILE *out, const struct chunk *chunk)
{
	uLongf size = compressBound(chunk->body.len);
	OWNED(free) u8 *packed = alloc__resize(NULL, size, 1);

	/* With room for the worst case, only an allocation can fail. */
	if (compress2(packed, &size, chunk->body.at, chunk->body.len, Z_BEST_SPEED) != Z_OK)
		alloc__check(NULL);

	struct chunk_header header = {
		.kind = htole16(chunk->kind),
		.flags = chunk->optional ? FLAG_OPTIONAL : 0,
		.fields = chunk->fields,
		.sequence = htole32(chunk->sequence),
		.segment = htole32(chunk->segment),
		.first_id = htole32(chunk->first_id),
		.size = htole32(chunk->body.len),
		.packed_size = htole32(size),
		.body_checksum = htole32(crc32(0, packed, size)),
	};
	memcpy(header.sync, SYNC, sizeof(header.sync));
	header.checksum = htole32(header_checksum(&header));
	fwrite(&header, sizeof(header), 1, out);
	fwrite(packed, size, 1, out);
}

static bool read_body(struct cursor *in, const struct chunk_header *header, byte_vec *body)
{
	u32 packed_size = le32toh(header->packed_size);
	const u8 *packed = cursor__take(in, packed_size);
	uLongf size = le32toh(header->size);

	if (!packed || size > CHUNK_MAX_SIZE ||
	    crc32(0, packed, packed_size) != le32toh(header->body_checksum))
		return false;
	body->len = 0;
	vec__reserve(body, size);
	body->len = size;
	return uncompress(body->at, &size, packed, packed_size) == Z_OK && size == body->len;
}

bool chunk__read(struct cursor *in, struct chunk *chunk, size_t *skipped)
{
	struct chunk_header header;

	while (cursor__left(in) >= sizeof(header)) {
		const u8 *start = in->at;

		memcpy(&header, start, sizeof(header));
		if (memcmp(header.sync, SYNC, sizeof(header.sync)) ||
		    le32toh(header.checksum) != header_checksum(&header)) {
			cursor__take(in, 1);
			++*skipped;
			continue;
		}
		cursor__take(in, sizeof(header));

		/* If bytes are missing, the next chunk starts within what should have been the
		 * body. */
		struct cursor body = *in;
		if (!read_body(&body, &header, &chunk->body)) {
			*skipped += sizeof(header);
			continue;
		}
		*in = body;
		chunk->kind = le16toh(header.kind);
		chunk->optional = header.flags & FLAG_OPTIONAL;
		chunk->fields = header.fields;
		chunk->sequence = le32toh(header.sequence);
		chunk->segment = le32toh(header.segment);
		chunk->first_id = le32toh(header.first_id);
		return true;
	}
	*skipped += cursor__left(in);
	return false;
}

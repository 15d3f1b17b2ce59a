#include "formats/recording.h"

#include <inttypes.h>

#include "base/inflation.h"
#include "formats/entries.h"

#define HEADER_SIZE (RECORDING_MAGIC_SIZE + sizeof(u32))

static void chunk__free(struct chunk *chunk)
{
	vec__free(&chunk->body);
}

static size_t wrong_bytes_in_magic(const u8 *start, size_t size)
{
	size_t wrong = 0;

	for (size_t i = 0; i < MIN(size, RECORDING_MAGIC_SIZE); i++)
		wrong += start[i] != (u8)RECORDING_MAGIC[i];
	return wrong;
}

bool recording__recognise(const void *start, size_t size)
{
	/* The version has a NUL in it, so this takes no text for a recording. */
	bool has_version = size >= HEADER_SIZE && memchr(start, '\0', HEADER_SIZE);

	return size && wrong_bytes_in_magic(start, size) <= has_version;
}

static struct error *read_header(struct intake *in, struct damage *damage)
{
	if (!intake__fill(in, HEADER_SIZE))
		return error__new("it ends inside its header; record again");
	damage->bytes = wrong_bytes_in_magic(cursor__take(&in->ahead, RECORDING_MAGIC_SIZE),
					     RECORDING_MAGIC_SIZE);

	u32 version = cursor__u32(&in->ahead);
	if (version != RECORDING_VERSION)
		return error__new("it has format version %u, and this bpfprof reads version %u; "
				  "upgrade bpfprof, unless bytes 8 to 11 are damaged",
				  version, RECORDING_VERSION);
	return NULL;
}

struct error *recording__read(struct intake *in, struct profile *profile,
			      const struct input_wishes *wishes, struct damage *damage)
{
	CLEANUP(entries__free)
	struct entries entries = { .profile = profile,
				   .wants_times = wishes->time_step,
				   .wants_stacks = wishes->stacks || wishes->ready_stacks };
	CLEANUP(chunk__free) struct chunk chunk = { 0 };
	u64 next = 0, unpacked = 0;

	*damage = (struct damage){ .unfinished = true };
	TRY(read_header(in, damage));
	while (chunk__read(in, &chunk, &damage->bytes)) {
		if (chunk.sequence < next)
			return error__new("a second recording starts before byte %" PRIu64
					  "; keep them in separate files",
					  intake__offset(in));
		damage->chunks += chunk.sequence - next;
		next = chunk.sequence + 1ULL;
		unpacked += chunk.body.len;
		entries.has_gaps = damage->chunks;

		if (inflates_too_far(intake__offset(in) - damage->bytes, unpacked,
				     INFLATION_MAX_RATIO))
			entries.fault = "the file inflates to more than 256 times its size";
		else if (chunk.kind == CHUNK_END)
			damage->unfinished = false;
		else if (chunk.kind && chunk.kind < CHUNK_KINDS)
			entries__read(&entries, &chunk);
		else if (!chunk.optional)
			entries.fault = "it is of a kind that needs a later bpfprof";
		if (entries.fault)
			return error__new("the chunk that ends at byte %" PRIu64
					  " cannot be read: %s",
					  intake__offset(in), entries.fault);
		chunk.unwanted = entries.skips_stacks ? CHUNK_STACKS : 0;
	}
	entries__settle(&entries, !damage->chunks && !damage->unfinished);
	return NULL;
}

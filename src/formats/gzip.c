#include "formats/gzip.h"

/* zlib's way to ask for a gzip header. */
#define GZIP_WINDOW (MAX_WBITS + 16)
#define MEMORY_LEVEL 8
#define BLOCK_SIZE (64 * KIB)

void gzip__open(struct gzip *gzip, FILE *out)
{
	*gzip = (struct gzip){ out };
	deflateInit2(&gzip->zip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
		     Z_DEFAULT_STRATEGY);
	alloc__check(gzip->zip.state);
}

static void gzip__compress(struct gzip *gzip, int flush)
{
	u8 block[BLOCK_SIZE];

	gzip->zip.next_in = gzip->pending.at;
	gzip->zip.avail_in = gzip->pending.len;
	do {
		gzip->zip.next_out = block;
		gzip->zip.avail_out = sizeof(block);
		deflate(&gzip->zip, flush);
		fwrite(block, 1, sizeof(block) - gzip->zip.avail_out, gzip->out);
	} while (!gzip->zip.avail_out);
	gzip->zip.next_out = NULL;
	gzip->pending.len = 0;
}

void gzip__drain(struct gzip *gzip)
{
	if (gzip->pending.len >= BLOCK_SIZE)
		gzip__compress(gzip, Z_NO_FLUSH);
}

void gzip__close(struct gzip *gzip)
{
	gzip__compress(gzip, Z_FINISH);
	deflateEnd(&gzip->zip);
	vec__free(&gzip->pending);
}

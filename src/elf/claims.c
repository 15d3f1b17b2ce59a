#include "elf/claims.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/inflation.h"

/* A .zdebug section starts with this, and then its size. */
#define GNU_MAGIC "ZLIB"

static u64 image__stored_size(const struct image *image)
{
	struct stat status;

	if (fstat(image->fd, &status))
		return 0;
	/* Some file systems do not count blocks. */
	return status.st_blocks ? status.st_blocks * S_BLKSIZE : status.st_size;
}

bool image__can_hold(const struct image *image, u64 size)
{
	return !inflates_too_far(image__stored_size(image), size, INFLATION_MAX_RATIO);
}

/* It is read here, since libelf would load the whole section for it. */
static u64 unpacked_size(const struct image *image, const GElf_Shdr *header)
{
	u8 start[2 * sizeof(u64)], word_size = image__word_size(image);
	struct cursor in = cursor__in_order(start, sizeof(start), true);
	bool compressed = header->sh_flags & SHF_COMPRESSED;

	if (!compressed && header->sh_flags & SHF_ALLOC)
		return 0;
	if (pread(image->fd, start, sizeof(start), header->sh_offset) != sizeof(start))
		return compressed ? UINT64_MAX : 0;
	if (!compressed)
		return memcmp(cursor__take(&in, strlen(GNU_MAGIC)), GNU_MAGIC, strlen(GNU_MAGIC))
			       ? 0
			       : cursor__u64(&in);
	in.big_endian = image->header.e_ident[EI_DATA] == ELFDATA2MSB;
	cursor__take(&in, word_size);
	return cursor__uint(&in, word_size);
}

bool image__drop_false_claims(const struct image *image)
{
	/* One in memory has been unpacked within the same limit. */
	u64 stored = image->memory ? MIB : image__stored_size(image), sum = 0, more;
	bool dropped = false;
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
			continue;

		u64 size = unpacked_size(image, &header);
		if (!__builtin_add_overflow(sum, MAX(size, header.sh_size), &more) &&
		    !inflates_too_far(stored, more, INFLATION_MAX_RATIO)) {
			sum = more;
			continue;
		}
		dropped |= !(header.sh_flags & SHF_WRITE);
		header.sh_type = SHT_NOBITS;
		gelf_update_shdr(section, &header);
	}
	return dropped;
}

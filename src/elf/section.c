/*
 * The contents of sections. libelf would read them too, but it inflates with zlib, at a third of
 * the speed, and knows zstd only from release 0.189.
 */
#include <unistd.h>
#include <zstd.h>

#include "base/inflate.h"
#include "elf/claims.h"

/* ELFCOMPRESS_ZSTD. */
#define PACKED_BY_ZSTD 2

Elf_Data *section__data(const struct section *section)
{
	/* This fails on a section that is not compressed, or no longer. */
	if (section->header.sh_flags & SHF_COMPRESSED && elf_compress(section->handle, 0, 0) < 0)
		return NULL;

	Elf_Data *data = elf_getdata(section->handle, NULL);
	return data && data->d_buf ? data : NULL;
}

static bool image__copy(const struct image *image, u8 *to, u64 offset, u64 size)
{
	ssize_t copied = 1;

	if (image->fd < 0)
		return memcpy(to, (const u8 *)image->memory + offset, size);
	for (; size && copied > 0; to += copied, offset += copied, size -= copied)
		copied = MAX(0, pread(image->fd, to, size, offset));
	return !size;
}

/* A file chooses these sizes, so a failure to allocate is only one more way to have no contents. */
static struct section_contents contents_if(bool sound, u8 *bytes, size_t size)
{
	if (sound)
		return (struct section_contents){ bytes, size };
	free(bytes);
	return (struct section_contents){ 0 };
}

static struct section_contents read_stored(const struct image *image, const GElf_Shdr *header)
{
	u64 size = header->sh_size;
	bool in_file = header->sh_type != SHT_NOBITS && header->sh_offset <= image->size &&
		       size <= image->size - header->sh_offset;
	u8 *bytes = in_file ? malloc(size + 1) : NULL;

	return contents_if(bytes && image__copy(image, bytes, header->sh_offset, size), bytes,
			   size);
}

static bool unpack(u32 method, struct cursor packed, u8 *to, size_t size)
{
	if (method == PACKED_BY_ZSTD)
		return ZSTD_decompress(to, size, packed.at, cursor__left(&packed)) == size;

	return method == ELFCOMPRESS_ZLIB && inflate__whole(packed, to, size);
}

static struct section_contents read_packed(const struct image *image, const GElf_Shdr *header)
{
	struct section_contents stored = read_stored(image, header);
	struct cursor in = cursor__in_order(stored.bytes, stored.size,
					    image->header.e_ident[EI_DATA] == ELFDATA2MSB);
	u8 word_size = image__word_size(image);

	/* Three words: the method, the size and the alignment. */
	u32 method = cursor__u32(&in);
	cursor__take(&in, word_size - sizeof(method));
	u64 size = cursor__uint(&in, word_size);
	cursor__take(&in, word_size);

	u8 *bytes = image__can_hold(image, size) && !in.overrun ? malloc(size + 1) : NULL;
	bool sound = bytes && unpack(method, in, bytes, size);
	free(stored.bytes);
	return contents_if(sound, bytes, size);
}

struct cursor section__bytes(const struct image *image, const struct section *section)
{
	struct section_contents *contents = &image->contents[elf_ndxscn(section->handle)];

	if (!contents->read) {
		*contents = section->header.sh_flags & SHF_COMPRESSED
				    ? read_packed(image, &section->header)
				    : read_stored(image, &section->header);
		contents->read = true;
		if (contents->bytes)
			contents->bytes[contents->size] = '\0';
	}
	return cursor__over(contents->bytes, contents->size);
}

struct cursor image__strings(const struct image *image, u32 index)
{
	struct section section = { elf_getscn(image->elf, index) };

	if (!gelf_getshdr(section.handle, &section.header) || section.header.sh_type != SHT_STRTAB)
		return cursor__over(NULL, 0);
	return section__bytes(image, &section);
}

struct cursor image__section_bytes(const struct image *image, const char *name, u64 *address)
{
	struct section section;

	if (!image__find_section(image, name, &section))
		return cursor__over(NULL, 0);
	if (address)
		*address = section.header.sh_addr;
	return section__bytes(image, &section);
}

void section__replace(struct section *section, struct cursor bytes)
{
	section->header.sh_size = 0;
	section->header.sh_flags &= ~SHF_COMPRESSED;
	gelf_update_shdr(section->handle, &section->header);

	Elf_Data *views[] = { elf_rawdata(section->handle, NULL),
			      elf_getdata(section->handle, NULL) };
	array__for_each(view, views) {
		if (*view) {
			(*view)->d_buf = (void *)bytes.at;
			(*view)->d_size = cursor__left(&bytes);
		}
	}
}

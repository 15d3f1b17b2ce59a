#include "elf/image.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "elf/claims.h"

#define MAX_BUILD_ID 64
/* Of the segments of notes, together. */
#define MAX_NOTES MIB

char *build_id__text(const void *bytes, size_t size)
{
	char *text = alloc__zeroed(size * 2 + 1, 1);

	for (size_t i = 0; i < size; i++)
		sprintf(text + 2 * i, "%02x", ((const u8 *)bytes)[i]);
	return text;
}

bool build_id__is_sound(const char *text)
{
	return strlen(text) >= 2 && !text[strspn(text, "0123456789abcdef")];
}

char *build_id__in_notes(struct cursor notes)
{
	while (cursor__left(&notes)) {
		u64 name_size = cursor__u32(&notes), size = cursor__u32(&notes),
		    type = cursor__u32(&notes);
		const u8 *name = cursor__take(&notes, roundup(name_size, sizeof(u32)));
		const u8 *content = cursor__take(&notes, size);

		if (name && content && type == NT_GNU_BUILD_ID &&
		    name_size == sizeof(ELF_NOTE_GNU) && !memcmp(name, ELF_NOTE_GNU, name_size) &&
		    size <= MAX_BUILD_ID)
			return build_id__text(content, size);
		cursor__take(&notes, -size % sizeof(u32));
	}
	return NULL;
}

static struct cursor cursor_over_data(const Elf_Data *data)
{
	return data ? cursor__over(data->d_buf, data->d_size) : cursor__over(NULL, 0);
}

static void image__read_headers(struct image *image)
{
	struct section section = { 0 };
	u64 notes = MAX_NOTES;
	GElf_Phdr segment;

	image->claims_too_much = image__drop_false_claims(image);
	/* A debug file's segments point nowhere, and a program may have no sections: try both. */
	while (!image->build_id && image__next_section(image, &section)) {
		if (section.header.sh_type == SHT_NOTE)
			image->build_id =
				build_id__in_notes(cursor_over_data(section__data(&section)));
	}
	for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD)
			vec__push(&image->segments, { segment.p_vaddr, segment.p_offset,
						      segment.p_filesz, segment.p_flags & PF_X });
		if (segment.p_type != PT_NOTE || image->build_id || segment.p_filesz > notes)
			continue;
		notes -= segment.p_filesz;
		image->build_id = build_id__in_notes(cursor_over_data(elf_getdata_rawchunk(
			image->elf, segment.p_offset, segment.p_filesz, ELF_T_NHDR)));
	}
	image->build_id = image->build_id ?: alloc__string("");
}

static struct image *image__begin(int fd, void *memory, size_t size)
{
	OWNED(image__close)
	struct image *image =
		NEW(struct image, .fd = fd, .memory = memory, .author = USER_STRANGER);
	struct stat status;

	elf_version(EV_CURRENT);
	image->elf = memory ? elf_memory(memory, size) : elf_begin(fd, ELF_C_READ, NULL);
	if (!image->elf || !gelf_getehdr(image->elf, &image->header))
		return NULL;
	image->size = memory || fstat(fd, &status) ? size : (u64)status.st_size;
	elf_getshdrnum(image->elf, &image->sections);
	image->contents = alloc__zeroed(image->sections, sizeof(*image->contents));
	image__read_headers(image);
	return TAKE(image);
}

struct image *image__open(int fd)
{
	return image__begin(fd, NULL, 0);
}

struct image *image__from_memory(void *memory, size_t size)
{
	return image__begin(-1, memory, size);
}

void image__close(struct image *image)
{
	if (!image)
		return;
	elf_end(image->elf);
	fd__close(&image->fd);
	vec__free(&image->segments);
	for (size_t i = 0; i < image->sections; i++)
		free(image->contents[i].bytes);
	free(image->contents);
	free(image->build_id);
	free(image->memory);
	free(image);
}

bool image__next_section(const struct image *image, struct section *section)
{
	size_t names;

	section->handle = elf_nextscn(image->elf, section->handle);
	if (!section->handle || !gelf_getshdr(section->handle, &section->header) ||
	    elf_getshdrstrndx(image->elf, &names))
		return false;
	section->name = elf_strptr(image->elf, names, section->header.sh_name) ?: "";
	return true;
}

bool image__find_section(const struct image *image, const char *name, struct section *section)
{
	*section = (struct section){ 0 };
	while (image__next_section(image, section)) {
		if (section->header.sh_type != SHT_NOBITS && !strcmp(section->name, name))
			return true;
	}
	return false;
}

static const struct segment *image__segment_at(const struct image *image, u64 address)
{
	vec__for_each(segment, &image->segments) {
		if (address - segment->address < segment->size)
			return segment;
	}
	return NULL;
}

struct cursor image__bytes_from(const struct image *image, u64 address)
{
	const struct segment *segment = image__segment_at(image, address);

	if (!segment || !image__can_hold(image, segment->size))
		return cursor_over_data(NULL);

	u64 into = address - segment->address;
	return cursor_over_data(elf_getdata_rawchunk(image->elf, segment->offset + into,
						     segment->size - into, ELF_T_BYTE));
}

u64 image__read_around(const struct image *image, u64 start, u64 end, u64 margin, byte_vec *bytes)
{
	const struct segment *segment = image__segment_at(image, start);

	if (!segment)
		return start;
	start -= MIN(margin, start - segment->address);

	u64 into = start - segment->address, size = MIN(end + margin - start, segment->size - into);
	vec__reserve(bytes, size);

	ssize_t copied = pread(image->fd, bytes->at, size, segment->offset + into);
	bytes->len = MAX(copied, 0);
	return start;
}

bool image__address_of(const struct image *image, u64 offset, u64 *address)
{
	vec__for_each(segment, &image->segments) {
		if (offset - segment->offset < segment->size) {
			*address = offset - segment->offset + segment->address;
			return true;
		}
	}
	return false;
}

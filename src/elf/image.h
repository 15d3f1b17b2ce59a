/*
 * An ELF file, open for reading. It is read with pread and never mapped, so a file that is cut
 * short under us gives an error, not a signal.
 */
#pragma once

#include <gelf.h>

#include "base/cursor.h"
#include "base/user.h"
#include "base/vec.h"

struct segment {
	u64 address, offset, size;
	bool executable;
};

struct section_contents {
	u8 *bytes;
	size_t size;
	bool read;
};

struct image {
	Elf *elf;
	GElf_Ehdr header;
	/* So some sections seem empty: see claims.h. */
	bool claims_too_much;
	/* What is loaded from the file. */
	VEC(struct segment) segments;
	/* In hexadecimal; empty if there is none. */
	char *build_id;
	/* Who could have chosen the paths in it. They are followed only to what that user may see.
	 */
	struct user author;
	/* Owned, for an image in memory. */
	void *memory;
	int fd;
	u64 size;
	/* By section: its contents, once they have been read. */
	struct section_contents *contents;
	size_t sections;
};

/* These take over `fd` or `memory`, and return NULL for what is not ELF. */
struct image *image__open(int fd);
struct image *image__from_memory(void *memory, size_t size);
void image__close(struct image *image);
DEFINE_OWNED(struct image, image__close)

/* In hexadecimal, for the caller to free. */
char *build_id__text(const void *bytes, size_t size);

/* The same, of the one among ELF notes; or NULL. */
char *build_id__in_notes(struct cursor notes);
/* Whether it is such a text, and so fit for a path. */
bool build_id__is_sound(const char *text);

struct section {
	Elf_Scn *handle;
	GElf_Shdr header;
	const char *name;
};

/* Steps through the sections, starting from one that is all zeroes. */
bool image__next_section(const struct image *image, struct section *section);
bool image__find_section(const struct image *image, const char *name, struct section *section);

/* The entries of a table, as libelf gives them. NULL if there are none. */
Elf_Data *section__data(const struct section *section);
/*
 * The contents, decompressed; empty if there are none. They live as long as the image, and a NUL
 * follows them.
 */
struct cursor section__bytes(const struct image *image, const struct section *section);
/* The same, of the string table with that index; and of the section with that name. */
struct cursor image__strings(const struct image *image, u32 index);
struct cursor image__section_bytes(const struct image *image, const char *name, u64 *address);
/* Has libelf take these bytes for the section's, and read none of its own. */
void section__replace(struct section *section, struct cursor bytes);
/* The bytes from a link-time address to the end of its segment. */
struct cursor image__bytes_from(const struct image *image, u64 address);

/* Copies a range of one segment, and up to `margin` more on each side. Returns where it starts. */
u64 image__read_around(const struct image *image, u64 start, u64 end, u64 margin, byte_vec *bytes);

static inline bool section__is_plt(const struct section *section)
{
	return starts_with(section->name, ".plt") || !strcmp(section->name, ".iplt");
}

/* The link-time address of a file offset. False outside all segments. */
bool image__address_of(const struct image *image, u64 offset, u64 *address);

static inline u8 image__word_size(const struct image *image)
{
	return image->header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
}

/*
 * Call frame information: the entries of .eh_frame and .debug_frame, indexed by address. Each
 * describes one function, so they also say where the functions of stripped code begin and end.
 */
#pragma once

#include "elf/image.h"

/* A section of entries. The bytes belong to an image. */
struct cfi_section {
	struct cursor bytes;
	u64 address;
	u8 word_size;
	/* .debug_frame differs from .eh_frame in how an entry names its common part. */
	bool debug;
};

struct cfi_range {
	u64 start;
	u32 size;
	/* Of the entry in its section. */
	u32 offset : 31;
	u32 debug : 1;
};

struct cfi {
	struct cfi_section sections[2];
	VEC(struct cfi_range) ranges;
	/* Reading stopped at an entry that made no sense. */
	bool malformed;
};

/* An entry, with what it inherits from its common part. */
struct cfi_entry {
	u64 start, size;
	u64 code_factor;
	s64 data_factor;
	u64 return_column;
	u8 word_size, pointer_encoding;
	bool augmented, signal_frame;
	struct cursor initial_program, program;
};

/* `debug` is the separate debug file, or NULL. Both images must outlive the index. */
void cfi__index(struct cfi *cfi, const struct image *image, const struct image *debug);
void cfi__free(struct cfi *cfi);

/* An index into `ranges`, or their count. */
size_t cfi__first_ending_after(const struct cfi *cfi, u64 address);
/* The range that holds a link-time address, or NULL. */
const struct cfi_range *cfi__find(const struct cfi *cfi, u64 address);
bool cfi__read_entry(const struct cfi *cfi, const struct cfi_range *range, struct cfi_entry *entry);

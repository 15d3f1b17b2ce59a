#include "elf/cfi.h"

#include <dwarf.h>

#include "base/sort.h"

#define MAX_SECTION_SIZE INT32_MAX
#define ENCODING_FORMAT 0x0f
#define ENCODING_BASE 0x70

/* A number in one of the DW_EH_PE formats. */
static u64 read_number(struct cursor *in, u8 encoding, u8 word_size)
{
	switch (encoding & ENCODING_FORMAT) {
	case DW_EH_PE_absptr:
		return cursor__uint(in, word_size);
	case DW_EH_PE_uleb128:
		return cursor__uleb(in);
	case DW_EH_PE_sleb128:
		return cursor__sleb(in);
	case DW_EH_PE_udata2:
		return cursor__u16(in);
	case DW_EH_PE_sdata2:
		return (s16)cursor__u16(in);
	case DW_EH_PE_udata4:
		return cursor__u32(in);
	case DW_EH_PE_sdata4:
		return (s32)cursor__u32(in);
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return cursor__u64(in);
	default:
		cursor__fail(in);
		return 0;
	}
}

static u64 read_address(const struct cfi_section *section, struct cursor *in, u8 encoding)
{
	u64 here = section->address + (in->at - section->bytes.at);
	u64 address = read_number(in, encoding, section->word_size);

	if ((encoding & ENCODING_BASE) == DW_EH_PE_pcrel)
		address += here;
	else if (encoding & ENCODING_BASE)
		cursor__fail(in);
	return section->word_size == 4 ? (u32)address : address;
}

/* What both kinds of record begin with. */
struct record {
	struct cursor body;
	bool terminator, common;
	u64 common_offset, next_offset;
};

static bool read_record(const struct cfi_section *section, u64 offset, struct record *record)
{
	struct cursor in = section->bytes;

	cursor__take(&in, offset);
	u64 length = cursor__u32(&in);
	bool wide = length == UINT32_MAX;
	if (wide)
		length = cursor__u64(&in);
	*record = (struct record){ .body = cursor__split(&in, length), .terminator = !length };
	record->next_offset = in.at - section->bytes.at;
	if (in.overrun || record->terminator)
		return !in.overrun;

	u64 here = record->body.at - section->bytes.at;
	u64 link = cursor__uint(&record->body, wide && section->debug ? 8 : 4);
	record->common = link == (!section->debug ? 0 : wide ? UINT64_MAX : UINT32_MAX);
	record->common_offset = section->debug ? link : here - link;
	return !record->body.overrun;
}

static bool read_augmentation(const char *letters, struct cursor data, struct cfi_entry *entry)
{
	for (; *letters; letters++) {
		if (*letters == 'R')
			entry->pointer_encoding = cursor__u8(&data);
		else if (*letters == 'S')
			entry->signal_frame = true;
		else if (*letters == 'L')
			cursor__take(&data, sizeof(u8));
		else if (*letters == 'P')
			read_number(&data, cursor__u8(&data), entry->word_size);
		/* These two are arm64's: which key signs, and that the stack is tagged. */
		else if (*letters != 'B' && *letters != 'G')
			return false;
	}
	return !data.overrun;
}

static bool read_common(const struct cfi_section *section, u64 offset, struct cfi_entry *entry)
{
	struct record record;
	struct cursor *in = &record.body;

	if (!read_record(section, offset, &record) || !record.common)
		return false;

	u8 version = cursor__u8(in);
	const char *augmentation = cursor__string(in);
	/* The sizes of an address and of a segment. */
	if (version >= 4)
		cursor__take(in, 2);
	*entry = (struct cfi_entry){ .word_size = section->word_size };
	entry->code_factor = cursor__uleb(in);
	entry->data_factor = cursor__sleb(in);
	entry->return_column = version == 1 ? cursor__u8(in) : cursor__uleb(in);
	entry->augmented = *augmentation == 'z';
	if (entry->augmented ? !read_augmentation(augmentation + 1,
						  cursor__split(in, cursor__uleb(in)), entry)
			     : *augmentation)
		return false;
	entry->initial_program = *in;
	return !in->overrun;
}

/* Completes an entry that holds its common part. */
static bool read_own_part(const struct cfi_section *section, struct cursor in,
			  struct cfi_entry *entry)
{
	entry->start = read_address(section, &in, entry->pointer_encoding);
	entry->size = read_number(&in, entry->pointer_encoding, entry->word_size);
	if (entry->augmented)
		cursor__take(&in, cursor__uleb(&in));
	entry->program = in;
	return !in.overrun && entry->size <= UINT32_MAX;
}

static bool index_section(struct cfi *cfi, const struct cfi_section *section)
{
	u64 size = cursor__left(&section->bytes), common_offset = UINT64_MAX;
	struct cfi_entry entry;
	struct record record;

	for (u64 offset = 0; offset < size; offset = record.next_offset) {
		if (offset > MAX_SECTION_SIZE || !read_record(section, offset, &record))
			return false;
		if (record.terminator)
			break;
		if (record.common)
			continue;
		if ((common_offset == UINT64_MAX || record.common_offset != common_offset) &&
		    !read_common(section, record.common_offset, &entry))
			return false;
		common_offset = record.common_offset;
		if (!read_own_part(section, record.body, &entry))
			return false;
		/* Linkers leave the entries of discarded code at address zero. */
		if (entry.start && entry.size && entry.start + entry.size > entry.start)
			vec__push(&cfi->ranges,
				  { entry.start, entry.size, offset, section->debug });
	}
	return true;
}

/* Without section headers, .eh_frame is found as the loader finds it. */
static void find_by_segment(struct cfi_section *section, const struct image *image)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
		if (segment.p_type != PT_GNU_EH_FRAME)
			continue;
		section->address = segment.p_vaddr;
		section->bytes = image__bytes_from(image, section->address);

		struct cursor header = section->bytes;
		u8 encoding = cursor__u32(&header) >> 8;
		section->address = read_address(section, &header, encoding);
		section->bytes = image__bytes_from(image, section->address);
		return;
	}
}

void cfi__index(struct cfi *cfi, const struct image *image, const struct image *debug)
{
	struct cfi_section *eh = &cfi->sections[false], *dwarf = &cfi->sections[true];
	u64 end = 0;

	*cfi = (struct cfi){ 0 };
	eh->word_size = dwarf->word_size = image__word_size(image);
	eh->bytes = image__section_bytes(image, ".eh_frame", &eh->address);
	if (!cursor__left(&eh->bytes))
		find_by_segment(eh, image);

	dwarf->debug = true;
	dwarf->bytes = image__section_bytes(image, ".debug_frame", NULL);
	if (!cursor__left(&dwarf->bytes) && debug)
		dwarf->bytes = image__section_bytes(debug, ".debug_frame", NULL);

	array__for_each(section, cfi->sections)
		cfi->malformed |= !index_section(cfi, section);
	vec__sort_by_first(&cfi->ranges);
	/* Where both sections describe a function, or entries overlap, the first counts. */
	vec__retain(range, &cfi->ranges, range->start >= end && (end = range->start + range->size));
}

void cfi__free(struct cfi *cfi)
{
	vec__free(&cfi->ranges);
}

size_t cfi__first_ending_after(const struct cfi *cfi, u64 address)
{
	return vec__partition_point(range, &cfi->ranges, range->start + range->size <= address);
}

const struct cfi_range *cfi__find(const struct cfi *cfi, u64 address)
{
	size_t at = cfi__first_ending_after(cfi, address);

	return at < cfi->ranges.len && cfi->ranges.at[at].start <= address ? &cfi->ranges.at[at]
									   : NULL;
}

bool cfi__read_entry(const struct cfi *cfi, const struct cfi_range *range, struct cfi_entry *entry)
{
	const struct cfi_section *section = &cfi->sections[range->debug];
	struct record record;

	return read_record(section, range->offset, &record) &&
	       read_common(section, record.common_offset, entry) &&
	       read_own_part(section, record.body, entry);
}

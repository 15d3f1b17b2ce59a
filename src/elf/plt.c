#include "elf/plt.h"

#include <unistd.h>

#include "base/table.h"
#include "elf/isa.h"

struct stub {
	KEY(u64 slot;)
	u64 start, end;
};

typedef TABLE(struct stub) stub_table;

static void find_stubs(stub_table *stubs, const struct image *image, const struct section *plt)
{
	struct cursor code = image__section_bytes(image, plt->name, NULL);
	u64 address = plt->header.sh_addr, end = address + cursor__left(&code), slot;
	const struct isa *isa = image__isa(image);
	struct stub *last = NULL;
	struct section got;

	if (!image__find_section(image, ".got.plt", &got) &&
	    !image__find_section(image, ".got", &got))
		return;
	for (; isa && cursor__left(&code);
	     cursor__take(&code, isa->stub_alignment), address += isa->stub_alignment) {
		u8 size = isa->read_stub(code, address, image__word_size(image), got.header.sh_addr,
					 &slot);

		if (!size || (last && last->slot == slot))
			continue;
		if (last)
			last->end = MIN(last->end, address);
		last = table__entry(
			stubs, { .slot = slot, .start = address, .end = MIN(address + size, end) });
	}
}

static const char *symbol_name(const struct image *image, u32 table, u32 index)
{
	Elf_Scn *section = elf_getscn(image->elf, table);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(section, &header) ||
	    !gelf_getsym(elf_getdata(section, NULL), index, &symbol))
		return NULL;

	struct cursor names = image__strings(image, header.sh_link);
	return symbol.st_name < cursor__left(&names) ? (const char *)names.at + symbol.st_name
						     : NULL;
}

struct relocation {
	u64 slot, addend;
	u32 symbol;
};

static inline struct relocation read_relocation(struct cursor *in, u8 word_size, bool has_addend)
{
	u64 slot = cursor__uint(in, word_size), info = cursor__uint(in, word_size);

	return (struct relocation){ slot, has_addend ? cursor__uint(in, word_size) : 0,
				    info >> (word_size == 8 ? 32 : 8) };
}

/* A big library has megabytes of relocations and few stubs, so they are read a block at a time. */
static void name_stubs(function_vec *stubs, const stub_table *found, const struct image *image,
		       const GElf_Shdr *section, const function_vec *functions)
{
	/* A multiple of the size of every kind of relocation. */
	u8 block[48 * KIB];
	bool wide = image__word_size(image) == 8, has_addend = section->sh_type == SHT_RELA;
	u64 lowest = UINT64_MAX;
	ssize_t size;

	vec__for_each(stub, found)
		lowest = MIN(lowest, stub->slot);
	for (u64 at = 0; at < section->sh_size; at += size) {
		size = pread(image->fd, block, MIN(sizeof(block), section->sh_size - at),
			     section->sh_offset + at);
		if (size <= 0)
			return;
		for (struct cursor in = cursor__over(block, size); cursor__left(&in);) {
			struct relocation relocation = wide ? read_relocation(&in, 8, has_addend)
							    : read_relocation(&in, 4, has_addend);
			const struct stub *stub =
				relocation.slot < lowest
					? NULL
					: table__find(found, { .slot = relocation.slot });

			if (!stub || in.overrun)
				continue;

			const char *name =
				relocation.symbol
					? symbol_name(image, section->sh_link, relocation.symbol)
					: functions__resolver_name(functions, relocation.addend);
			if (name && *name)
				vec__push(stubs, { .start = stub->start,
						   .end = stub->end,
						   .name = name,
						   .flags = FUNCTION_STUB });
		}
	}
}

void plt__add_stubs(function_vec *stubs, const struct image *image, const function_vec *functions)
{
	CLEANUP(table__free) stub_table found = { 0 };
	struct section section = { 0 };

	while (image__next_section(image, &section)) {
		if (section__is_plt(&section))
			find_stubs(&found, image, &section);
	}
	for (section.handle = NULL; found.len && image__next_section(image, &section);) {
		if (section.header.sh_type == SHT_RELA || section.header.sh_type == SHT_REL)
			name_stubs(stubs, &found, image, &section.header, functions);
	}
}

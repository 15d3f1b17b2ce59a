#include "elf/plt.h"

#include "base/table.h"
#include "elf/x86.h"

/* Stubs take one or two of these. */
#define STUB_UNIT 8

struct stub {
	KEY(u64 slot;)
	u64 start, end;
};

typedef TABLE(struct stub) stub_table;

static void find_stubs(stub_table *stubs, const struct image *image, const struct section *plt)
{
	struct cursor code = image__section_bytes(image, plt->name, NULL);
	u64 address = plt->header.sh_addr, end = address + cursor__left(&code), slot;
	struct stub *last = NULL;
	struct section got;

	if (!image__find_section(image, ".got.plt", &got) &&
	    !image__find_section(image, ".got", &got))
		return;
	for (; cursor__left(&code); cursor__take(&code, STUB_UNIT), address += STUB_UNIT) {
		if (!x86__stub_slot(code, address, image__word_size(image), got.header.sh_addr,
				    &slot))
			continue;
		if (last && last->slot == slot)
			continue;
		if (last)
			last->end = MIN(last->end, address);
		last = table__entry(stubs, { .slot = slot,
					     .start = address,
					     .end = MIN(address + 2 * STUB_UNIT, end) });
	}
}

static bool read_relocation(Elf_Data *data, u32 type, int index, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (type == SHT_RELA)
		return gelf_getrela(data, index, relocation);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*relocation = (GElf_Rela){ .r_offset = plain.r_offset, .r_info = plain.r_info };
	return true;
}

static const char *symbol_name(const struct image *image, u32 table, u32 index)
{
	Elf_Scn *section = elf_getscn(image->elf, table);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(section, &header) ||
	    !gelf_getsym(elf_getdata(section, NULL), index, &symbol))
		return NULL;
	return elf_strptr(image->elf, header.sh_link, symbol.st_name);
}

void plt__add_stubs(function_vec *stubs, const struct image *image, const function_vec *functions)
{
	CLEANUP(table__free) stub_table found = { 0 };
	struct section section = { 0 };
	GElf_Rela relocation;

	while (image__next_section(image, &section)) {
		if (section__is_plt(&section))
			find_stubs(&found, image, &section);
	}
	for (section.handle = NULL; found.len && image__next_section(image, &section);) {
		u32 type = section.header.sh_type;
		Elf_Data *data =
			type == SHT_RELA || type == SHT_REL ? section__data(&section) : NULL;

		for (int i = 0; data && read_relocation(data, type, i, &relocation); i++) {
			const struct stub *stub =
				table__find(&found, { .slot = relocation.r_offset });
			u32 symbol = GELF_R_SYM(relocation.r_info);

			if (!stub)
				continue;

			const char *name =
				symbol ? symbol_name(image, section.header.sh_link, symbol)
				       : functions__resolver_name(functions, relocation.r_addend);
			if (name && *name)
				vec__push(stubs, { .start = stub->start,
						   .end = stub->end,
						   .name = name,
						   .flags = FUNCTION_STUB });
		}
	}
}

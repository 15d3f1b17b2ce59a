#include "elf/data_names.h"

static size_t count_before(const datum_vec *data, u64 address)
{
	return vec__partition_point(datum, data, datum->address < address);
}

const struct datum *data__at(const datum_vec *data, u64 address)
{
	return &data->at[count_before(data, address)];
}

static const char *name_of(const struct image *image, const GElf_Shdr *table,
			   const GElf_Sym *symbol)
{
	const char *name = elf_strptr(image->elf, table->sh_link, symbol->st_name);

	return name && *name ? name : NULL;
}

static void name_variables(datum_vec *data, const struct image *image, const struct section *table)
{
	Elf_Data *symbols = section__data(table);
	GElf_Sym symbol;

	for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF)
			continue;
		for (size_t at = count_before(data, symbol.st_value);
		     at < data->len && !data->at[at].name &&
		     data->at[at].address - symbol.st_value < symbol.st_size;
		     at++) {
			data->at[at].name = name_of(image, &table->header, &symbol);
			data->at[at].into = data->at[at].address - symbol.st_value;
		}
	}
}

static void name_slots(datum_vec *data, const struct image *image, const struct section *table)
{
	Elf_Data *relocations = section__data(table);
	Elf_Scn *symbols = elf_getscn(image->elf, table->header.sh_link);
	GElf_Rela relocation;
	GElf_Shdr header;
	GElf_Sym symbol;

	for (int i = 0; relocations && gelf_getrela(relocations, i, &relocation); i++) {
		size_t at = count_before(data, relocation.r_offset);

		if (at == data->len || data->at[at].address != relocation.r_offset ||
		    !data->at[at].slot)
			continue;
		if (!GELF_R_SYM(relocation.r_info))
			data->at[at].value = relocation.r_addend;
		else if (gelf_getshdr(symbols, &header) &&
			 gelf_getsym(elf_getdata(symbols, NULL), GELF_R_SYM(relocation.r_info),
				     &symbol))
			data->at[at].name = name_of(image, &header, &symbol);
	}
}

/* Returns whether there are any. */
static bool mark_slots(datum_vec *data, const struct image *image, const char *name)
{
	struct section got;

	if (!image__find_section(image, name, &got))
		return false;

	size_t first = count_before(data, got.header.sh_addr);
	size_t end = count_before(data, got.header.sh_addr + got.header.sh_size);
	for (size_t at = first; at < end; at++)
		data->at[at].slot = true;
	return first < end;
}

static void read_tables(datum_vec *data, const struct image *image, bool slots)
{
	struct section section = { 0 };

	while (image && image__next_section(image, &section)) {
		if (section.header.sh_type == SHT_SYMTAB || section.header.sh_type == SHT_DYNSYM)
			name_variables(data, image, &section);
		else if (section.header.sh_type == SHT_RELA && slots)
			name_slots(data, image, &section);
	}
}

static int compare_data(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct datum *)left)->address,
		       ((const struct datum *)right)->address);
}

void data__find_names(datum_vec *data, const struct image *image, const struct image *debug)
{
	if (!data->len)
		return;
	vec__sort(data, compare_data, NULL);

	bool slots = mark_slots(data, image, ".got");
	slots |= mark_slots(data, image, ".got.plt");
	read_tables(data, image, slots);
	read_tables(data, debug, false);
}

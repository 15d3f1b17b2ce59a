#include "elf/functions.h"

#include "base/sort.h"

#define VERSION_HIDDEN 0x8000

/* `outdated`: only old programs can link to it, as to cfree for free. */
static u8 symbol_rank(const GElf_Sym *symbol, bool outdated)
{
	u8 binding = GELF_ST_BIND(symbol->st_info);

	return (symbol->st_size != 0) << 3 | (binding != STB_WEAK) << 2 |
	       (binding == STB_GLOBAL) << 1 | !outdated;
}

/* On Arm and RISC-V, $x, $d and the like only say where code and data begin. */
static bool is_mapping_symbol(const char *name, u8 type)
{
	return type == STT_NOTYPE && name[0] == '$' && name[1] && strchr("adtx", name[1]);
}

static bool may_be_code(const GElf_Sym *symbol)
{
	u8 type = GELF_ST_TYPE(symbol->st_info);

	return symbol->st_shndx != SHN_UNDEF &&
	       (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE);
}

static void add_symbol(function_vec *functions, const struct image *image, const GElf_Sym *symbol,
		       const char *name, u16 version)
{
	u8 type = GELF_ST_TYPE(symbol->st_info);
	struct function function = {
		.start = symbol->st_value,
		.end = symbol->st_value + symbol->st_size,
		.name = name,
		.rank = symbol_rank(symbol, version & VERSION_HIDDEN ||
						    (strchr(name, '@') && !strstr(name, "@@"))),
		.flags = type == STT_GNU_IFUNC ? FUNCTION_RESOLVER : 0,
	};
	GElf_Shdr section;

	/* mold names its PLT stubs NAME$plt and NAME$pltgot; ours are spelled alike for all
	 * linkers. */
	if (!*name ||
	    (strchr(name, '$') && (strstr(name, "$plt") || is_mapping_symbol(name, type))))
		return;
	if (type == STT_NOTYPE || !symbol->st_size) {
		/* Assembly often gives neither type nor size. Its labels count if they are in code.
		 */
		if (!gelf_getshdr(elf_getscn(image->elf, symbol->st_shndx), &section) ||
		    !(section.sh_flags & SHF_EXECINSTR) ||
		    function.start - section.sh_addr >= section.sh_size)
			return;
		if (!symbol->st_size) {
			function.end = section.sh_addr + section.sh_size;
			function.flags |= FUNCTION_UNSIZED;
		}
	}
	vec__push(functions, function);
}

bool functions__add_symbols(function_vec *functions, const struct image *image, u32 type)
{
	struct section section = { 0 };
	GElf_Sym symbol;

	do {
		if (!image__next_section(image, &section))
			return false;
	} while (section.header.sh_type != type);

	Elf_Data *symbols = section__data(&section);
	struct cursor versions = image__section_bytes(image, ".gnu.version", NULL);
	struct cursor names = image__strings(image, section.header.sh_link);
	vec__reserve(functions, symbols ? symbols->d_size / sizeof(Elf64_Sym) : 0);
	for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		u16 version = type == SHT_DYNSYM ? cursor__u16(&versions) : 0;

		if (may_be_code(&symbol) && symbol.st_name < cursor__left(&names))
			add_symbol(functions, image, &symbol,
				   (const char *)names.at + symbol.st_name, version);
	}
	return true;
}

/* From worst to best: perf's preferences, so that names agree with it. */
static int compare_aliases(const void *left, const void *right)
{
	const struct function *a = left, *b = right;
	int order = COMPARE(a->rank, b->rank);

	order = order ?: COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
	order = order ?: COMPARE(strlen(a->name), strlen(b->name));
	return order ?: strcmp(b->name, a->name);
}

static void sort_aliases(function_vec *functions)
{
	for (size_t first = 0, end = 0; first < functions->len; first = end) {
		while (end < functions->len &&
		       functions->at[end].start == functions->at[first].start)
			end++;
		if (end - first > 1)
			qsort(&functions->at[first], end - first, sizeof(*functions->at),
			      compare_aliases);
	}
}

/* The index, plus one, of the last function before `after` that holds `address`; or zero. */
static size_t holder_before(const function_vec *functions, size_t after, u64 address)
{
	while (after && functions->at[after - 1].end <= address) {
		u32 enclosing = functions->at[after - 1].enclosing;

		after = enclosing ? after - enclosing : 0;
	}
	return after;
}

void functions__sort(function_vec *functions)
{
	u64 sized_end = 0, next_start = UINT64_MAX;

	vec__sort_by_first(functions);
	sort_aliases(functions);

	/* A label inside a function is not a function, and any other ends where the next starts. */
	for (size_t i = functions->len; i-- > 0;) {
		struct function *function = &functions->at[i];

		if (function->flags & FUNCTION_UNSIZED)
			function->end = MIN(function->end, next_start);
		next_start = function->start;
	}
	vec__for_each(function, functions) {
		if (!(function->flags & FUNCTION_UNSIZED))
			sized_end = MAX(sized_end, function->end);
		else if (function->start < sized_end)
			function->end = function->start;
	}
	vec__retain(function, functions, function->start < function->end);

	for (size_t i = 0; i < functions->len; i++) {
		size_t holder = holder_before(functions, i, functions->at[i].start);

		functions->at[i].enclosing = holder ? i + 1 - holder : 0;
	}
}

static size_t count_starting_by(const function_vec *functions, u64 address)
{
	return vec__partition_point(function, functions, function->start <= address);
}

const struct function *functions__find(const function_vec *functions, u64 address)
{
	size_t holder = holder_before(functions, count_starting_by(functions, address), address);

	return holder ? &functions->at[holder - 1] : NULL;
}

const char *functions__resolver_name(const function_vec *functions, u64 address)
{
	for (size_t i = count_starting_by(functions, address);
	     i-- > 0 && functions->at[i].start == address;) {
		if (functions->at[i].flags & FUNCTION_RESOLVER)
			return functions->at[i].name;
	}
	return NULL;
}

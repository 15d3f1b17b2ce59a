#include "symbols/kallsyms.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/sort.h"
#include "elf/image.h"

/* The last function of a list, or of a module, is taken to be no longer than this. */
#define LAST_SIZE 4096

struct kernel_symbol {
	u64 address;
	/* Both point into the text. The module is in brackets, or NULL. */
	const char *name, *module;
	bool is_code;
};

struct kallsyms {
	byte_vec text;
	VEC(struct kernel_symbol) symbols;
	char *description;
};

static char *after_blanks(char *text)
{
	while (*text == ' ' || *text == '\t' || *text == '\r')
		text++;
	return text;
}

/* Steps over a word of a line, and ends it. NULL if there is none. */
static const char *take_word(char **at)
{
	char *word = after_blanks(*at);

	if (!*word)
		return NULL;

	char *end = word + 1 + (word[1] == ' ' ? 0 : strcspn(word + 1, " \t\r"));
	*at = end + !!*end;
	*end = '\0';
	return word;
}

/* strtoull would take longer than all the rest of the parsing. */
static u64 take_address(char **at)
{
	char *digit = after_blanks(*at);
	u64 address = 0;

	for (; isxdigit((u8)*digit); digit++)
		address = address << 4 | ((*digit & 0xf) + 9 * (*digit >> 6));
	*at = digit;
	return address;
}

static void kallsyms__add_line(struct kallsyms *kallsyms, char *line)
{
	u64 address = take_address(&line);
	const char *type = take_word(&line), *name = take_word(&line);

	/* Those with a $ only mark where code and data take turns. */
	if (address && name && *name != '$')
		vec__push(&kallsyms->symbols,
			  { address, name, take_word(&line), strchr("TtWw", *type) });
}

struct kallsyms *kallsyms__read(int fd)
{
	struct kallsyms *kallsyms = alloc__zeroed(1, sizeof(*kallsyms));

	bool read = fd >= 0 && file__read_all(fd, &kallsyms->text);

	fd__close(&fd);
	for (char *line = read ? (char *)kallsyms->text.at : NULL, *end; line; line = end) {
		if ((end = strchr(line, '\n')))
			*end++ = '\0';
		kallsyms__add_line(kallsyms, line);
	}
	/* Aliases stay in the order of the list. */
	vec__sort_by_first(&kallsyms->symbols);
	if (!kallsyms->symbols.len)
		kallsyms__free(TAKE(kallsyms));
	return kallsyms;
}

void kallsyms__free(struct kallsyms *kallsyms)
{
	if (!kallsyms)
		return;
	free(kallsyms->description);
	vec__free(&kallsyms->text);
	vec__free(&kallsyms->symbols);
	free(kallsyms);
}

u64 kallsyms__address(const struct kallsyms *kallsyms, const char *name)
{
	vec__for_each(symbol, &kallsyms->symbols) {
		if (!symbol->module && !strcmp(symbol->name, name))
			return symbol->address;
	}
	return 0;
}

/* Of aliases, it is the last that perf shows. */
struct kernel_place kallsyms__find(const struct kallsyms *kallsyms, u64 address)
{
	size_t next = vec__partition_point(symbol, &kallsyms->symbols, symbol->address <= address);

	if (!next)
		return (struct kernel_place){ .binary = KERNEL_BINARY };

	const struct kernel_symbol *symbol = &kallsyms->symbols.at[next - 1];
	bool is_last = next == kallsyms->symbols.len ||
		       strcmp(symbol[1].module ?: "", symbol->module ?: "");
	u64 size = is_last ? LAST_SIZE : symbol[1].address - symbol->address;
	if (!symbol->is_code || address - symbol->address >= size)
		return (struct kernel_place){ .binary = KERNEL_BINARY };
	return (struct kernel_place){ symbol->module ?: KERNEL_BINARY, symbol->name,
				      address - symbol->address, size };
}

void *kallsyms__into_functions(struct kallsyms *kallsyms, function_vec *functions)
{
	void *names = TAKE(kallsyms->text.at);

	vec__for_each(symbol, &kallsyms->symbols) {
		struct kernel_place place = kallsyms__find(kallsyms, symbol->address);
		/* The gap after a BPF program is not its own. */
		bool unsized = symbol->module &&
			       (place.size == LAST_SIZE || !strcmp(symbol->module, "[bpf]"));

		if (symbol->is_code && place.function)
			vec__push(functions, { .start = symbol->address,
					       .end = symbol->address + place.size,
					       .name = symbol->name,
					       .flags = unsized ? FUNCTION_UNSIZED : 0 });
	}
	kallsyms__free(kallsyms);
	return names;
}

const char *kallsyms__describe(void *context, u64 address)
{
	struct kallsyms *kallsyms = context;
	struct kernel_place place =
		kallsyms ? kallsyms__find(kallsyms, address) : (struct kernel_place){ 0 };

	if (!place.function)
		return "";
	/* The list has BPF programs in a module of that name, and printk in none. */
	bool in_module = strcmp(place.binary, KERNEL_BINARY) && strcmp(place.binary, "[bpf]");
	free(kallsyms->description);
	kallsyms->description =
		alloc__format("%s+%#" PRIx64 "/%#" PRIx64 " %s", place.function, place.into,
			      place.size, in_module ? place.binary : "");
	return kallsyms->description;
}

char *kernel__build_id(void)
{
	size_t size = 0;
	OWNED(free) char *notes = file__read(&size, "/sys/kernel/notes");

	return build_id__in_notes(cursor__over(notes, size)) ?: alloc__string("");
}

#include "formats/folded.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/varint.h"
#include "profile/flame_graph.h"
#include "profile/off_cpu.h"

#define BLOCK_SIZE (64 * KIB)
/* Words are copied so many bytes at a time, which may run past their ends. */
#define STRIDE 16

/* With its semicolon. */
struct word {
	size_t at, length;
};

struct printer {
	FILE *out;
	/* By name; and their letters. */
	struct word *words;
	byte_vec letters, block;
};

static char *spell(const char *name, bool kernel)
{
	OWNED(free) char *field = text__field(*name ? name : UNKNOWN_NAME, ";", ':');

	return alloc__format("%s%s", field, kernel ? "_[k]" : "");
}

static void printer__flush(struct printer *printer)
{
	if (printer->block.len)
		fwrite(printer->block.at, 1, printer->block.len, printer->out);
	printer->block.len = 0;
}

static void printer__learn(struct printer *printer, const struct flame_paths *paths)
{
	printer->words = alloc__zeroed(paths->names.len, sizeof(*printer->words));
	for (u32 name = 0; name < paths->names.len; name++) {
		const char *text = flame_paths__text(paths, name);

		printer->words[name] = (struct word){ printer->letters.len, strlen(text) + 1 };
		vec__append(&printer->letters, text, strlen(text));
		vec__push(&printer->letters, ';');
	}
	vec__extend_to(&printer->letters, printer->letters.len + STRIDE);
}

static void printer__line(struct printer *printer, const u8 *names, u64 number)
{
	byte_vec block = printer->block;
	u8 digits[sizeof("18446744073709551615")], *end = digits + sizeof(digits), *first = end;

	for (u32 name; (name = varint__take(&names)) != FLAME_ALL;) {
		struct word word = printer->words[name];

		vec__reserve(&block, word.length + STRIDE);
		for (size_t i = 0; i < word.length; i += STRIDE)
			memcpy(block.at + block.len + i, printer->letters.at + word.at + i, STRIDE);
		block.len += word.length;
	}
	block.len--;
	vec__push(&block, ' ');
	*--first = '\n';
	do
		*--first = '0' + number % 10;
	while (number /= 10);
	vec__append(&block, first, end - first);
	printer->block = block;
	if (block.len >= BLOCK_SIZE)
		printer__flush(printer);
}

void folded__write(FILE *out, const struct profile *profile, const struct filter *filter,
		   event_id event)
{
	bool blocked = event_has_waits(profile__event_name(profile, event));
	CLEANUP(flame_paths__free) struct flame_paths paths = { .spell = spell };
	struct printer printer = { out };
	struct count count = { 0 };

	flame_paths__add(&paths, (struct flame_source){ profile, event }, filter);
	flame_paths__sort(&paths);
	printer__learn(&printer, &paths);
	vec__for_each(path, &paths.all) {
		const u8 *names = flame_paths__names(&paths, path);

		flame_paths__prefetch(&paths, path - paths.all.at);
		count__add(&count, flame_paths__row(&paths, path)->count);
		if (path < &vec__last(&paths.all) &&
		    !strcmp((const char *)names,
			    (const char *)flame_paths__names(&paths, path + 1)))
			continue;
		printer__line(&printer, names,
			      blocked ? (count.period + MICROSECOND / 2) / MICROSECOND
				      : count.samples);
		count = (struct count){ 0 };
	}
	printer__flush(&printer);
	free(printer.words);
	vec__free(&printer.letters);
	vec__free(&printer.block);
}

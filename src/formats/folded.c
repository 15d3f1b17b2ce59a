#include "formats/folded.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/varint.h"
#include "profile/flame_graph.h"

#define BLOCK_SIZE (64 * KIB)
/* A space, twenty digits, a newline and a NUL. */
#define MAX_NUMBER_SIZE 23

struct word {
	const char *text;
	size_t length;
};

struct printer {
	FILE *out;
	/* By name. */
	struct word *words;
	VEC(char) block;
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

static void printer__line(struct printer *printer, const u8 *names, u64 number)
{
	typeof(printer->block) *block = &printer->block;

	for (u32 name; (name = varint__take(&names)) != FLAME_ALL;) {
		struct word word = printer->words[name];

		vec__reserve(block, word.length + 1);
		memcpy(block->at + block->len, word.text, word.length);
		block->len += word.length;
		block->at[block->len++] = ';';
	}
	block->len--;
	vec__reserve(block, MAX_NUMBER_SIZE);
	block->len += sprintf(block->at + block->len, " %" PRIu64 "\n", number);
	if (block->len >= BLOCK_SIZE)
		printer__flush(printer);
}

void folded__write(FILE *out, const struct profile *profile, const struct filter *filter,
		   event_id event)
{
	bool blocked = !strcmp(profile__text(profile, profile->events.at[event].name), "off-cpu");
	CLEANUP(flame_paths__free) struct flame_paths paths = { .spell = spell };
	struct printer printer = { out };
	struct count count = { 0 };

	flame_paths__add(&paths, (struct flame_source){ profile, event }, filter);
	flame_paths__sort(&paths);
	printer.words = alloc__zeroed(paths.names.len, sizeof(*printer.words));
	for (u32 name = 0; name < paths.names.len; name++) {
		const char *text = flame_paths__text(&paths, name);

		printer.words[name] = (struct word){ text, strlen(text) };
	}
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
	vec__free(&printer.block);
}

#include "cli/options.h"

#include <getopt.h>
#include <limits.h>

#include "base/parse.h"

#define HELP_COLUMN 32
/* getopt_long returns this plus the option's index, for a long name. */
#define FIRST_LONG 256

static const struct option_group groups[] = {
	{ "Capture", capture_options },	    { "Refreshing", top_options },
	{ "Comparing", diff_options },	    { "Annotating", annotate_options },
	{ "Rows and chains", row_options }, { "Filters", filter_options },
	{ "Input and output", io_options },
};

struct error *option__flag(void *field, const char *value __unused_arg)
{
	*(bool *)field = true;
	return NULL;
}

struct error *option__unflag(void *field, const char *value __unused_arg)
{
	*(bool *)field = false;
	return NULL;
}

struct error *option__text(void *field, const char *value)
{
	*(const char **)field = value;
	return *value ? NULL : error__usage("the value is empty");
}

struct error *option__ignore(void *field __unused_arg, const char *value __unused_arg)
{
	return NULL;
}

struct error *option__percent(void *field, const char *value)
{
	OWNED(free) char *number = alloc__prefix(value, strcspn(value, "%"));

	return parse__real(number, 0, 100, field);
}

/* Adds to a path_vec. */
struct error *option__path(void *field, const char *value)
{
	path_vec *paths = field;

	vec__push(paths, NULL);
	return option__text(&vec__last(paths), value);
}

struct error *option__names(void *field, const char *value)
{
	return parse__list(value, field);
}

struct error *option__ids(void *field, const char *value)
{
	return parse__ids(value, field);
}

struct error *option__cpus(void *field, const char *value)
{
	return parse__cpus(value, field);
}

/* The options of one command. */
struct parser {
	VEC(const struct option_spec *) specs;
	const struct option_spec *by_letter[UCHAR_MAX + 1];
	VEC(struct option) longs;
	VEC(char) letters;
};

static int argument_kind(const struct option_spec *spec)
{
	return !spec->value	       ? no_argument
	       : spec->value[0] == '[' ? optional_argument
				       : required_argument;
}

static void parser__add(struct parser *parser, const struct option_spec *spec)
{
	if (spec->name)
		vec__push(&parser->longs, { spec->name, argument_kind(spec), NULL,
					    FIRST_LONG + parser->specs.len });
	vec__push(&parser->specs, spec);
	if (!spec->letter || parser->by_letter[(u8)spec->letter])
		return;
	parser->by_letter[(u8)spec->letter] = spec;
	vec__push(&parser->letters, spec->letter);
	vec__append(&parser->letters, "::", argument_kind(spec));
}

static void parser__init(struct parser *parser, unsigned int command)
{
	*parser = (struct parser){ 0 };
	/* Stop at the command, and tell a missing value from an unknown option. */
	if (command & IN_CAPTURE)
		vec__push(&parser->letters, '+');
	vec__push(&parser->letters, ':');
	array__for_each(group, groups) {
		for (const struct option_spec *spec = group->options; spec->set; spec++) {
			if (spec->commands & command)
				parser__add(parser, spec);
		}
	}
	vec__push(&parser->longs, { 0 });
	vec__push(&parser->letters, '\0');
}

static void parser__free(struct parser *parser)
{
	vec__free(&parser->specs);
	vec__free(&parser->longs);
	vec__free(&parser->letters);
}

static struct error *bad_option(int code, const char *word)
{
	OWNED(free)
	char *name = optopt > 0 && optopt < FIRST_LONG ? alloc__format("-%c", optopt)
						       : alloc__prefix(word, strcspn(word, "="));

	if (code == ':')
		return error__usage("option '%s' needs a value", name);
	if (optopt >= FIRST_LONG)
		return error__usage("option '%s' takes no value", name);
	return error__usage("unknown option '%s'", name);
}

struct error *options__parse(unsigned int command, int argc, char **argv, struct settings *settings,
			     int *rest)
{
	CLEANUP(parser__free) struct parser parser;
	int code;

	parser__init(&parser, command);
	optind = 0;
	while ((code = getopt_long(argc, argv, parser.letters.at, parser.longs.at, NULL)) != -1) {
		if (code == '?' || code == ':')
			return bad_option(code, argv[optind - 1]);

		bool is_long = code >= FIRST_LONG;
		const struct option_spec *spec =
			is_long ? parser.specs.at[code - FIRST_LONG] : parser.by_letter[code];
		const char *value = optarg;
		/* Where no command can follow, the next word is an optional value, as it is for
		 * perf. */
		if (!value && spec->value && !(command & IN_CAPTURE) && optind < argc &&
		    argv[optind][0] != '-')
			value = argv[optind++];

		struct error *error = spec->set((char *)settings + spec->offset, value);
		/* What a shell has made of `--old a*`. */
		while (!error && command == IN_DIFF && spec->set == option__path && optind < argc &&
		       argv[optind][0] != '-')
			error = spec->set((char *)settings + spec->offset, argv[optind++]);
		if (error)
			return is_long ? error__wrap(error, "--%s", spec->name)
				       : error__wrap(error, "-%c", code);
	}
	*rest = optind;
	return NULL;
}

static void print_option(FILE *out, const struct option_spec *spec, bool has_letter)
{
	int width = has_letter ? fprintf(out, "  -%c%s", spec->letter, spec->name ? ", " : "")
			       : fprintf(out, "      ");

	if (spec->name)
		width += fprintf(out, "--%s", spec->name);
	if (spec->value)
		width += fprintf(out, " %s", spec->value);
	if (width + 2 > HELP_COLUMN) {
		fputc('\n', out);
		width = 0;
	}
	fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", spec->help);
}

void options__print_help(FILE *out, unsigned int command)
{
	CLEANUP(parser__free) struct parser parser;

	parser__init(&parser, command);
	array__for_each(group, groups) {
		const char *title = group->title;

		for (const struct option_spec *spec = group->options; spec->set; spec++) {
			if (!(spec->commands & command) || !spec->help)
				continue;
			if (title)
				fprintf(out, "\n%s:\n", TAKE(title));
			print_option(out, spec, parser.by_letter[(u8)spec->letter] == spec);
		}
	}
}

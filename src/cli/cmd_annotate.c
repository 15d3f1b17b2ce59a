#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/browse.h"
#include "cli/commands.h"
#include "cli/downloads.h"
#include "cli/load.h"
#include "cli/say.h"
#include "cli/show.h"
#include "cli/warnings.h"
#include "profile/candidates.h"
#include "ui/page_text.h"
#include "ui/tui/annotate_screen.h"

static struct error *settle_symbol(struct settings *settings)
{
	const char **symbol = &settings->annotate.symbol;

	for (char *const *word = settings->arguments; *word; word++) {
		if (*symbol)
			return error__usage("unexpected argument '%s'; name one function, and a "
					    "recording with -i",
					    *word);
		if (!**word)
			return error__usage("the function's name is empty");
		*symbol = *word;
	}
	return NULL;
}

static struct error *print(const struct settings *settings, const struct annotation *annotation)
{
	struct annotation_layout layout = settings->annotate.layout;
	CLEANUP(output__close) struct output output = { 0 };
	CLEANUP(string_vec__free) string_vec warnings = { 0 };

	layout.bare = settings->quiet;
	if (layout.style.source_only && !settings->json && !annotation->lines.len) {
		OWNED(free) char *lack = annotation__lack(annotation);

		return error__new("cannot show only the source of %s. %s", annotation->subject.name,
				  lack);
	}
	/* Unless they are in sight among the comments. */
	if (settings->json || layout.bare || !isatty(STDOUT_FILENO))
		annotation__warnings(annotation, &warnings);
	vec__for_each(warning, &warnings)
		say("warning: %s", *warning);

	TRY(output__open(&output, "-", 0, false));
	if (settings->json)
		annotation__print_json(output.stream, annotation);
	else
		annotation__print(settings__pen(settings, output.stream), annotation, &layout);
	return output__publish(&output);
}

/* Takes over `error`, which was met at `hottest`. A binary that fails once is not tried again. */
static struct error *skip_missing(const struct annotator *annotator, const struct leaves *leaves,
				  symbol_id hottest, struct error *error,
				  struct annotation **annotation)
{
	const struct symbol *symbols = leaves->profile->symbols.at;
	CLEANUP(vec__free) u32_vec ranking = { 0 }, failed = { 0 };

	vec__push(&failed, symbols[hottest].binary);
	candidates__rank(leaves, &ranking);
	vec__for_each(symbol, &ranking) {
		if (u32_vec__has(&failed, symbols[*symbol].binary))
			continue;
		say("warning: %s", error->message);
		error__free(error);
		error = annotator__open(annotator, leaves, *symbol, annotation);
		if (!error)
			break;
		vec__push(&failed, symbols[*symbol].binary);
	}
	return error;
}

/* The function to annotate, in the profile that it is of. */
struct choice {
	struct profile *profile;
	struct leaves leaves;
	symbol_id symbol;
};

static void choice__free(struct choice *choice)
{
	leaves__free(&choice->leaves);
	profile__free(choice->profile);
	*choice = (struct choice){ 0 };
}

static struct error *choice__count(struct choice *choice, const struct settings *settings)
{
	struct selection selection = { choice->profile, &settings->view };
	event_id end;

	TRY(show__pick_events(settings, choice->profile, &selection.event, &end));
	leaves__init(&choice->leaves, selection);
	return NULL;
}

/* Picks a function, unless the names of the kernel or of inlined functions could matter. */
static bool choice__is_plain(struct choice *choice, const char *name)
{
	const struct profile *profile = choice->profile;
	OWNED(error__free)
	struct error *error = candidates__pick(&choice->leaves, name, &choice->symbol);
	u64 own = 0, kernel = 0;

	if (error || profile__in_kernel(profile, choice->symbol))
		return false;
	for (size_t id = 0; !name && id < profile->frames.len; id++) {
		symbol_id symbol = profile->frames.at[id].symbol;

		own += symbol == choice->symbol ? choice->leaves.counts[id].period : 0;
		kernel +=
			profile__in_kernel(profile, symbol) ? choice->leaves.counts[id].period : 0;
	}
	return own >= kernel;
}

static bool can_be_read_twice(const path_vec *paths)
{
	struct stat status;

	vec__for_each(path, paths) {
		if (!strcmp(*path, "-") || stat(*path, &status) || !S_ISREG(status.st_mode))
			return false;
	}
	return true;
}

/* Those names take most of the time that a perf.data needs, so it is first tried without them. */
static struct error *choice__make(struct choice *choice, struct settings *settings, bool browse)
{
	const char *name = settings->annotate.symbol;
	struct input_wishes *wishes = &settings->input.wishes;

	load__default_input(&settings->inputs);
	settings->view.filter.no_branches = true;

	struct input_wishes full = *wishes = view__wishes(&settings->view);
	bool quick = !full.stacks && !settings->view.filter.symbols.len &&
		     !settings->view.filter.hide_nameless && !settings->annotate.skip_missing &&
		     can_be_read_twice(&settings->inputs);
	full.inlines |= name != NULL;
	if (quick)
		wishes->no_kernel_names = true;
	else
		*wishes = full;
	TRY(browse ? load__with_progress(settings, &choice->profile)
		   : load__profile(settings, &settings->inputs, &choice->profile));
	TRY(choice__count(choice, settings));
	if (quick && choice__is_plain(choice, name))
		return NULL;
	if (quick) {
		choice__free(choice);
		*wishes = full;
		TRY(load__again(settings, &settings->inputs, &choice->profile));
		TRY(choice__count(choice, settings));
	}

	struct error *error = candidates__pick(&choice->leaves, name, &choice->symbol);
	if (error)
		warn_of_missing_names(choice->profile);
	return error;
}

static struct error *annotate(const struct annotate_options *options, const struct choice *choice,
			      struct annotation **annotation)
{
	OWNED(debuginfod__close) struct debuginfod *servers = downloads__open(true);
	struct annotator annotator = options->annotator;

	annotator.listing.servers = servers;

	struct error *error =
		annotator__open(&annotator, &choice->leaves, choice->symbol, annotation);
	if (!error || options->symbol)
		return error;
	if (options->skip_missing)
		return skip_missing(&annotator, &choice->leaves, choice->symbol, error, annotation);

	OWNED(error__free) struct error *cause = error;
	return error__new("%s; or go on to the next function with --skip-missing", cause->message);
}

struct error *cmd_annotate(struct settings *settings, int *status __unused_arg)
{
	const struct annotate_options *options = &settings->annotate;
	CLEANUP(choice__free) struct choice choice = { 0 };
	OWNED(annotation__free) struct annotation *annotation = NULL;
	bool browse;

	TRY(settle_symbol(settings));
	TRY(browse__decide(settings, true, &browse));
	TRY(choice__make(&choice, settings, browse));
	TRY(annotate(options, &choice, &annotation));
	if (!browse)
		return print(settings, annotation);

	OWNED(browser__free) struct browser *browser = browser__new(choice.profile);
	struct annotate_setup setup = { &settings->view, choice.leaves.event, options->annotator,
					options->layout.style };
	annotate_screen__push(browser, &setup, TAKE(annotation), options->symbol);
	return browser__run(browser);
}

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
	struct pen pen = pen__for(output.stream);
	if (settings->annotate.colour != COLOUR_AUTO)
		pen.colour = settings->annotate.colour == COLOUR_ALWAYS;
	if (settings->json)
		annotation__print_json(output.stream, annotation);
	else
		annotation__print(pen, annotation, &layout);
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

static struct error *annotate(const struct settings *settings, struct profile *profile,
			      struct selection selection, struct annotation **annotation)
{
	const char *name = settings->annotate.symbol;
	struct annotator annotator = settings->annotate.annotator;
	CLEANUP(leaves__free) struct leaves leaves;
	symbol_id symbol;

	leaves__init(&leaves, selection);

	struct error *error = candidates__pick(&leaves, name, &symbol);
	/* A perf.data is read without its inlined functions, which take time. It may be one. */
	if (error && name) {
		error__free(error);
		leaves__free(&leaves);
		annotator__add_inlines(&annotator, profile);
		leaves__init(&leaves, selection);
		error = candidates__pick(&leaves, name, &symbol);
	}
	if (error) {
		warn_of_missing_names(profile);
		return error;
	}

	OWNED(debuginfod__close) struct debuginfod *servers = downloads__open(true);
	annotator.listing.servers = servers;
	error = annotator__open(&annotator, &leaves, symbol, annotation);
	if (!error || name)
		return error;
	if (settings->annotate.skip_missing)
		return skip_missing(&annotator, &leaves, symbol, error, annotation);

	OWNED(error__free) struct error *cause = error;
	return error__new("%s; or go on to the next function with --skip-missing", cause->message);
}

struct error *cmd_annotate(struct settings *settings, int *status __unused_arg)
{
	OWNED(profile__free) struct profile *profile = NULL;
	OWNED(annotation__free) struct annotation *annotation = NULL;
	struct selection selection = { .view = &settings->view };
	event_id end;
	bool browse;

	TRY(settle_symbol(settings));
	TRY(browse__decide(settings, true, &browse));
	settings->view.filter.no_branches = true;
	settings->input.wishes = view__wishes(&settings->view);
	TRY(browse ? browse__load_as_wished(settings, &profile)
		   : load__profile(settings, &settings->inputs, &profile));
	TRY(show__pick_events(settings, profile, &selection.event, &end));
	selection.profile = profile;
	TRY(annotate(settings, profile, selection, &annotation));
	if (!browse)
		return print(settings, annotation);

	OWNED(browser__free) struct browser *browser = browser__new(profile);
	struct annotate_setup setup = { selection.view, selection.event,
					settings->annotate.annotator,
					settings->annotate.layout.style };
	annotate_screen__push(browser, &setup, TAKE(annotation), settings->annotate.symbol);
	return browser__run(browser);
}

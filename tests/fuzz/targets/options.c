/*
 * A command line, a word on each line, whose first byte picks the command. Its events are looked up
 * on made-up machines, and its view is taken of a recording. The command itself is not run.
 */
#include <pwd.h>

#include "../fuzz.h"
#include "base/file.h"
#include "capture/events/parser.h"
#include "cli/load.h"
#include "ui/text/hist_table.h"

#define MAX_WORDS 64

static const unsigned int commands[] = { IN_BARE, IN_RECORD, IN_REPORT,	  IN_EXPORT,
					 IN_TOP,  IN_DIFF,   IN_ANNOTATE, IN_LIST };

/* In place of the C library's, which may ask the network. */
struct passwd *getpwnam(const char *name __unused_arg)
{
	return NULL;
}

static void parse_events(const string_vec *lists, const char *machine)
{
	OWNED(free) char *pmus = alloc__format("%s/%s", fuzz__root(), machine);
	CLEANUP(event_parser__free) struct event_parser parser = EVENT_PARSER(pmus);
	CLEANUP(events__free) event_vec events = { 0 };

	parser.tracefs = folder__open_under(fuzz__root(), "/tracing");
	vec__for_each(list, lists)
		fuzz__ok(event_parser__add(&parser, *list, &events));
}

static void take_view(struct settings *settings)
{
	OWNED(free) char *path = alloc__format("%s/recording", fuzz__root());
	OWNED(profile__free) struct profile *profile = NULL;
	OWNED(fclose) FILE *out = fopen("/dev/null", "we");

	if (!fuzz__ok(load__again(settings, &(path_vec){ (const char *[]){ path }, 1 }, &profile)))
		return;

	OWNED(hist__free) struct hist *hist = hist__new(profile, &settings->view, EVENT_FIRST);
	hist_table__print(settings__pen(settings, out), hist, &settings->table);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	OWNED(free) char *text = alloc__prefix((const char *)data, size);
	unsigned int command = commands[(u8)*text % ARRAY_SIZE(commands)];
	CLEANUP(settings__free) struct settings settings;
	char *argv[MAX_WORDS + 1] = { 0 };
	int argc = 0, rest;

	settings__init(&settings);
	for (char *words = strstr(text, "file://") ? NULL : text; words && argc < MAX_WORDS;)
		argv[argc++] = strsep(&words, "\n");
	if (!argc || !fuzz__ok(options__parse(command, argc, argv, &settings, &rest)))
		return 0;
	settings.symfs = settings.input.kallsyms = NULL;
	if (!fuzz__ok(settings__settle(&settings)))
		return 0;
	if (settings.capture.events.lists.len)
		parse_events(&settings.capture.events.lists, size % 2 ? "tsx" : "hybrid");
	else if (command & IN_TABLE)
		take_view(&settings);
	return 0;
}

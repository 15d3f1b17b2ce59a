#include "render.h"

#include <getopt.h>

#include "cli/options.h"
#include "formats/folded.h"
#include "ui/text/json.h"

#define MAX_WORDS 32

/* The settings point into the words. */
struct call {
	char *words;
	struct settings settings;
};

static void call__parse(struct call *call, unsigned int command, const char *options)
{
	char *argv[MAX_WORDS] = { "bpfprof" }, *rest;
	int argc = 1, end = 0;

	call->words = alloc__string(options);
	for (char *word = strtok_r(call->words, " ", &rest); word;
	     word = strtok_r(NULL, " ", &rest))
		argv[argc++] = word;
	settings__init(&call->settings);
	optind = 0;
	assert_ok(options__parse(command, argc, argv, &call->settings, &end));
	assert_int_equal(end, argc);
	assert_ok(settings__settle(&call->settings));
}

static void call__free(struct call *call)
{
	settings__free(&call->settings);
	free(call->words);
}

static void print_report(struct pen pen, const struct profile *profile, struct settings *settings)
{
	assert_ok(settings__fit(settings, profile));
	if (settings->json)
		json__begin_report(pen.out, NULL);
	for (event_id event = EVENT_FIRST; event < profile->events.len; event++) {
		OWNED(hist__free) struct hist *hist = hist__new(profile, &settings->view, event);

		if (settings->json)
			json__print_event(pen.out, hist, settings->table.columns,
					  event == EVENT_FIRST);
		else
			hist_table__print(pen, hist, &settings->table);
	}
	if (settings->json)
		json__end_report(pen.out);
}

char *render__on_terminal(const struct profile *profile, const char *options, size_t width,
			  bool colour)
{
	CLEANUP(call__free) struct call call;

	call__parse(&call, IN_REPORT, options);
	return WRITTEN(out,
		       print_report((struct pen){ .out = out, .width = width, .colour = colour },
				    profile, &call.settings));
}

char *render__text(const struct profile *profile, const char *options)
{
	return render__on_terminal(profile, options, TEXT_UNLIMITED, false);
}

char *render__rows(const struct profile *profile, const char *options)
{
	OWNED(free) char *all = alloc__format("-q -t | %s", options);

	return render__text(profile, all);
}

char *render__folded(const struct profile *profile, const char *options)
{
	CLEANUP(call__free) struct call call;

	call__parse(&call, IN_EXPORT, options);
	return WRITTEN(out, folded__write(out, profile, &call.settings.view.filter, EVENT_FIRST));
}

json_t *render__json(const struct profile *profile, const char *options)
{
	OWNED(free) char *all = alloc__format("--json %s", options);
	OWNED(free) char *text = render__text(profile, all);
	json_error_t error;
	json_auto_t *report = json_loads(text, JSON_REJECT_DUPLICATES, &error);

	assert_string_equal(report ? "" : error.text, "");
	return json_incref(json_object_get(report, "events"));
}

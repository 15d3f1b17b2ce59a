#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

#include "base/privileges.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/say.h"

#define VERSION "0.1.0"
#define EXIT_USAGE 2
#define KEYS_PER_LINE 8

static const struct subcommand {
	const char *name;
	unsigned int options;
	command_fn *run;
	const char *arguments, *summary;
} subcommands[] = {
	{ "", IN_BARE, cmd_profile, "[OPTIONS] [[--] COMMAND]", "sample, and print the report" },
	{ "record", IN_RECORD, cmd_record, "[OPTIONS] [[--] COMMAND]",
	  "sample, and save a recording" },
	{ "report", IN_REPORT, cmd_report, "[OPTIONS] [FILE...]", "show the report of recordings" },
	{ "top", IN_TOP, cmd_top, "[OPTIONS] [[--] COMMAND]", "show the report, live" },
	{ "annotate", IN_ANNOTATE, cmd_annotate, "[OPTIONS] [SYMBOL]",
	  "show a function's lines and instructions, with their shares" },
	{ "diff", IN_DIFF, cmd_diff, "[OPTIONS] [OLD NEW...]",
	  "show what changed between recordings" },
	{ "export", IN_EXPORT, cmd_export, "[--format FORMAT] [-o FILE] [OPTIONS] [FILE...]",
	  "write a flame graph, or a profile for other tools" },
	{ "list", IN_LIST, cmd_list, "[WORD...]", "list the events that this machine can sample" },
	{ "doctor", IN_DOCTOR, cmd_doctor, "",
	  "try what works here, and say what would mend the rest" },
};

static const char *const reserved[] = { "script", "stat" };

/* The first is the one that has no name. */
static const struct subcommand *subcommand__find(const char *word)
{
	array__for_each(command, subcommands) {
		if (word && !strcmp(word, command->name))
			return command;
	}
	return subcommands;
}

static void print_help(const struct subcommand *chosen)
{
	const char *lead = "usage:";

	array__for_each(command, subcommands) {
		if (command != chosen && chosen != subcommands)
			continue;
		printf("%6s bpfprof %s%s%s\n%11s%s\n", lead, command->name,
		       *command->name ? " " : "", command->arguments, "", command->summary);
		lead = "";
	}
	if (chosen->options & IN_CAPTURE)
		puts("\nThe target is the COMMAND and its descendants, or else the whole machine.\n"
		     "If an option names the target, the COMMAND only sets how long to sample.");
	options__print_help(stdout, chosen->options);
	if (chosen->options & IN_ROWS) {
		fputs("\nSort keys:", stdout);
		for (const struct sort_key *key = sort_keys; key->name; key++)
			printf("%s%s", (key - sort_keys) % KEYS_PER_LINE ? " " : "\n  ", key->name);
		putchar('\n');
	}
}

static struct error *run(const struct subcommand *command, int argc, char **argv, int *status)
{
	CLEANUP(settings__free) struct settings settings;
	int rest;

	settings__init(&settings);
	if (command->options == IN_TOP)
		settings.words.usual_keys = TOP_USUAL_KEYS;
	TRY(options__parse(command->options, argc, argv, &settings, &rest));

	/* Whoever types one of perf's commands does not mean to profile a program of that name. */
	const char *word = command == subcommands && argc > 1 ? argv[1] : "";
	array__for_each(name, reserved) {
		if (!strcmp(word, *name))
			return error__usage("there is no command '%s'; to profile that program, "
					    "put -- before it",
					    *name);
	}
	if (settings.help || !strcmp(word, "help")) {
		print_help(settings.help ? command : subcommand__find(argv[2]));
		return NULL;
	}
	if (settings.version || !strcmp(word, "version")) {
		puts("bpfprof " VERSION);
		return NULL;
	}
	while (rest < argc && command->options & (IN_REPORT | IN_EXPORT))
		TRY(option__path(&settings.inputs, argv[rest++]));
	if (rest < argc && !(command->options & (IN_CAPTURE | IN_ARGUMENTS)))
		return error__usage("unexpected argument '%s'", argv[rest]);
	settings.arguments = argv + rest;
	if (rest < argc && command->options & IN_CAPTURE)
		settings.capture.command = settings.arguments;
	TRY(settings__settle(&settings));
	TRY(privileges__take_up(command->options & (IN_CAPTURE | IN_LIST | IN_DOCTOR)));
	/* A failed write is an error to report. Those that sample see to this after their fork. */
	if (!(command->options & IN_CAPTURE))
		signal(SIGXFSZ, SIG_IGN);
	return command->run(&settings, status);
}

/* Or else a file of ours would get the number, and our messages. These stay as good as closed. */
static void hold_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_PATH | O_CLOEXEC);
	}
}

/* We read files and never map them, but libraries do. */
static void on_bus_error(int number __unused_arg)
{
	static const char message[] =
		"bpfprof: a file was cut short while it was read; try again\n";

	(void)!write(STDERR_FILENO, message, sizeof(message) - 1);
	_exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
	const struct subcommand *command = subcommand__find(argv[1]);
	int status = EXIT_SUCCESS;

	hold_closed_streams();
	signal(SIGBUS, on_bus_error);
	setlocale(LC_CTYPE, "C.UTF-8");

	int skipped = command != subcommands;
	OWNED(error__free)
	struct error *error =
		privileges__put_aside() ?: run(command, argc - skipped, argv + skipped, &status);
	if (!error)
		return status;
	/* A remedy comes after a semicolon. */
	if (error->usage && !strchr(error->message, ';'))
		say("%s; see 'bpfprof %s%s--help'", error->message, command->name,
		    skipped ? " " : "");
	else
		say("%s", error->message);
	return error->usage ? EXIT_USAGE : EXIT_FAILURE;
}

#include "fuzz.h"

#include <jansson.h>
#include <locale.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

#define MAX_WORDS 32

static const struct call {
	unsigned int command;
	command_fn *run;
	const char *options;
} calls[] = {
	{ IN_REPORT, cmd_report, "--stats --header -n --show-total-period --show-cpu-utilization" },
	{ IN_REPORT, cmd_report, "--json --header --children -g -s pid,process,cmdline,dso,sym" },
	{ IN_REPORT, cmd_report, "-H -g fractal,0 -s cpu,cgroup,container,host,srcline,srcfile" },
	{ IN_REPORT, cmd_report, "--json -H -s time,parent,blocked_in --time 10%-90%" },
	{ IN_REPORT, cmd_report, "-t , -g folded -s transaction,weight,local_weight,trace" },
	{ IN_REPORT, cmd_report,
	  "-s dso_from,dso_to,symbol_from,symbol_to,mispredict,in_tx,abort" },
	{ IN_REPORT, cmd_report, "--callers main --through . -U -g flat --no-inline" },
	{ IN_EXPORT, cmd_export, "--format folded" },
	{ IN_EXPORT, cmd_export, "--format html" },
	{ IN_EXPORT, cmd_export, "--format svg" },
	{ IN_EXPORT, cmd_export, "--format pprof" },
	{ IN_DIFF, cmd_diff, "--json --children --fail-above 1" },
	{ IN_DIFF, cmd_diff, "-c ratio" },
	{ IN_ANNOTATE, cmd_annotate, "--json --ignore-vmlinux --no-source --skip-missing" },
};

static char *root;

int LLVMFuzzerInitialize(int *argc __unused_arg, char ***argv __unused_arg)
{
	OWNED(free) char *self = alloc__check(realpath("/proc/self/exe", NULL));

	root = path__beside(self, "../seeds/root");
	setlocale(LC_CTYPE, "C.UTF-8");
	unsetenv("DEBUGINFOD_URLS");
	/* The same events on every CPU. */
	setenv("LIBPFM_FORCE_PMU", "skl", true);
	/* libFuzzer and the sanitizers keep the real ones. */
	stdout = alloc__check(fdopen(fuzz__file("", 0), "w"));
	stderr = alloc__check(fopen("/dev/null", "we"));
	return 0;
}

void fuzz__fail(const char *condition, const char *file, int line)
{
	dprintf(STDERR_FILENO, "%s:%d: it is not so that %s\n", file, line, condition);
	abort();
}

const char *fuzz__root(void)
{
	return root;
}

int fuzz__file(const void *data, size_t size)
{
	int fd = memfd_create("fuzz", MFD_CLOEXEC);

	CHECK(pwrite(fd, data, size, 0) == (ssize_t)size);
	return fd;
}

bool fuzz__ok(struct error *error)
{
	bool ok = !error;

	error__free(error);
	return ok;
}

static void check_output(const char *options)
{
	size_t size;
	OWNED(free) char *text = file__read(&size, "/proc/self/fd/%d", fileno(stdout));

	if (strstr(options, "pprof"))
		return;
	CHECK(strlen(text) == size && !strpbrk(text, "\a\b\r\033"));
	CHECK(mbstowcs(NULL, text, 0) != SIZE_MAX);
	if (strstr(options, "--json")) {
		json_error_t error;
		json_auto_t *parsed = json_loads(text, JSON_DECODE_INT_AS_REAL, &error);

		/* Chains may nest more deeply than Jansson goes. */
		CHECK(parsed || json_error_code(&error) == json_error_stack_overflow);
	}
}

void fuzz__show(const void *data, size_t size)
{
	const struct call *call = &calls[XXH3_64bits(data, size) % ARRAY_SIZE(calls)];
	CLEANUP(fd__close) int fd = fuzz__file(data, size);
	CLEANUP(settings__free) struct settings settings;
	OWNED(free) char *options = alloc__string(call->options);
	OWNED(free) char *path = alloc__format("/proc/self/fd/%d", fd);
	OWNED(free) char *kallsyms = alloc__format("%s/kallsyms", root);
	OWNED(free) char *other = alloc__format("%s/recording", root);
	char *argv[MAX_WORDS] = { "bpfprof", "--symfs", root, "--kallsyms", kallsyms };
	int argc = 5, rest, status;

	for (char *words = options; words;)
		argv[argc++] = strsep(&words, " ");
	argv[argc++] = call->command == IN_DIFF ? other : "-i";
	argv[argc++] = path;
	settings__init(&settings);
	CHECK(fuzz__ok(options__parse(call->command, argc, argv, &settings, &rest)));
	settings.arguments = argv + rest;
	CHECK(fuzz__ok(settings__settle(&settings)));

	rewind(stdout);
	CHECK(!ftruncate(fileno(stdout), 0));
	if (fuzz__ok(call->run(&settings, &status)))
		check_output(call->options);
}

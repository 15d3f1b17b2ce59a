#include "base/parse.h"
#include "cli/options.h"

#define MAX_STRIP 4096
/* The commands that can show code, in the browser at least. */
#define IN_CODE (IN_ANNOTATE | IN_REPORT | IN_TOP)
#define ANNOTATOR(name) FIELD(annotate.annotator.name)
#define STYLE(name) FIELD(annotate.layout.style.name)

static struct error *set_syntax(void *field, const char *value)
{
	if (strcmp(value, "intel") && strcmp(value, "att"))
		return error__usage("'%s' is not att or intel", value);
	*(enum syntax *)field = strcmp(value, "intel") ? SYNTAX_ATT : SYNTAX_INTEL;
	return NULL;
}

static struct error *set_samples(void *field, const char *value __unused_arg)
{
	*(enum measure *)field = MEASURE_SAMPLES;
	return NULL;
}

static struct error *set_period(void *field, const char *value __unused_arg)
{
	*(enum measure *)field = MEASURE_PERIOD;
	return NULL;
}

static struct error *set_percent_type(void *field, const char *value)
{
	static const char *const types[] = { "local-period", "local-hits", "global-period",
					     "global-hits" };
	struct page_style *style = field;

	array__for_each(type, types) {
		if (!strcmp(value, *type)) {
			style->global = strstr(value, "global");
			style->by_samples = strstr(value, "hits");
			return NULL;
		}
	}
	return error__usage("'%s' is not local-period, local-hits, global-period or global-hits",
			    value);
}

static struct error *set_strip(void *field, const char *value)
{
	u64 count;

	TRY(parse__integer(value, 0, MAX_STRIP, &count));
	*(u32 *)field = count;
	return NULL;
}

/* clang-format off */
const struct option_spec annotate_options[] = {
	{ 's', "symbol", "SYMBOL", IN_ANNOTATE, option__text, FIELD(annotate.symbol),
	  "the function: a name, or DSO+0xSTART (the hottest)" },
	{ 0, "skip-missing", NULL, IN_ANNOTATE, option__flag, FIELD(annotate.skip_missing),
	  "take the hottest function whose code can be read" },
	{ 'M', "disassembler-style", "att|intel", IN_CODE, set_syntax, ANNOTATOR(listing.syntax),
	  "the syntax of instructions (att)" },
	{ 0, "source", NULL, IN_ANNOTATE, option__unflag, STYLE(no_source),
	  "show source among the instructions (default)" },
	{ 0, "no-source", NULL, IN_ANNOTATE, option__flag, STYLE(no_source),
	  "show only instructions" },
	{ 0, "source-only", NULL, IN_ANNOTATE, option__flag, STYLE(source_only),
	  "show only source, with a total for each line" },
	{ 0, "asm-raw", NULL, IN_ANNOTATE, option__flag, STYLE(bytes),
	  "show the bytes of instructions" },
	{ 0, "no-asm-raw", NULL, IN_ANNOTATE, option__unflag, STYLE(bytes), NULL },
	{ 'n', "show-nr-samples", NULL, IN_ANNOTATE, set_samples, STYLE(measure),
	  "show samples in place of shares" },
	{ 0, "show-total-period", NULL, IN_ANNOTATE, set_period, STYLE(measure),
	  "show periods in place of shares" },
	{ 0, "percent-type", "TYPE", IN_ANNOTATE, set_percent_type, FIELD(annotate.layout.style),
	  "local-period|local-hits|global-period|global-hits" },
	{ 0, "percent-limit", "P", IN_ANNOTATE, option__percent, FIELD(annotate.layout.limit),
	  "list the hottest lines down to this share" },
	{ 'P', "full-paths", NULL, IN_ANNOTATE, option__flag, STYLE(full_paths),
	  "show whole paths of source files" },
	{ 0, "prefix", "DIR", IN_CODE, option__text, ANNOTATOR(listing.sources.prefix),
	  "look for source files under DIR" },
	{ 0, "prefix-strip", "N", IN_CODE, set_strip, ANNOTATOR(listing.sources.strip),
	  "first drop N folders from their paths" },
	{ 'k', "vmlinux", "FILE", IN_CODE, option__text, ANNOTATOR(kernel.vmlinux),
	  "the kernel's image" },
	{ 0, "ignore-vmlinux", NULL, IN_CODE, option__flag, ANNOTATOR(kernel.ignore_vmlinux),
	  "read the kernel from /proc/kcore" },
	{ 0, "stdio2", NULL, IN_ANNOTATE, option__flag, FIELD(stdio), NULL },
	/* perf's words for what we do anyway. */
	{ 'l', "print-line", NULL, IN_ANNOTATE, option__ignore, ALL_FIELDS, NULL },
	{ 'm', "modules", NULL, IN_ANNOTATE, option__ignore, ALL_FIELDS, NULL },
	{ 'v', "verbose", NULL, IN_ANNOTATE, option__ignore, ALL_FIELDS, NULL },
	{ 0, "demangle", NULL, IN_ANNOTATE, option__ignore, ALL_FIELDS, NULL },
	{ 0 },
};
/* clang-format on */

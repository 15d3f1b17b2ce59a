#include "cli/export_target.h"

#include <string.h>

static const struct spelling {
	const char *name, *ending;
	enum export_format format;
} spellings[] = {
	{ "folded", ".folded", EXPORT_FOLDED }, { "html", ".html", EXPORT_HTML },
	{ "html", ".htm", EXPORT_HTML },	{ "svg", ".svg", EXPORT_SVG },
	{ "pprof", ".pb.gz", EXPORT_PPROF },	{ "pprof", ".pprof", EXPORT_PPROF },
};

static bool ends_with(const char *path, const char *ending)
{
	return strlen(path) >= strlen(ending) &&
	       !strcasecmp(path + strlen(path) - strlen(ending), ending);
}

struct error *export_target__format(const char *name, const char *path, enum export_format *format)
{
	*format = EXPORT_NONE;
	array__for_each(each, spellings) {
		if (name ? !strcmp(name, each->name) : path && ends_with(path, each->ending))
			*format = each->format;
	}
	if (name && !*format)
		return error__usage("unknown format '%s'; use " EXPORT_FORMATS, name);
	return NULL;
}

const char *export_target__ending(const char *path)
{
	array__for_each(each, spellings) {
		if (ends_with(path, each->ending))
			return path + strlen(path) - strlen(each->ending);
	}
	return "";
}

/* What `export` and `diff` write, and where. */
#pragma once

#include "base/error.h"

enum export_format {
	EXPORT_NONE,
	EXPORT_FOLDED,
	EXPORT_HTML,
	EXPORT_SVG,
	EXPORT_PPROF,
};

#define EXPORT_FORMATS "folded, html, svg or pprof"

/* The format of that name, or else the one that the path's ending stands for. Either may be NULL.
 */
__must_check struct error *export_target__format(const char *name, const char *path,
						 enum export_format *format);
/* The end of `path` that stands for a format, which may be empty. */
const char *export_target__ending(const char *path);

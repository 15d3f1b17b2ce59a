#include "elf/demangle.h"

#include <string.h>

#include <libiberty/demangle.h>
#undef ARRAY_SIZE

#include "base/alloc.h"

/*
 * libiberty keeps its work on the stack and by default gives up near 1,000 characters, which
 * template-heavy code exceeds. Up to this length the stack has room many times over.
 */
#define MAX_UNGUARDED_LENGTH (8 * KIB)

char *demangle(const char *symbol)
{
	OWNED(free) char *bare = alloc__prefix(symbol, strcspn(symbol, "@"));
	int options = DMGL_AUTO | (strlen(bare) < MAX_UNGUARDED_LENGTH ? DMGL_NO_RECURSE_LIMIT : 0);

	return cplus_demangle(bare, options) ?: TAKE(bare);
}

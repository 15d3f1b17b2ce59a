#include "elf/demangle.h"

#include <setjmp.h>
#include <string.h>

#include <libiberty/demangle.h>
#undef ARRAY_SIZE

#include "base/alloc.h"

/*
 * libiberty keeps its work on the stack and by default gives up on C++ near 1,000 characters,
 * which template-heavy code exceeds. Up to this length the stack has room many times over.
 */
#define MAX_UNGUARDED_LENGTH (8 * KIB)
/* A name can refer to its own parts, and so double with every few characters. */
#define MAX_LENGTH (64 * KIB)

struct spelling {
	char text[MAX_LENGTH];
	size_t length;
	jmp_buf too_long;
};

static void append(const char *text, size_t length, void *context)
{
	struct spelling *spelling = context;

	if (length > MAX_LENGTH - spelling->length)
		longjmp(spelling->too_long, 1);
	memcpy(spelling->text + spelling->length, text, length);
	spelling->length += length;
}

static bool spell(struct spelling *spelling, const char *symbol)
{
	if (setjmp(spelling->too_long))
		return false;
	/* Rust first: its older names are also valid C++. */
	spelling->length = 0;
	if (rust_demangle_callback(symbol, 0, append, spelling))
		return true;
	spelling->length = 0;
	return cplus_demangle_v3_callback(
		symbol, strlen(symbol) < MAX_UNGUARDED_LENGTH ? DMGL_NO_RECURSE_LIMIT : 0, append,
		spelling);
}

char *demangle(const char *symbol)
{
	OWNED(free) char *bare = alloc__prefix(symbol, strcspn(symbol, "@"));
	struct spelling spelling;

	return spell(&spelling, bare) ? alloc__prefix(spelling.text, spelling.length) : TAKE(bare);
}

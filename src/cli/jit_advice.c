#include "cli/jit_advice.h"

#include <fnmatch.h>

#include "cli/say.h"
#include "symbols/jit_map.h"

#define MAX_WARNINGS 5
#define PYTHON_FUNCTION "py::"

/* Without the flag it has no anonymous code at all, so only its binary gives it away. */
static bool lacks_python_names(const struct profile *profile)
{
	bool python = false;

	vec__for_each(binary, &profile->binaries)
		python |= !fnmatch("?(lib)python3.@(1[2-9]|[2-9][0-9])*",
				   profile__text(profile, binary->name), FNM_EXTMATCH);
	for (symbol_id symbol = 0; python && symbol < profile->symbols.len; symbol++)
		python = strncmp(profile__symbol_name(profile, symbol), PYTHON_FUNCTION,
				 strlen(PYTHON_FUNCTION)) != 0;
	return python;
}

void warn_of_jits(const struct profile *profile)
{
	size_t count = 0;

	vec__for_each(fact, &profile->facts) {
		if (!strcmp(profile__text(profile, fact->name), JIT_FACT) && count++ < MAX_WARNINGS)
			say("warning: " JIT_FACT ": %s", profile__text(profile, fact->value));
	}
	if (count > MAX_WARNINGS)
		say("warning: no names for the JIT code of %zu more processes",
		    count - MAX_WARNINGS);
	if (lacks_python_names(profile))
		say("warning: no names for Python's functions; run python with -X perf");
}

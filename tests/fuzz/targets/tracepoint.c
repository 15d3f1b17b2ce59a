/* A tracepoint's format, as perf.data has it, and then after a form feed one of its records. */
#include "../fuzz.h"
#include "formats/tracepoints.h"

#define ID 77

const char *__lsan_default_suppressions(void);

/* It leaks a few words of an expression that it gives up on. */
const char *__lsan_default_suppressions(void)
{
	return "leak:libtraceevent\n";
}

static const char *find_function(void *context __unused_arg, u64 *address)
{
	*address &= ~0xffULL;
	return *address ? "function" : NULL;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	OWNED(tracepoints__free) struct tracepoints *formats = tracepoints__new(size % 8 == 1, 8);
	CLEANUP(vec__free) tracepoint_field_vec fields = { 0 };
	const u8 *end = memchr(data, '\f', size), zeroes[256] = { 0 };
	struct cursor in = cursor__over(data, size);

	if (!tracepoints__add(formats, "door",
			      cursor__split(&in, end ? (size_t)(end - data) : size)))
		return 0;
	cursor__take(&in, 1);
	tracepoints__add_strings(formats, in);
	tracepoints__name_functions(formats, find_function, NULL);
	tracepoints__fields(formats, ID, &fields);
	vec__for_each(field, &fields)
		CHECK(field->name);
	free(tracepoints__name(formats, ID));
	CHECK(strlen(tracepoints__describe(formats, ID, in)) < 16 * MIB);
	tracepoints__describe(formats, ID, cursor__over(zeroes, sizeof(zeroes)));
	return 0;
}

/* The text of tracepoints' records, from formats and records that may be anybody's. */
#include "formats/tracepoints.h"

#include "../support/test.h"

#define ID 77
#define FIELDS                                                                 \
	"name: visit\nID: 77\nformat:\n"                                       \
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n" \
	"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"           \
	"\tfield:__data_loc char[] name;\toffset:8;\tsize:4;\tsigned:0;\n"     \
	"\tfield:int count;\toffset:12;\tsize:4;\tsigned:1;\n"                 \
	"\tfield:unsigned long where;\toffset:16;\tsize:8;\tsigned:0;\n\nprint fmt: "

struct visit {
	u32 common[2];
	u16 name_offset, name_length;
	s32 count;
	u64 where;
	char name[8];
};

static const struct visit visit = { { 0 }, 24, 5, -3, 0xffff1234, "home" };

static const char *find_function(void *context __unused_arg, u64 *address)
{
	*address &= ~0xffULL;
	return "knock";
}

static char *describe(const char *expression, const void *record, size_t size)
{
	static const char strings[] = "0xffff1234 : \"a constant\\n\"\nrubbish\n0x1 : \"\n";
	OWNED(tracepoints__free) struct tracepoints *formats = tracepoints__new(false, 8);
	OWNED(free) char *format = alloc__format(FIELDS "%s\n", expression);

	assert_true(tracepoints__add(formats, "door", cursor__over(format, strlen(format))));
	assert_text(tracepoints__name(formats, ID), "door:visit");
	assert_null(tracepoints__name(formats, ID + 1));
	tracepoints__add_strings(formats, cursor__over(strings, strlen(strings)));
	tracepoints__name_functions(formats, find_function, NULL);
	return alloc__string(tracepoints__describe(formats, ID, cursor__over(record, size)));
}

#define assert_visit(expression, text) \
	assert_text(describe(expression, &visit, sizeof(visit)), text)

TEST(fields_are_printed_by_their_format)
{
	assert_visit("\"name=%s count=%d\", __get_str(name), REC->count", "name=home count=-3");
	assert_visit("\"%pS: %s, %lu\", REC->where, REC->where, REC->where / 65536",
		     "knock+0x34: a constant, 65535");
}

TEST(a_wild_expression_gives_the_list_of_fields)
{
	static const char *const wild[] = {
		"\"%d\", REC->count / REC->common_pid",
		"\"%d\", 1 % 0",
		"\"%s\", __print_hex(__get_str(name), REC->where)",
		"\"%d\", REC->name[REC->where]",
		"\"%*d\", REC->where, REC->count",
		"\"%s\", __print_symbolic(REC->missing, { 1, \"one\" })",
		"\"%s\", unheard_of(REC->count)",
		"\"%d\", REC->count / 2 / 4",
		"\"%d\", sizeof(int)",
		"\"%s\t, a%s\"",
		"\"%d\", \"\\\\\" + \"%s\"",
		"\"%d\", REC->count ? 0 : REC->name[0]",
		"\"%d\", __get_dynamic_array_len(name)",
		"\"%s\", __get_cpumask(name)",
		"\"%s\", __get_str(count)",
		"\"%s\", __print_symbolic(1, { REC->count, \"one\" })",
		"\"%ls\", __get_str(name)",
		"\"%d\", REC->count +",
	};

	array__for_each(expression, wild)
		assert_visit(*expression, "name=home count=-3 where=0xffff1234");
}

TEST(a_long_chain_of_operators_gives_the_list_of_fields)
{
	OWNED(free)
	char *chain = WRITTEN(out, {
		fputs("\"%d\", 1", out);
		for (int i = 0; i < 30000; i++)
			fputs("+1", out);
	});

	assert_visit(chain, "name=home count=-3 where=0xffff1234");
}

static bool takes_field(const char *declaration)
{
	OWNED(tracepoints__free) struct tracepoints *formats = tracepoints__new(false, 8);
	OWNED(free)
	char *format =
		alloc__format("name: a\nID: 1\nformat:\n\n\tfield:%s;\toffset:0;\tsize:8;\n\n"
			      "print fmt: \"\"\n",
			      declaration);

	return tracepoints__add(formats, "door", cursor__over(format, strlen(format)));
}

TEST(fields_are_declared_as_kernels_declare_them)
{
	assert_true(takes_field("const char __attribute__((btf_type_tag(\"user\"))) * path"));
	assert_true(takes_field("__u8 address[sizeof(struct in6_addr) / 2]"));
	assert_false(takes_field("__attribute__((user)) path"));
	assert_false(takes_field("char name[8"));
	assert_false(takes_field("char \"name"));
}

TEST(a_record_that_does_not_fit_has_no_text)
{
	struct visit far = visit;

	far.name_offset = 30;
	assert_text(describe("\"%s\", __get_str(name)", &far, sizeof(far)), "");
	for (size_t size = 0; size < offsetof(struct visit, name) + visit.name_length; size++)
		assert_text(describe("\"%s\", __get_str(name)", &visit, size), "");
}

TEST(a_format_that_is_cut_is_refused)
{
	for (size_t size = 0; size < strlen(FIELDS) - 1; size++) {
		OWNED(tracepoints__free) struct tracepoints *formats = tracepoints__new(false, 8);

		assert_false(tracepoints__add(formats, "door", cursor__over(FIELDS, size)));
		assert_string_equal(
			tracepoints__describe(formats, ID, cursor__over(&visit, sizeof(visit))),
			"");
	}
}

RUN_TESTS(cmocka_unit_test(fields_are_printed_by_their_format),
	  cmocka_unit_test(a_wild_expression_gives_the_list_of_fields),
	  cmocka_unit_test(a_long_chain_of_operators_gives_the_list_of_fields),
	  cmocka_unit_test(fields_are_declared_as_kernels_declare_them),
	  cmocka_unit_test(a_record_that_does_not_fit_has_no_text),
	  cmocka_unit_test(a_format_that_is_cut_is_refused))

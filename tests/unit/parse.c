/* The numbers and lists that people type. */
#include "base/parse.h"

#include <sys/mman.h>
#include <unistd.h>

#include "../support/test.h"
#include "base/file.h"

/* The items, each with a | after it; or the error. */
static char *list(const char *text)
{
	CLEANUP(string_vec__free) string_vec items = { 0 };
	OWNED(error__free) struct error *error = parse__list(text, &items);

	if (error)
		return alloc__string(error->message);
	return WRITTEN(out, {
		vec__for_each(item, &items)
			fprintf(out, "%s|", *item);
	});
}

static struct error *list_in_file(const char *contents, size_t size, string_vec *items)
{
	CLEANUP(fd__close) int fd = memfd_create("list", 0);
	OWNED(free) char *text = alloc__format("first,file:///proc/self/fd/%d,last", fd);

	assert_int_equal(write(fd, contents, size), size);
	return parse__list(text, items);
}

TEST(items_are_trimmed_and_empty_ones_dropped)
{
	assert_text(list(" a , b c,,d,"), "a|b c|d|");
	assert_text(list(" , "), "the list is empty");
}

TEST(a_comma_in_brackets_belongs_to_its_item)
{
	assert_text(list("map<int, pair<a, b>>::at,f(a, b),g"),
		    "map<int, pair<a, b>>::at|f(a, b)|g|");
	assert_text(list("operator<,operator<<,g"), "operator<|operator<<|g|");
	assert_text(list("operator->,g"), "operator->|g|");
}

TEST(a_file_gives_its_lines)
{
	static const char contents[] =
		"\xef\xbb\xbf# note\r\none\r\n\r\n  two, three \n\t# note\nfour";
	static const char *const expected[] = { "first", "one", "two, three", "four", "last" };
	CLEANUP(string_vec__free) string_vec items = { 0 };

	assert_ok(list_in_file(contents, strlen(contents), &items));
	assert_int_equal(items.len, ARRAY_SIZE(expected));
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		assert_string_equal(items.at[i], expected[i]);
}

TEST(a_file_must_be_text_that_lists_something)
{
	CLEANUP(string_vec__free) string_vec items = { 0 };

	assert_fails(list_in_file("# note\n", 7, &items), "lists nothing");
	assert_fails(list_in_file("a\0b\0", 4, &items), "UTF-8");
	assert_fails(parse__list("file:///proc/self/missing", &items),
		     "cannot read /proc/self/missing");
}

TEST(integers_are_whole_and_in_range)
{
	static const char *const wrong[] = {
		"", "0", "101", "-1", "+1", " 1", "1x", "1.0", "0x10"
	};
	u64 value;

	assert_ok(parse__integer("100", 1, 100, &value));
	assert_int_equal(value, 100);
	array__for_each(text, wrong)
		assert_fails(parse__integer(*text, 1, 100, &value), "from 1 to 100");
	assert_fails(parse__integer("18446744073709551616", 0, UINT64_MAX, &value), "whole number");
}

TEST(reals_are_finite_and_in_range)
{
	static const char *const wrong[] = { "", "nan", "inf", "-0.1", "1,5", "2s", "100.1" };
	double value;

	assert_ok(parse__real(".25", 0, 100, &value));
	assert_true(value == 0.25);
	array__for_each(text, wrong)
		assert_fails(parse__real(*text, 0, 100, &value), "from 0 to 100");
}

TEST(cpus_have_ranges_and_ids_do_not)
{
	static const char *const wrong[] = { "3-1", "1-", "-1", "1-2-3", "65536", "all" };
	static const u32 expected[] = { 0, 2, 3, 4, 42, 7 };
	CLEANUP(vec__free) u32_vec numbers = { 0 };

	assert_ok(parse__cpus("0,2-4\n", &numbers));
	assert_ok(parse__ids("42, 7", &numbers));
	assert_int_equal(numbers.len, ARRAY_SIZE(expected));
	assert_memory_equal(numbers.at, expected, sizeof(expected));
	array__for_each(text, wrong)
		assert_fails(parse__cpus(*text, &numbers), "whole number");
	assert_fails(parse__ids("1-3", &numbers), "'1-3'");
	assert_fails(parse__ids("2147483648", &numbers), "whole number");
}

RUN_TESTS(cmocka_unit_test(items_are_trimmed_and_empty_ones_dropped),
	  cmocka_unit_test(a_comma_in_brackets_belongs_to_its_item),
	  cmocka_unit_test(a_file_gives_its_lines),
	  cmocka_unit_test(a_file_must_be_text_that_lists_something),
	  cmocka_unit_test(integers_are_whole_and_in_range),
	  cmocka_unit_test(reals_are_finite_and_in_range),
	  cmocka_unit_test(cpus_have_ranges_and_ids_do_not))

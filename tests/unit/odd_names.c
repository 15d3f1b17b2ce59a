/* Names are arbitrary bytes. None may act on a terminal, or break a line or a field. */
#include "../support/render.h"

TEST(text_spells_out_what_is_not_printable)
{
	PROFILE profile =
		INVENT({ 3, "red\033[31m\n", "tab\t" }, { 1, "é\xff\xc2\x9b", "cut\xe6\x97" });

	assert_text(render__text(profile, "-q -s comm,sym -g folded"),
		    "    75.00%  tab\\x09      [.] red\\x1b[31m\\x0a\n"
		    "75.00% red\\x1b[31m\\x0a\n"
		    "    25.00%  cut\\xe6\\x97  [.] é\\xff\\xc2\\x9b\n"
		    "25.00% é\\xff\\xc2\\x9b\n");
}

TEST(no_view_lets_a_control_character_through)
{
	static const char *const views[] = {
		"-s +pid,process,cmdline", "-H -g", "-g flat", "-t ,", "--parent .", "--json -g"
	};
	PROFILE profile = INVENT({ 1, "\033lib!\033f\r > \ag", "\033]0;", .event = "\033c" });

	array__for_each(view, views) {
		OWNED(free) char *text = render__text(profile, *view);

		assert_non_null(strstr(text, "]0;"));
		assert_null(strpbrk(text, "\033\r\a"));
	}
}

TEST(a_field_never_holds_its_separator)
{
	PROFILE profile = INVENT({ 1, "[u8; 4] > operator|", "a|b;c\n" });

	assert_rows(profile, "-s comm,sym -g folded",
		    "100.00%|a.b;c\\x0a|[.] operator.\n100.00% operator|;[u8: 4]\n");
	assert_rows(profile, "-s sym -t .", "100_00%.[_] operator|\n");
	assert_text(render__folded(profile, ""), "a|b:c\\x0a;[u8: 4];operator| 1\n");
}

TEST(json_keeps_all_that_is_valid)
{
	PROFILE profile = INVENT({ 1, "bad\xff\xed\xa0\x80\xf4\x90\x80\x80", "\"\\\n\033é😀" });
	json_auto_t *events = render__json(profile, "-g");
	const char *comm = "", *symbol = "", *frame = "";

	assert_int_equal(json_unpack(events, "[{s:[{s:{s:s,s:s},s:[{s:s}]}]}]", "entries", "keys",
				     "comm", &comm, "symbol", &symbol, "chains", "frame", &frame),
			 0);
	assert_string_equal(comm, "\"\\\n\033é😀");
	assert_string_equal(symbol, "bad\\xff\\xed\\xa0\\x80\\xf4\\x90\\x80\\x80");
	assert_string_equal(frame, symbol);
}

RUN_TESTS(cmocka_unit_test(text_spells_out_what_is_not_printable),
	  cmocka_unit_test(no_view_lets_a_control_character_through),
	  cmocka_unit_test(a_field_never_holds_its_separator),
	  cmocka_unit_test(json_keeps_all_that_is_valid))

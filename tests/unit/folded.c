/* The folded export. */
#include "../support/render.h"

TEST(lines_are_sorted_and_kernel_frames_marked)
{
	PROFILE profile = invent__machine();

	assert_text(render__folded(profile, ""), "db;start;query;memcpy 13\n"
						 "db;start;query;sys_read_[k];copy_[k] 12\n"
						 "web;main;load;parse 15\n"
						 "web;main;serve;parse 40\n"
						 "worker;main;serve;memcpy 20\n");
}

TEST(stacks_that_read_alike_are_one_line)
{
	PROFILE profile = INVENT({ 1, "main > f" }, { 2, "main@1 > f@2", .cpu = 1 },
				 { 4, "main > lib!f", .pid = 2 }, { 8, "main" },
				 { 16, "main > f", .event = "faults" });

	assert_text(render__folded(profile, ""), "app;main 8\napp;main;f 7\n");
}

TEST(what_is_not_known_is_said)
{
	PROFILE profile = INVENT({ 1, "[incomplete] > app+0x10 > [unknown]" }, { 2, "" });

	assert_text(render__folded(profile, ""), "app 2\napp;[incomplete];app+0x10;[unknown] 1\n");
}

TEST(filters_apply)
{
	PROFILE profile = invent__machine();

	assert_text(render__folded(profile, "--comms web --cpu 1"), "web;main;load;parse 15\n");
	assert_text(render__folded(profile, "--parent serve -x --dsos libc.so"),
		    "worker;main;serve;memcpy 20\n");
}

TEST(blocked_time_is_in_microseconds)
{
	PROFILE profile = INVENT({ 1, "wait", .period = 1400, .event = "off-cpu" },
				 { 3, "wait@1", .period = 2000400, .event = "off-cpu" });

	assert_text(render__folded(profile, ""), "app;wait 2002\n");
}

RUN_TESTS(cmocka_unit_test(blocked_time_is_in_microseconds),
	  cmocka_unit_test(lines_are_sorted_and_kernel_frames_marked),
	  cmocka_unit_test(stacks_that_read_alike_are_one_line),
	  cmocka_unit_test(what_is_not_known_is_said), cmocka_unit_test(filters_apply))

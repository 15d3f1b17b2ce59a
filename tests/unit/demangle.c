#include "elf/demangle.h"
#include "../support/test.h"

TEST(names_lose_parameters_hashes_and_versions)
{
	assert_text(demangle("_ZN2ns3BoxIiE4openEPKc"), "ns::Box<int>::open");
	assert_text(demangle("_ZN4core3ptr13drop_in_place17h0123456789abcdefE"),
		    "core::ptr::drop_in_place");
	assert_text(demangle("_RNvCs1234_5crate4work"), "crate::work");
	assert_text(demangle("memcpy@@GLIBC_2.14"), "memcpy");
}

TEST(a_name_that_refers_to_itself_stays_as_it_is)
{
	assert_text(demangle("_RNvB_1a"), "_RNvB_1a");
}

/* Each template takes the one before it twice. */
TEST(a_name_that_would_be_huge_stays_as_it_is)
{
	OWNED(free)
	char *name = WRITTEN(out, {
		fputs("_Z1fI1pIiiE", out);
		for (const char *last = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *last; last++)
			fprintf(out, "S0_IS%c_S%c_E", *last, *last);
		fputs("Evv", out);
	});

	assert_text(demangle("_Z1fI1pIiiES0_IS1_S1_EEvv"),
		    "f<p<int, int>, p<p<int, int>, p<int, int> > >");
	assert_text(demangle(name), name);
}

RUN_TESTS(cmocka_unit_test(names_lose_parameters_hashes_and_versions),
	  cmocka_unit_test(a_name_that_refers_to_itself_stays_as_it_is),
	  cmocka_unit_test(a_name_that_would_be_huge_stays_as_it_is))

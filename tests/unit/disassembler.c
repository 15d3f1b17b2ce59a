#include <elf.h>

#include "../support/test.h"
#include "elf/disassembler.h"
#include "elf/short_name.h"

#define ADDRESS 0x1000
#define CODE(bytes) cursor__over(bytes, sizeof(bytes) - 1)

static struct decoded decode(u16 machine, enum syntax syntax, struct cursor *code)
{
	OWNED(disassembler__free) struct disassembler *disassembler = NULL;
	struct decoded decoded;

	assert_ok(disassembler__new(machine, syntax, &disassembler));
	disassembler__step(disassembler, code, ADDRESS, &decoded);
	return decoded;
}

TEST(spelling_is_objdumps)
{
	const struct {
		struct cursor code;
		const char *att, *intel;
	} cases[] = {
		{ CODE("\x0f\xb6\x07"), "movzbl (%rdi),%eax", "movzx  eax,BYTE PTR [rdi]" },
		{ CODE("\x48\x63\xfe"), "movslq %esi,%rdi", "movsxd rdi,esi" },
		{ CODE("\x48\x98"), "cltq", "cdqe" },
		{ CODE("\x0f\x9f\xc2"), "setg   %dl", "setg   dl" },
		{ CODE("\xf0\xff\x45\x18"), "lock incl 0x18(%rbp)",
		  "lock inc DWORD PTR [rbp+0x18]" },
		{ CODE("\xff\x50\x08"), "call   *0x8(%rax)", "call   QWORD PTR [rax+0x8]" },
		{ CODE("\x83\xff\x8c"), "cmp    $0xffffff8c,%edi", "cmp    edi,0xffffff8c" },
		{ CODE("\xdb\x2c\x24"), "fldt   (%rsp)", "fld    TBYTE PTR [rsp]" },
		{ CODE("\x9b\xdf\xe0"), "fstsw  %ax", "fstsw  ax" },
		{ CODE("\xf2\x0f\x10\x07"), "movsd  (%rdi),%xmm0", "movsd  xmm0,QWORD PTR [rdi]" },
		{ CODE("\xf2\x0f\xc2\xc1\x01"), "cmpltsd %xmm1,%xmm0", "cmpltsd xmm0,xmm1" },
		{ CODE("\x62\xe1\x7f\x49\x7f\x00"), "vmovdqu8 %zmm16,(%rax){%k1}",
		  "vmovdqu8 ZMMWORD PTR [rax]{k1},zmm16" },
		{ CODE("\x06"), "(bad)", "(bad)" },
	};

	array__for_each(each, cases) {
		struct cursor first = each->code, second = each->code;

		assert_string_equal(decode(EM_X86_64, SYNTAX_ATT, &first).text, each->att);
		assert_string_equal(decode(EM_X86_64, SYNTAX_INTEL, &second).text, each->intel);
		assert_int_equal(cursor__left(&first), 0);
	}
}

TEST(jumps_calls_and_data_give_their_addresses)
{
	const struct {
		struct cursor code;
		enum flow flow;
		enum reference reference;
		u64 target;
	} cases[] = {
		{ CODE("\x74\xfe"), FLOW_BRANCH, REFERS_TO_CODE, ADDRESS },
		{ CODE("\xeb\x10"), FLOW_JUMP, REFERS_TO_CODE, ADDRESS + 0x12 },
		{ CODE("\xe8\x00\x01\x00\x00"), FLOW_CALL, REFERS_TO_CODE, ADDRESS + 0x105 },
		{ CODE("\xff\x15\x00\x01\x00\x00"), FLOW_CALL, REFERS_TO_DATA, ADDRESS + 0x106 },
		{ CODE("\xff\xe0"), FLOW_JUMP, REFERS_TO_NOTHING, 0 },
		{ CODE("\xc3"), FLOW_RETURN, REFERS_TO_NOTHING, 0 },
	};

	array__for_each(each, cases) {
		struct cursor code = each->code;
		struct decoded decoded = decode(EM_X86_64, SYNTAX_ATT, &code);

		assert_int_equal(decoded.flow, each->flow);
		assert_int_equal(decoded.reference, each->reference);
		assert_int_equal(decoded.target, each->target);
	}
}

TEST(any_bytes_are_stepped_over_exactly)
{
	u64 seed = 1;

	for (int round = 0; round < 20000; round++) {
		size_t size = 1 + random_below(&seed, 24);
		OWNED(free) u8 *bytes = alloc__zeroed(size, 1);
		struct cursor code = cursor__over(bytes, size);

		for (size_t i = 0; i < size; i++)
			bytes[i] = random_below(&seed, 256);
		while (cursor__left(&code)) {
			struct decoded decoded =
				decode(round & 1 ? EM_386 : EM_X86_64,
				       round & 2 ? SYNTAX_INTEL : SYNTAX_ATT, &code);

			assert_in_range(decoded.size, 1, INSTRUCTION_MAX_SIZE);
			assert_in_range(strlen(decoded.text), 1, sizeof(decoded.text) - 2);
		}
		assert_false(code.overrun);
	}
}

TEST(another_cpu_is_refused)
{
	struct disassembler *disassembler;

	assert_fails(disassembler__new(EM_S390, SYNTAX_ATT, &disassembler), "another CPU");
}

TEST(short_names_lose_only_the_arguments_of_templates)
{
	assert_text(short_name("std::vector<int, std::allocator<int> >::operator[]"),
		    "std::vector::operator[]");
	assert_text(short_name("std::operator< <char>"), "std::operator<");
	assert_text(short_name("std::operator<< <char>"), "std::operator<<");
	assert_text(short_name("box<int>::operator->"), "box::operator->");
	assert_text(short_name("<Range<A> as Iterator>::next"), "<Range as Iterator>::next");
	assert_text(short_name("broken<int"), "broken<int");
	assert_true(short_name__stands_for("sort", "std::sort<int*>"));
	assert_true(short_name__stands_for("std::sort", "std::sort<int*>"));
	assert_false(short_name__stands_for("sort", "std::stable_sort<int*>"));
}

RUN_TESTS(cmocka_unit_test(spelling_is_objdumps),
	  cmocka_unit_test(jumps_calls_and_data_give_their_addresses),
	  cmocka_unit_test(any_bytes_are_stepped_over_exactly),
	  cmocka_unit_test(another_cpu_is_refused),
	  cmocka_unit_test(short_names_lose_only_the_arguments_of_templates))

#include "elf/trampolines.h"

#include <string.h>

#include "elf/cfi_rules.h"

/* sub $8, %rsp; call *%rcx; add $8, %rsp; ret */
#define CODE "\x48\x83\xec\x08\xff\xd1\x48\x83\xc4\x08\xc3"
#define SUB_SIZE 4
#define ENDBR "\xf3\x0f\x1e\xfa"

struct trampolines trampolines__recognise(const u8 head[TRAMPOLINES_HEAD_SIZE])
{
	size_t lead = memcmp(head, ENDBR, strlen(ENDBR)) ? 0 : strlen(ENDBR);
	size_t size = lead + strlen(CODE);
	const u8 *next = memmem(head + size, TRAMPOLINES_HEAD_SIZE - size, head, size);

	if (!next || memcmp(head + lead, CODE, strlen(CODE)))
		return (struct trampolines){ 0 };
	return (struct trampolines){ next - head, lead };
}

void trampolines__paint(struct trampolines trampolines, struct rule_painter *painter)
{
	rule_painter__paint(painter, 0, TRAMPOLINES_ARENA_SIZE, RULE_FROM_SP(RULE_PLAIN, 0, 8));
	for (u64 at = trampolines.lead; at < TRAMPOLINES_ARENA_SIZE; at += trampolines.stride)
		rule_painter__paint(painter, at + SUB_SIZE, at + strlen(CODE) - 1,
				    RULE_FROM_SP(RULE_PLAIN, 8, 8));
}

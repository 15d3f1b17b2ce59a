/*
 * The rules of x86 code: its tables, over those of the well-known code that comes without any.
 * That is entry points, start-up code, the PLTs of lld and mold, glibc's clone and makecontext, and
 * musl's threads and signals.
 */
#include "elf/cfi_rules.h"
#include "elf/x86.h"

/* glibc's loader goes on from its entry point for this long, calling but never returning. */
#define ENTRY_SIZE 80
/* Where a signal frame has the interrupted stack pointer. */
#define SIGNAL_SP_OFFSET 160
#define SYSCALL_LAST_BYTE 0x05
#define MAX_PADDING 15

static void paint_plt(const struct image *image, const struct section *plt,
		      struct rule_painter *painter)
{
	struct cursor code = image__section_bytes(image, plt->name, NULL);
	const u8 *start = code.at;
	u32 words = 0, word_size = image__word_size(image);

	while (cursor__left(&code)) {
		u64 address = plt->header.sh_addr + (code.at - start);
		enum x86_stub_step step = x86__stub_step(&code);

		/* The stubs of ld and lld come to the common first entry with their number pushed.
		 */
		if (address == plt->header.sh_addr && step == X86_PUSH_MEMORY)
			words = 1;
		if (step == X86_UNKNOWN)
			return;
		rule_painter__paint(painter, address, plt->header.sh_addr + (code.at - start),
				    RULE_FROM_SP(RULE_PLAIN, words * word_size, word_size));
		words = step == X86_JUMP ? 0 : words + (step != X86_NO_EFFECT);
	}
}

/* .init and .fini are each one function: sub $8, %rsp; some calls; add $8, %rsp; ret. */
static void paint_init(const struct image *image, const struct section *init,
		       struct rule_painter *painter)
{
	struct cursor code = image__section_bytes(image, init->name, NULL);
	u64 start = init->header.sh_addr, end = start + cursor__left(&code);
	const u8 *sub =
		code.at ? memmem(code.at, MIN(cursor__left(&code), 8), "\x48\x83\xec\x08", 4)
			: NULL;

	if (!sub || code.end - sub < 9 || memcmp(code.end - 5, "\x48\x83\xc4\x08\xc3", 5))
		return;
	rule_painter__paint(painter, start, end, RULE_FROM_SP(RULE_PLAIN, 0, 8));
	rule_painter__paint(painter, start + (sub + 4 - code.at), end - 1,
			    RULE_FROM_SP(RULE_PLAIN, 8, 8));
}

static void paint_entry(const struct image *image, const struct cfi *cfi, struct cursor code,
			u64 origin, struct rule_painter *painter)
{
	u64 entry = image->header.e_entry;
	size_t next = cfi__first_ending_after(cfi, entry);
	u64 end = entry + ENTRY_SIZE;

	/* A library's entry is often just the start of its code. */
	if (entry - origin >= cursor__left(&code) || cfi__find(cfi, entry))
		return;
	cursor__take(&code, entry - origin);

	size_t size = x86__entry_size(code);
	if (next < cfi->ranges.len)
		end = MIN(end, cfi->ranges.at[next].start);
	rule_painter__paint(painter, entry, size == SIZE_MAX ? end : entry + size,
			    RULE_OF_KIND(RULE_ENTRY));
}

/* `code` is at `address`, and no table describes it. */
static void paint_gap(struct cursor code, u64 address, struct rule_painter *painter)
{
	const struct {
		const char *bytes;
		size_t size, before, after;
		struct walk_rule rule;
	} patterns[] = {
		/* mov $15, %rax; syscall. A handler's return address is looked up one byte early.
		 */
		{ "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05",
		  9,
		  1,
		  0,
		  { .kind = RULE_SIGNAL, .base = ARCH_SP, .offset = SIGNAL_SP_OFFSET } },
		/* syscall; test %rax, %rax; jl: and then a jz and a ret. */
		{ "\x0f\x05\x48\x85\xc0\x7c", 6, 0, 4, RULE_FROM_SP(RULE_CLONE, 0, 8) },
		/* musl starts a thread: it sets the signal mask, calls the function, and exits. */
		{ "\x0f\x05\x48\x8b\x7b\x08\xff\x13\x48\x89\xc7\xe8", 12, 0, 4,
		  RULE_OF_KIND(RULE_ENTRY) },
		/*
		 * gcc's start-up code is the first to touch each library, and so takes its page
		 * faults: frame_dummy, the start of __do_global_dtors_aux, and the two that deal
		 * with TM clones.
		 */
		{ "\x00\xf3\x0f\x1e\xfa\xe9\x77\xff\xff\xff", 10, 0, 0,
		  RULE_FROM_SP(RULE_PLAIN, 0, 8) },
		{ "\xf3\x0f\x1e\xfa\x80\x3d", 6, 0, 8, RULE_FROM_SP(RULE_PLAIN, 0, 8) },
		{ "\x48\x29\xfe\x48\x89\xf0\x48\xc1\xee\x3f", 10, 14, 33,
		  RULE_FROM_SP(RULE_PLAIN, 0, 8) },
		{ "\x48\x39\xf8\x74\x15\x48\x8b\x05", 8, 14, 19, RULE_FROM_SP(RULE_PLAIN, 0, 8) },
	};

	/* Most gaps are only padding. */
	if (!cursor__left(&code) || (cursor__left(&code) <= MAX_PADDING &&
				     !memchr(code.at, SYSCALL_LAST_BYTE, cursor__left(&code))))
		return;
	array__for_each(pattern, patterns) {
		for (const u8 *at = code.at;
		     (at = memmem(at, code.end - at, pattern->bytes, pattern->size)); at++) {
			u64 start = address + (at - code.at);

			rule_painter__paint(painter, start - pattern->before,
					    start + pattern->size + pattern->after, pattern->rule);
		}
	}
}

static void paint_gaps(const struct cfi *cfi, struct cursor code, u64 address,
		       struct rule_painter *painter)
{
	for (size_t next = cfi__first_ending_after(cfi, address); cursor__left(&code); next++) {
		const struct cfi_range *range =
			next < cfi->ranges.len ? &cfi->ranges.at[next] : NULL;
		u64 gap = range ? range->start - MIN(range->start, address) : UINT64_MAX;

		paint_gap(cursor__over(code.at, MIN(gap, cursor__left(&code))), address, painter);
		if (!range)
			break;
		if (gap && cursor__take(&code, gap) && x86__starts_context(code))
			rule_painter__paint(painter, range->start - 1, range->start,
					    RULE_OF_KIND(RULE_COROUTINE));
		cursor__take(&code, range->start + range->size - address - gap);
		address = range->start + range->size;
	}
}

void x86__paint_rules(const struct image *image, const struct cfi *cfi,
		      struct rule_painter *painter)
{
	CLEANUP(vec__free) byte_vec bytes = { 0 };
	u64 origin = image__read_around(image, painter->start, painter->end, ENTRY_SIZE, &bytes);
	struct cursor code = cursor__over(bytes.at, bytes.len);
	struct section section = { 0 };

	while (image__next_section(image, &section)) {
		if (section.header.sh_addr >= painter->end ||
		    section.header.sh_addr + section.header.sh_size <= painter->start)
			continue;
		if (section__is_plt(&section))
			paint_plt(image, &section, painter);
		else if (!strcmp(section.name, ".init") || !strcmp(section.name, ".fini"))
			paint_init(image, &section, painter);
	}
	paint_entry(image, cfi, code, origin, painter);
	if (image__word_size(image) == 8)
		paint_gaps(cfi, code, origin, painter);
	cfi__paint(cfi, painter);
}

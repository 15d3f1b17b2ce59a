/*
 * The rules of arm64 code. Tables come first, but much has none: PLTs, .init, the vDSO, musl. And
 * those of LLVM before 15 hold only between a function's prologue and its epilogue.
 */
#include "elf/arm64_frames.h"
#include "elf/cfi_row.h"
#include "elf/cfi_rules.h"

/* The code that is read beyond the painter's range, in which to find a way out. */
#define MARGIN (8 * KIB)
/* Where a signal frame has the interrupted stack pointer. */
#define SIGNAL_SP_OFFSET 560
#define SVC 0xd4000001

struct job {
	const struct cfi *cfi;
	struct rule_painter *painter;
	struct cursor code;
	u64 origin;
	arm64_frame_vec frames;
};

/* As much of a range as has been read. Moves `*start` to where that is. */
static struct cursor job__code(const struct job *job, u64 *start, u64 end)
{
	u64 size = cursor__left(&job->code);
	u64 first = MIN(MAX(*start, job->origin) - job->origin, size);
	u64 last = MIN(MAX(end, job->origin) - job->origin, size);

	*start = job->origin + first;
	return cursor__over(job->code.at + first, MAX(first, last) - first);
}

static struct cfi_place place_at(s32 depth)
{
	return (struct cfi_place){ depth ? CFI_FROM_BASE : CFI_SAME, -depth };
}

static void paint_frame(struct rule_painter *painter, u64 start, u64 end, struct arm64_frame frame)
{
	const struct cfi_entry entry = { .word_size = sizeof(u64), .return_column = ARM64_LINK };
	struct cfi_row row = { .base_column = frame.on_fp ? ARM64_FP : ARM64_SP,
			       .base_offset = frame.offset };

	for (int column = 0; column < CFI_COLUMNS; column++)
		row.places[column] = column == ARM64_FP	    ? place_at(frame.fp_depth)
				     : column == ARM64_LINK ? place_at(frame.link_depth)
							    : (struct cfi_place){ CFI_ELSEWHERE };
	cfi_row__paint(&row, &entry, painter, start, end);
}

static void job__paint_frames(const struct job *job, u64 start)
{
	const struct arm64_frame *frames = job->frames.at;

	for (size_t first = 0, end = 1; first < job->frames.len; end++) {
		if (end < job->frames.len && arm64_frame__equals(frames[first], frames[end]))
			continue;
		if (frames[first].known)
			paint_frame(job->painter, start + first * ARM64_SIZE,
				    start + end * ARM64_SIZE, frames[first]);
		first = end;
	}
}

static void job__paint_gap(struct job *job, u64 start, u64 end)
{
	struct cursor code = job__code(job, &start, end);

	arm64_frames__read(&job->frames, code);
	arm64_frames__add_dead_ends(&job->frames, code);
	job__paint_frames(job, start);
}

struct one_rule {
	struct rule_painter painter;
	struct walk_rule rule;
};

static void keep_rule(struct rule_painter *painter, u64 start __unused_arg, u64 end __unused_arg,
		      struct walk_rule rule)
{
	((struct one_rule *)painter)->rule = rule;
}

/* A table that still has a frame at the function's last exit knows nothing of epilogues. */
static void job__amend_function(struct job *job, u64 start, u64 end)
{
	struct cursor code = job__code(job, &start, end);
	size_t after = cursor__left(&code) / ARM64_SIZE;

	while (after && !arm64__is_exit(code, after - 1))
		after--;
	if (!after)
		return;

	u64 exit = start + (after - 1) * ARM64_SIZE;
	struct one_rule at_exit = { { exit, exit + 1, keep_rule } };
	cfi__paint(job->cfi, &at_exit.painter);
	if (at_exit.rule.kind == RULE_PLAIN ||
	    (at_exit.rule.kind == RULE_RETURN_IN_REGISTER && at_exit.rule.offset)) {
		arm64_frames__read(&job->frames, code);
		job__paint_frames(job, start);
	}
}

static void job__paint_functions(struct job *job)
{
	const struct cfi *cfi = job->cfi;
	u64 done = job->origin, end = job->origin + cursor__left(&job->code);

	for (size_t at = cfi__first_ending_after(cfi, done);
	     at < cfi->ranges.len && cfi->ranges.at[at].start < end; at++) {
		const struct cfi_range *range = &cfi->ranges.at[at];

		job__paint_gap(job, done, range->start);
		done = range->start + range->size;
		job__amend_function(job, range->start, done);
	}
	job__paint_gap(job, done, end);
}

/* Only the entries that go on to the loader push anything: once, and with no pop. */
static void job__paint_plt(const struct job *job, const GElf_Shdr *plt)
{
	struct arm64_frame frame = { .known = true };
	u64 address = plt->sh_addr;
	struct cursor code = job__code(job, &address, address + plt->sh_size);

	for (; cursor__left(&code); address += ARM64_SIZE) {
		u32 word = cursor__u32(&code);

		paint_frame(job->painter, address, address + ARM64_SIZE, frame);
		if (arm64__branch(word).flow == FLOW_JUMP)
			frame.offset = 0;
		else if (arm64__effect(word).sp_change < 0)
			frame.offset = -arm64__effect(word).sp_change;
	}
}

/* Where stacks begin, and where the kernel has put a frame. */
static void job__paint_landmarks(const struct job *job)
{
	const struct walk_rule entry = RULE_OF_KIND(RULE_ENTRY), clone = RULE_IN_LINK(RULE_CLONE);
	const struct {
		u32 words[3];
		/* In bytes, from the first of them. */
		s32 start, end;
		struct walk_rule rule;
	} landmarks[] = {
		/* mov x8, #139; svc. A handler's return address is looked up one byte early. */
		{ { 0xd2801168, SVC },
		  -1,
		  8,
		  { .kind = RULE_SIGNAL, .base = ARCH_SP, .offset = SIGNAL_SP_OFFSET } },
		/* glibc's clone and clone3: svc; cmp x0, #0; b.eq. And musl's: svc; cbz x0; ret. */
		{ { 0xd2801b88, SVC, 0xf100001f }, 4, 16, clone },
		{ { 0xd2803668, SVC, 0xf100001f }, 4, 16, clone },
		{ { SVC, 0xb4000040, 0xd65f03c0 }, 0, 8, clone },
		/* musl's new thread: ldp x1, x0, [sp], #16; blr x1; and then it exits. */
		{ { 0xa8c103e1, 0xd63f0020 }, 0, 16, entry },
		/* musl's programs and loader: mov x29, #0; mov x30, #0; mov x0, sp. */
		{ { 0xd280001d, 0xd280001e, 0x910003e0 }, 0, 28, entry },
	};
	u64 address = job->origin;

	for (struct cursor code = job->code; cursor__left(&code); address += ARM64_SIZE) {
		u32 word = cursor__u32(&code);

		array__for_each(mark, landmarks) {
			if (word == mark->words[0] && arm64__word(code, 0) == mark->words[1] &&
			    (!mark->words[2] || arm64__word(code, 1) == mark->words[2]))
				rule_painter__paint(job->painter, address + mark->start,
						    address + mark->end, mark->rule);
		}
	}
}

/* glibc has the function of a makecontext return to: a hint; mov x0, x19; cbnz x0; b exit. */
static void job__paint_contexts(const struct job *job)
{
	const struct cfi *cfi = job->cfi;

	for (size_t at = cfi__first_ending_after(cfi, job->painter->start);
	     at < cfi->ranges.len && cfi->ranges.at[at].start <= job->painter->end; at++) {
		u64 start = cfi->ranges.at[at].start;
		struct cursor code = job__code(job, &start, start + cfi->ranges.at[at].size);
		size_t first = arm64__is_hint(arm64__word(code, 0));

		if (cursor__left(&code) == (first + 3) * ARM64_SIZE &&
		    arm64__word(code, first) == 0xaa1303e0 &&
		    (arm64__word(code, first + 1) & 0xff00001f) == 0xb5000000)
			rule_painter__paint(job->painter, start - 1, start + cursor__left(&code),
					    RULE_OF_KIND(RULE_COROUTINE));
	}
}

void arm64__paint_rules(const struct image *image, const struct cfi *cfi,
			struct rule_painter *painter)
{
	CLEANUP(vec__free) byte_vec bytes = { 0 };
	struct job job = { cfi, painter };
	struct section section = { 0 };

	cfi__paint(cfi, painter);
	job.origin = image__read_around(image, painter->start, painter->end, MARGIN, &bytes);
	job.code = cursor__over(bytes.at, bytes.len);
	if (!bytes.len)
		return;
	job__paint_functions(&job);
	while (image__next_section(image, &section)) {
		if (section__is_plt(&section))
			job__paint_plt(&job, &section.header);
	}
	job__paint_landmarks(&job);
	job__paint_contexts(&job);
	vec__free(&job.frames);
}

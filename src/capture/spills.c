#include "capture/spills.h"

void spills__free(spill_vec *spills)
{
	vec__for_each(spill, spills) {
		vec__free(&spill->log);
		vec__free(&spill->pages);
	}
	vec__free(spills);
}

const struct abi_spill *spill__sample(const struct spill *spill)
{
	return (const void *)(spill->log.at + spill->log.len - ABI_WORDS(struct abi_spill));
}

/* Drops the pages of a sample that found no room in the ring after them. */
static struct spill *spill_assembler__partial(struct spill_assembler *assembler, u32 seat,
					      u64 serial)
{
	vec__extend_to(&assembler->partial, seat + (size_t)1);

	struct spill *spill = &assembler->partial.at[seat];
	if (spill->pages.len && spill->pages.at[0].serial != serial)
		spill->pages.len = 0;
	return spill;
}

void spill_assembler__take(struct spill_assembler *assembler, const void *message, size_t size)
{
	const struct abi_page *page = message;

	if (page->head.kind == ABI_PAGE) {
		struct spill *spill = spill_assembler__partial(assembler, page->seat, page->serial);

		vec__append(&spill->pages, page, 1);
		return;
	}

	const struct abi_spill *sample =
		(const void *)((const u8 *)message + size - sizeof(*sample));
	struct spill *spill = spill_assembler__partial(assembler, sample->seat, sample->serial);
	vec__extend_to(&spill->log, ABI_LOG_START);
	vec__append(&spill->log, (const u64 *)message, size / sizeof(u64));
	assembler->bytes += size + spill->pages.cap * sizeof(*page);
	vec__push(&assembler->whole, *spill);
	*spill = (struct spill){ 0 };
}

void spill_assembler__free(struct spill_assembler *assembler)
{
	spills__free(&assembler->partial);
	spills__free(&assembler->whole);
}

static bool read_pages(void *source, void *to, u32 size, __u64 address)
{
	const struct spill *spill = source;

	vec__for_each(page, &spill->pages) {
		if (address - page->head.id < sizeof(page->bytes))
			return memcpy(to, page->bytes + (address - page->head.id), size);
	}
	memset(to, 0, size);
	return false;
}

static void spill__walk_on(struct spill *spill, struct unwinder *unwinder,
			   const struct spaces *spaces, u64_vec *log, size_t stack_position)
{
	const struct abi_spill *from = spill__sample(spill);
	const struct abi_sample *sample = &from->row.sample;
	const struct space *space = spaces__find(spaces, sample->pid, sample->time);
	enum walk_end end = unwinder__finish(unwinder, space, sample->time, &from->state,
					     read_pages, spill, log);
	struct abi_record *stack = (void *)&log->at[stack_position];

	stack->end = end;
	stack->words = log->len - stack_position;
	if (space && space__is_current(space, sample->time))
		unwinder__publish(unwinder, space, from->kernel_pid, from->space);
}

void spill__finish(struct spill *spill, struct unwinder *unwinder, const struct spaces *spaces,
		   u64_vec *log)
{
	struct abi_row row = spill__sample(spill)->row;

	vec__extend_to(log, ABI_LOG_START);

	size_t shift = log->len - ABI_LOG_START;
	vec__append(log, spill->log.at + ABI_LOG_START,
		    spill->log.len - ABI_LOG_START - ABI_WORDS(struct abi_spill));
	row.head.kind = ABI_ROW;
	row.detail += row.detail ? shift : 0;
	row.kernel_stack += row.kernel_stack ? shift : 0;
	row.user_stack += row.user_stack ? shift : 0;

	/* The user stack is the last record, so it can grow. */
	if (row.user_stack && ((struct abi_record *)&log->at[row.user_stack])->end == WALK_MISSED)
		spill__walk_on(spill, unwinder, spaces, log, row.user_stack);
	vec__append(log, (const u64 *)&row, ABI_WORDS(row));
}

#include "capture/sweep.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/table.h"
#include "capture/log.h"

/*
 * The kernel's buffer is 32 KiB. A visit that overflows it is made again, and what the first one
 * settled is gone; but visits stop when the buffer has as much as a read asks for.
 */
#define READ_SIZE (16 * KIB)

/* A thread that has been found waiting, by the id of its row. */
struct found {
	KEY(u64 row;)
	struct spill spill;
	/* It had not run by the time that its stack was read. */
	bool still_waiting;
};

typedef TABLE(struct found) found_table;

static void spill__read_stack(struct spill *spill, const struct abi_sleeper *sleeper)
{
	u64 sp = sleeper->spill.state.registers[ARCH_SP];
	u64 top = sleeper->stack_top - sp <= ABI_MAX_STACK_COPY ? sleeper->stack_top
								: sp + ABI_BLIND_STACK_COPY;
	struct abi_page page = { .head.id = (sp - ARCH_RED_ZONE) & -(u64)ARCH_PAGE_SIZE };

	for (; page.head.id <= top && top - page.head.id <= 2 * ABI_MAX_STACK_COPY;
	     page.head.id += sizeof(page.bytes)) {
		struct iovec to = { page.bytes, sizeof(page.bytes) };
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is another process's address. */
		struct iovec from = { (void *)page.head.id, sizeof(page.bytes) };

		if (process_vm_readv(sleeper->spill.row.sample.tid, &to, 1, &from, 1, 0) > 0)
			vec__append(&spill->pages, &page, 1);
		else if (page.head.id > sp)
			break;
	}
}

/* As if it had been sampled, and its walk had stopped at the first frame. */
static struct spill sleeper__spill(const struct abi_sleeper *sleeper)
{
	size_t depth = MAX(sleeper->kernel_size, 0) / sizeof(u64);
	bool cut = sleeper->kernel_size < 0 || depth == ARRAY_SIZE(sleeper->kernel_callers);
	struct abi_spill sample = sleeper->spill;
	struct spill spill = { 0 };

	vec__extend_to(&spill.log, ABI_LOG_START);
	sample.row.kernel_stack =
		log__add(&spill.log, ABI_STACK, cut ? WALK_KERNEL_CUT : WALK_COMPLETE,
			 sleeper->kernel_callers, depth * sizeof(u64));
	if (sample.row.sample.user_ip) {
		sample.row.user_stack = log__add(&spill.log, ABI_STACK, WALK_MISSED, NULL, 0);
		spill__read_stack(&spill, sleeper);
	}
	vec__append(&spill.log, (const u64 *)&sample, ABI_WORDS(sample));
	return spill;
}

static bool read_records(const struct probe *probe, u64_vec *words)
{
	CLEANUP(fd__close) int fd = probe__sweep(probe);
	ssize_t size = -1;

	while (fd >= 0 && size) {
		vec__reserve(words, READ_SIZE / sizeof(u64));
		size = read(fd, words->at + words->len, READ_SIZE);
		if (size < 0 && errno != EAGAIN)
			break;
		words->len += MAX(size, 0) / sizeof(u64);
	}
	return !size;
}

static bool sweep_once(const struct probe *probe, waited_vec *times, found_table *found)
{
	CLEANUP(vec__free) u64_vec words = { 0 };
	bool whole = read_records(probe, &words);
	const struct abi_record *record;

	for (size_t at = 0; at + ABI_WORDS(*record) <= words.len; at += record->words) {
		record = (const void *)&words.at[at];
		if (at + record->words > words.len)
			break;
		if (record->kind == ABI_SLEEPER) {
			const struct abi_sleeper *sleeper = (const void *)record;
			struct spill spill = sleeper__spill(sleeper);

			table__intern(found, { .row = sleeper->spill.row.head.id, .spill = spill });
			continue;
		}

		const struct abi_waited *waited = (const void *)record;
		struct found *thread = table__find(found, { .row = waited->row });
		if (thread)
			thread->still_waiting = record->end;
		vec__append(times, waited, 1);
	}
	return whole;
}

bool sweep__take(const struct probe *probe, waited_vec *times, struct spill_assembler *spills)
{
	CLEANUP(table__free) found_table found = { 0 };
	bool whole = sweep_once(probe, times, &found);

	/* What was read of a stack holds only if its thread is in the same wait afterwards. */
	if (found.len)
		whole &= sweep_once(probe, times, &found);
	vec__for_each(thread, &found) {
		if (!thread->still_waiting)
			vec__free(&thread->spill.pages);
		spills->bytes += thread->spill.pages.cap * sizeof(struct abi_page);
		vec__push(&spills->whole, thread->spill);
	}
	return whole;
}

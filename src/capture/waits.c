#include "capture/waits.h"

/* Each sweep speaks of the rows that threads are waiting in; a switch may be a drain behind it. */
#define MAX_AGE 2

void waits__free(struct waits *waits)
{
	vec__for_each(row, &waits->rows)
		vec__free(&row->log);
	table__free(&waits->rows);
}

static struct wait_row *waits__touch(struct waits *waits, u64 id)
{
	struct wait_row *row = table__entry(&waits->rows, { .id = id });

	row->age = 0;
	return row;
}

static void waits__add_time(struct waits *waits, const struct abi_waited *waited)
{
	struct wait_row *row = waits__touch(waits, waited->row);

	row->asleep += waited->asleep;
	row->runnable += waited->runnable;
}

/* Returns its new position. */
static u32 log__copy_record(u64_vec *to, const u64 *from, u32 position)
{
	u32 copy = to->len;

	if (!position)
		return 0;
	vec__append(to, from + position, ((const struct abi_record *)(from + position))->words);
	return copy;
}

/* Appends the stacks of a row of the log `from`, and returns the row as it points at them. */
static struct abi_row log__copy_stacks(u64_vec *to, const u64 *from, struct abi_row row)
{
	vec__extend_to(to, ABI_LOG_START);
	row.kernel_stack = log__copy_record(to, from, row.kernel_stack);
	row.user_stack = log__copy_record(to, from, row.user_stack);
	return row;
}

static void waits__read_log(struct waits *waits, const struct cpu_log *log)
{
	const struct abi_record *record;

	for (size_t at = ABI_LOG_START; at < log->words.len; at += record->words) {
		record = (const void *)&log->words.at[at];

		const struct abi_row *row = (const void *)record;
		if (record->kind == ABI_WAITED)
			waits__add_time(waits, (const void *)record);
		if (record->kind != ABI_ROW || !row->wait)
			continue;

		struct wait_row *kept = waits__touch(waits, record->id);
		kept->cpu = log->cpu;
		kept->log.len = 0;

		struct abi_row copy = log__copy_stacks(&kept->log, log->words.at, *row);
		vec__append(&kept->log, (const u64 *)&copy, ABI_WORDS(copy));
	}
}

static void log__add_time(u64_vec *log, struct abi_row row, enum abi_wait wait, u64 time)
{
	row.wait = wait;
	row.samples = 0;
	row.period = time;
	if (time)
		vec__append(log, (const u64 *)&row, ABI_WORDS(row));
}

static void wait_row__pay(struct wait_row *kept, struct batch *batch)
{
	const struct abi_row *row =
		(const void *)(kept->log.at + kept->log.len - ABI_WORDS(struct abi_row));
	u64_vec log = { 0 };
	struct abi_row copy = log__copy_stacks(&log, kept->log.at, *row);

	log__add_time(&log, copy, ABI_ASLEEP, kept->asleep);
	log__add_time(&log, copy, ABI_RUNNABLE, kept->runnable);
	vec__push(&batch->logs, { kept->cpu, log });
	kept->asleep = kept->runnable = 0;
}

void waits__join(struct waits *waits, struct batch *batch)
{
	vec__for_each(log, &batch->logs)
		waits__read_log(waits, log);
	vec__for_each(waited, &batch->waited)
		waits__add_time(waits, waited);
	vec__for_each(row, &waits->rows) {
		if (row->log.len && row->asleep + row->runnable)
			wait_row__pay(row, batch);
		if (++row->age <= MAX_AGE)
			continue;
		vec__free(&row->log);
		if (row->asleep + row->runnable) {
			vec__last(&batch->ledgers).counts[LEDGER_RUNS]++;
			vec__last(&batch->ledgers).counts[LEDGER_NO_ROOM]++;
		}
	}
	table__retain(row, &waits->rows, row->age <= MAX_AGE);
}

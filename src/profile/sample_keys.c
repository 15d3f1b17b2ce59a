#include "profile/sample_keys.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

#define NOT_KNOWN "N/A"

static const struct detail *site__detail(const struct site *site)
{
	return &site->profile->details.at[site->row->detail];
}

u64 transaction_value(const struct site *site)
{
	return site__detail(site)->transaction;
}

const char *transaction_text(const struct profile *profile __unused_arg, u64 word,
			     struct key_buffer *buffer)
{
	/* From bit zero. */
	static const char *const flags[] = { " EL",    " TX",  " SYNC",	     " ASYNC",
					     " RETRY", " CON", " CAP-WRITE", " CAP-READ" };
	char *end = buffer->text;

	end[0] = end[1] = '\0';
	array__for_each(flag, flags) {
		if (word >> (flag - flags) & 1)
			end = stpcpy(end, *flag);
	}
	if (word && !(word & (PERF_TXN_SYNC | PERF_TXN_ASYNC)))
		end = stpcpy(end, " NEITHER");
	if (word >> PERF_TXN_ABORT_SHIFT)
		sprintf(end, " :%" PRIx64, word >> PERF_TXN_ABORT_SHIFT);
	return buffer->text + 1;
}

u64 weight_value(const struct site *site)
{
	return site__detail(site)->weight;
}

const char *number_text(const struct profile *profile __unused_arg, u64 value,
			struct key_buffer *buffer)
{
	snprintf(buffer->text, sizeof(buffer->text), "%" PRIu64, value);
	return buffer->text;
}

u64 trace_value(const struct site *site)
{
	return site__detail(site)->trace;
}

static const struct frame *site__source(const struct site *site)
{
	return &site->profile->frames.at[site__detail(site)->from];
}

u64 source_dso_value(const struct site *site)
{
	return site->profile->binaries.at[site__source(site)->binary].name;
}

u64 source_symbol_value(const struct site *site)
{
	return site__source(site)->symbol;
}

u64 mispredict_value(const struct site *site)
{
	enum branch_flags flags = site__detail(site)->branch;

	return flags & BRANCH_PREDICTED ?: flags & BRANCH_MISPREDICTED;
}

const char *mispredict_text(const struct profile *profile __unused_arg, u64 value,
			    struct key_buffer *buffer __unused_arg)
{
	return value == BRANCH_PREDICTED ? "N" : value ? "Y" : NOT_KNOWN;
}

u64 abort_value(const struct site *site)
{
	return site__detail(site)->branch & (BRANCH_TAKEN | BRANCH_ABORT);
}

u64 in_transaction_value(const struct site *site)
{
	return site__detail(site)->branch & (BRANCH_TAKEN | BRANCH_IN_TRANSACTION);
}

const char *flag_text(const struct profile *profile __unused_arg, u64 value,
		      struct key_buffer *buffer __unused_arg)
{
	if (value & BRANCH_ABORT)
		return "A";
	return value & BRANCH_IN_TRANSACTION ? "T" : value ? "." : NOT_KNOWN;
}

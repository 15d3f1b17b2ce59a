/* The parts of those entries of `sort_keys` that read a row's detail, or what it waits for. */
#pragma once

#include "profile/sort_key.h"

typedef u64 key_value_fn(const struct site *site);
typedef const char *key_text_fn(const struct profile *profile, u64 value,
				struct key_buffer *buffer);

key_value_fn transaction_value, weight_value, trace_value, source_dso_value, source_symbol_value,
	mispredict_value, abort_value, in_transaction_value, state_value, blocked_in_value;
key_text_fn transaction_text, number_text, mispredict_text, flag_text, state_text;

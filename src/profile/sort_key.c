#include "profile/sort_key.h"

#include <stdio.h>
#include <strings.h>

static const struct context *site__context(const struct site *site)
{
	return &site->profile->contexts.at[site->row->context];
}

static const char *string_text(const struct profile *profile, u64 value,
			       struct key_buffer *buffer __unused_arg)
{
	return profile__text(profile, value);
}

static const char *task_text(const struct profile *profile, u32 id, string_id name,
			     struct key_buffer *buffer)
{
	snprintf(buffer->text, sizeof(buffer->text), "%d:%s", (int)id,
		 profile__text(profile, name));
	return buffer->text;
}

static u64 thread_value(const struct site *site)
{
	return site__context(site)->thread;
}

static const char *thread_text(const struct profile *profile, u64 value, struct key_buffer *buffer)
{
	const struct thread *thread = &profile->threads.at[value];

	return task_text(profile, thread->tid, thread->name, buffer);
}

static u64 process_value(const struct site *site)
{
	return site->profile->threads.at[thread_value(site)].process;
}

static const char *process_text(const struct profile *profile, u64 value, struct key_buffer *buffer)
{
	const struct process *process = &profile->processes.at[value];

	return task_text(profile, process->pid, process->name, buffer);
}

static u64 comm_value(const struct site *site)
{
	return site__context(site)->comm;
}

static u64 cmdline_value(const struct site *site)
{
	return site__context(site)->cmdline;
}

static u64 dso_value(const struct site *site)
{
	return site->profile->binaries.at[site->profile->frames.at[site->frame].binary].name;
}

static u64 symbol_value(const struct site *site)
{
	return site->profile->frames.at[site->frame].symbol;
}

static const char *symbol_text(const struct profile *profile, u64 value,
			       struct key_buffer *buffer __unused_arg)
{
	return profile__symbol_name(profile, value);
}

static const char *symbol_mark(const struct profile *profile, u64 value)
{
	return profile__in_kernel(profile, value) ? "[k] " : "[.] ";
}

static u64 parent_value(const struct site *site)
{
	return site->parent;
}

static const char *parent_text(const struct profile *profile, u64 value,
			       struct key_buffer *buffer __unused_arg)
{
	return value == STRING_EMPTY ? "[other]" : profile__text(profile, value);
}

static u64 cpu_value(const struct site *site)
{
	return site->row->cpu;
}

static const char *cpu_text(const struct profile *profile __unused_arg, u64 value,
			    struct key_buffer *buffer)
{
	snprintf(buffer->text, sizeof(buffer->text), "%03d", (int)value);
	return buffer->text;
}

const struct sort_key sort_keys[] = {
	{ .name = "pid",
	  .alias = "tid",
	  .header = "Pid:Command",
	  .value = thread_value,
	  .text = thread_text },
	{ .name = "process",
	  .alias = "tgid",
	  .header = "Process",
	  .value = process_value,
	  .text = process_text },
	{ .name = "comm", .header = "Command", .value = comm_value, .text = string_text },
	{ .name = "cmdline",
	  .header = "Command Line",
	  .value = cmdline_value,
	  .text = string_text },
	{ .name = "dso",
	  .header = "Shared Object",
	  .of_frame = true,
	  .value = dso_value,
	  .text = string_text },
	{ .name = "symbol",
	  .alias = "sym",
	  .header = "Symbol",
	  .of_frame = true,
	  .value = symbol_value,
	  .text = symbol_text,
	  .mark = symbol_mark },
	{ .name = "parent",
	  .header = "Parent symbol",
	  .needs_parent = true,
	  .value = parent_value,
	  .text = parent_text },
	{ .name = "cpu", .header = "CPU", .value = cpu_value, .text = cpu_text },
	{ 0 },
};

static struct error *unknown_key(const char *word)
{
	OWNED(free) char *names = alloc__string(sort_keys[0].name);

	for (const struct sort_key *key = sort_keys + 1; key->name; key++) {
		OWNED(free) char *before = names;

		names = alloc__format("%s, %s", before, key->name);
	}
	return error__usage("unknown sort key '%s'; the keys are %s", word, names);
}

static struct error *sort_order__add_one(struct sort_order *order, const char *word)
{
	const struct sort_key *key = sort_keys;

	while (key->name && strcasecmp(word, key->name) && strcasecmp(word, key->alias ?: ""))
		key++;
	if (!key->name)
		return unknown_key(word);
	for (size_t i = 0; i < order->len; i++) {
		if (order->levels[i].key == key)
			return NULL;
	}
	order->levels[order->len].key = key;
	order->levels[order->len++].spelling = strcasecmp(word, key->name) ? key->alias : key->name;
	return NULL;
}

_Static_assert(ARRAY_SIZE(sort_keys) <= SORT_MAX_KEYS, "an order has room for every key");

struct error *sort_order__add(struct sort_order *order, const char *list)
{
	OWNED(free) char *words = alloc__string(list);
	char *rest;

	for (char *word = strtok_r(words, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest))
		TRY(sort_order__add_one(order, word));
	return order->len ? NULL : unknown_key(list);
}

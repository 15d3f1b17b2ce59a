#include "symbols/kernel.h"

#include <inttypes.h>
#include <stdio.h>

#define BPF_PREFIX "bpf_prog_"

/* A module has no range here: only its arrival is known. */
struct recent_code {
	const char *name;
	u64 start, size;
	u64 since, until;
};

struct answer {
	KEY(u64 address;)
	struct kernel_place place;
};

struct kernel_names {
	kernel_describe_fn *describe;
	void *context;
	struct strings strings;
	VEC(struct recent_code) recent;
	TABLE(struct answer) answers;
};

struct kernel_names *kernel_names__new(kernel_describe_fn *describe, void *context)
{
	struct kernel_names *names =
		NEW(struct kernel_names, .describe = describe, .context = context);

	strings__init(&names->strings);
	return names;
}

void kernel_names__free(struct kernel_names *names)
{
	if (!names)
		return;
	strings__free(&names->strings);
	vec__free(&names->recent);
	table__free(&names->answers);
	free(names);
}

static const char *keep(struct kernel_names *names, const char *text, size_t length)
{
	return strings__get(&names->strings, strings__intern_n(&names->strings, text, length));
}

static void kernel_names__remove(struct kernel_names *names, const struct change *change)
{
	vec__for_each(code, &names->recent) {
		if (code->start == change->start && code->until == UINT64_MAX) {
			code->until = change->time;
			return;
		}
	}
	vec__push(&names->recent, { keep(names, change->text, strlen(change->text)), change->start,
				    change->size, 0, change->time });
}

void kernel_names__apply(struct kernel_names *names, const struct change *change)
{
	if (change->kind == CHANGE_KERNEL_CODE_ADDED) {
		vec__push(&names->recent,
			  { keep(names, change->text, strlen(change->text)), change->start,
			    change->size, change->time, UINT64_MAX });
	} else if (change->kind == CHANGE_KERNEL_CODE_REMOVED) {
		kernel_names__remove(names, change);
	} else if (change->kind == CHANGE_MODULE) {
		OWNED(free) char *name = alloc__format("[%s]", change->text);

		vec__push(&names->recent, { .name = keep(names, name, strlen(name)),
					    .since = change->time,
					    .until = UINT64_MAX });
	} else if (change->kind != CHANGE_LOST) {
		return;
	}
	table__free(&names->answers);
}

void kernel_names__prune(struct kernel_names *names, u64 horizon)
{
	size_t before = names->recent.len;

	vec__retain(code, &names->recent,
		    (code->until == UINT64_MAX ? code->since : code->until) >= horizon);
	if (before && !names->recent.len) {
		table__free(&names->answers);
		strings__free(&names->strings);
		strings__init(&names->strings);
	}
}

static const char *binary_of(const char *function)
{
	return starts_with(function, BPF_PREFIX) ? function : KERNEL_BINARY;
}

static struct kernel_place kernel_names__ask(struct kernel_names *names, u64 address)
{
	const char *text = names->describe(names->context, address);
	const char *plus = strchr(text, '+'), *module = strchr(text, '[');
	struct kernel_place place = { .binary = KERNEL_BINARY };
	char *end;

	if (!plus)
		return place;
	place.into = strtoull(plus + 1, &end, 16);
	place.size = *end == '/' ? strtoull(end + 1, NULL, 16) : 0;
	place.function = keep(names, text, plus - text);
	place.binary = module ? keep(names, module, strlen(module)) : binary_of(place.function);
	return place;
}

struct kernel_place kernel_names__find(struct kernel_names *names, u64 address, u64 time)
{
	struct answer *answer = table__entry(&names->answers, { .address = address });
	bool too_new = false;

	if (!answer->place.binary)
		answer->place = kernel_names__ask(names, address);

	vec__for_each(code, &names->recent) {
		bool covers = address - code->start < code->size;

		if (covers && code->since <= time && time < code->until)
			return (struct kernel_place){ binary_of(code->name), code->name,
						      address - code->start, code->size };
		/* Names are interned, so equal ones are one pointer. */
		too_new |= code->since > time && (covers || code->name == answer->place.binary);
	}
	return too_new ? (struct kernel_place){ .binary = KERNEL_BINARY } : answer->place;
}

#include "profile/profile.h"

#include "base/clock.h"
#include "profile/container.h"

struct profile *profile__new(void)
{
	struct profile *profile = alloc__zeroed(1, sizeof(*profile));

	strings__init(&profile->strings);

	string_id unknown = profile__string(profile, UNKNOWN_NAME);
	profile__binary(profile, (struct binary){ .path = unknown });
	profile__symbol(profile, BINARY_UNKNOWN, unknown, 0, true);
	profile__symbol(profile, BINARY_UNKNOWN, profile__string(profile, INCOMPLETE_NAME), 0,
			true);
	table__intern(&profile->frames, { .offset = 0, .symbol = SYMBOL_UNKNOWN });
	table__intern(&profile->frames, { .offset = 1, .symbol = SYMBOL_INCOMPLETE });
	/* These keys are ones that nothing real has. */
	vec__push(&profile->stacks, { .parent = TABLE_NONE });
	table__intern(&profile->processes, { .pid = UINT32_MAX, .name = unknown });
	table__intern(&profile->threads, { .tid = UINT32_MAX, .name = unknown });
	table__intern(&profile->contexts, { .comm = unknown, .cmdline = unknown });
	table__intern(&profile->slots, { 0 });
	table__intern(&profile->details, { 0 });
	return profile;
}

void profile__free(struct profile *profile)
{
	if (!profile)
		return;
	strings__free(&profile->strings);
	table__free(&profile->binaries);
	table__free(&profile->symbols);
	table__free(&profile->frames);
	vec__free(&profile->stacks);
	free(profile->forks.slots);
	table__free(&profile->processes);
	table__free(&profile->threads);
	table__free(&profile->contexts);
	table__free(&profile->slots);
	table__free(&profile->details);
	table__free(&profile->facts);
	table__free(&profile->events);
	table__free(&profile->rows);
	table__free(&profile->cuts);
	free(profile);
}

size_t profile__dictionary_size(const struct profile *profile)
{
	/* Command lines make strings, and so contexts, the heaviest of entries. */
	return profile->stacks.len + profile->frames.len + profile->slots.len +
	       profile->details.len + 16 * profile->contexts.len;
}

void profile__forget_counts(struct profile *profile)
{
	table__free(&profile->rows);
	table__free(&profile->cuts);
	vec__for_each(event, &profile->events)
		event->ledger = (struct ledger){ 0 };
	profile->start = profile->duration = 0;
}

static string_id profile__base_name(struct profile *profile, string_id path)
{
	const char *slash = strrchr(profile__text(profile, path), '/');

	return slash ? profile__string(profile, slash + 1) : path;
}

binary_id profile__binary(struct profile *profile, struct binary binary)
{
	binary.name = profile__base_name(profile, binary.path);
	return table__intern(&profile->binaries, binary);
}

void profile__set_line(struct profile *profile, frame_id id, string_id file, u32 line)
{
	struct frame *frame = &profile->frames.at[id];

	frame->file = file;
	frame->file_name = profile__base_name(profile, file);
	frame->line = line;
}

symbol_id profile__symbol(struct profile *profile, binary_id binary, string_id name, u64 start,
			  bool nameless)
{
	return table__intern(&profile->symbols, { .path = profile->binaries.at[binary].path,
						  .name = name,
						  .start = start,
						  .binary = binary,
						  .nameless = nameless });
}

context_id profile__context(struct profile *profile, struct context context)
{
	const struct context *known = table__find(&profile->contexts, context);

	if (known)
		return known - profile->contexts.at;

	const char *id = container__id_in(profile__text(profile, context.cgroup));
	context.container = strings__intern_n(&profile->strings, id ?: "", CONTAINER_ID_LENGTH);
	return table__intern(&profile->contexts, context);
}

event_id profile__event(struct profile *profile, const char *name)
{
	return table__intern(&profile->events, { .name = profile__string(profile, name) });
}

void profile__add_row(struct profile *profile, struct row row)
{
	struct count count = row.count;

	row.count = (struct count){ 0 };
	count__add(&table__entry(&profile->rows, row)->count, count);
}

void profile__add_branch(struct profile *profile, struct row sample, frame_id from, frame_id to,
			 enum branch_flags flags, u64 count)
{
	struct detail detail = profile->details.at[sample.detail];

	detail.from = from;
	detail.branch = flags | BRANCH_TAKEN;
	sample.detail = table__intern(&profile->details, detail);
	sample.stack = profile__stack(profile, STACK_NONE, to);
	sample.count = (struct count){ count, count };
	profile__add_row(profile, sample);
}

const char *profile__fact(const struct profile *profile, const char *name)
{
	vec__for_each(fact, &profile->facts) {
		if (!strcmp(profile__text(profile, fact->name), name))
			return profile__text(profile, fact->value);
	}
	return "";
}

event_id profile__find_event(const struct profile *profile, const char *name)
{
	event_id event = EVENT_FIRST;

	while (event < profile->events.len &&
	       strcmp(profile__event_name(profile, event), name) != 0)
		event++;
	return event;
}

void profile__add_fact(struct profile *profile, const char *name, const char *value)
{
	string_id name_id = profile__string(profile, name);

	if (*value)
		table__intern(&profile->facts,
			      { .name = name_id, .value = profile__string(profile, value) });
}

void profile__add_date(struct profile *profile, u64 time)
{
	time_t seconds = time / SECOND;
	struct tm parts;
	char text[64];

	if (strftime(text, sizeof(text), "%F %T UTC", gmtime_r(&seconds, &parts)))
		profile__add_fact(profile, DATE_FACT, text);
}

frame_id profile__inlined_frame(struct profile *profile, binary_id binary, u64 offset, u32 level)
{
	const struct frame *outer =
		table__find(&profile->frames,
			    { .binary = binary, .offset = offset, .inline_level = level - 1 });

	if (!outer || level > PROFILE_MAX_INLINE_LEVEL)
		return FRAME_UNKNOWN;

	frame_id outer_id = outer - profile->frames.at;
	frame_id id = table__intern(&profile->frames,
				    { .binary = binary, .offset = offset, .inline_level = level });
	return profile->frames.at[outer_id].inner = id;
}

size_t profile__unwind(const struct profile *profile, stack_id stack, struct stack_scope scope,
		       frame_id *frames)
{
	const size_t inline_limit = scope.no_inlines ? 0
						     : PROFILE_MAX_FRAMES - PROFILE_MAX_DEPTH -
							       PROFILE_MAX_INLINE_LEVEL;
	size_t count = 0, limit = scope.max_frames ?: SIZE_MAX;

	frames[0] = FRAME_UNKNOWN;
	for (; stack != STACK_NONE && count < limit; stack = profile->stacks.at[stack].parent) {
		frame_id frame = profile->stacks.at[stack].frame, inner = frame;
		size_t levels = 1;

		while (count < inline_limit && (inner = profile->frames.at[inner].inner))
			levels++;
		count += levels;
		for (size_t i = 1; i <= levels; i++, frame = profile->frames.at[frame].inner)
			frames[count - i] = frame;
	}
	return CLAMP(count, 1, limit);
}

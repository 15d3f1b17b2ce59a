#include "invent.h"

#include "symbols/kernel.h"
#include "test.h"

#define BETWEEN_FRAMES " > "

/* Cuts `mark` and the number after it off the text. */
static u64 take_number(char *text, char mark)
{
	char *at = strrchr(text, mark);

	if (!at)
		return 0;
	*at = '\0';
	return strtoull(at + 1, NULL, 10);
}

static frame_id invent_frame(struct profile *profile, char *text)
{
	if (!strcmp(text, "[incomplete]"))
		return FRAME_INCOMPLETE;
	if (!strcmp(text, UNKNOWN_NAME))
		return FRAME_UNKNOWN;

	const char *file = strchr(text, '!') ? strsep(&text, "!") : "app";
	bool kernel = !strcmp(file, "kernel");
	OWNED(free) char *path = alloc__format("/opt/%s", file);
	binary_id binary = profile__binary(
		profile,
		(struct binary){ .path = profile__string(profile, kernel ? KERNEL_BINARY : path),
				 .kernel = kernel });

	/* An address follows from the name alone, whatever the order of the samples. */
	u64 instruction = take_number(text, '@'), twin = take_number(text, '#');
	u64 start = XXH3_64bits(text, strlen(text)) << 16 | twin << 8;
	symbol_id symbol = profile__symbol(profile, binary, profile__string(profile, text), start,
					   strstr(text, "+0x"));
	frame_id frame = profile__frame(profile, binary, start + instruction);

	profile->frames.at[frame].symbol = symbol;
	return frame;
}

static stack_id invent_stack(struct profile *profile, const char *text)
{
	stack_id stack = STACK_NONE;

	while (*text) {
		const char *end = strstr(text, BETWEEN_FRAMES) ?: text + strlen(text);
		OWNED(free) char *frame = alloc__prefix(text, end - text);

		stack = profile__stack(profile, stack, invent_frame(profile, frame));
		text = *end ? end + strlen(BETWEEN_FRAMES) : end;
	}
	return stack;
}

static context_id invent_context(struct profile *profile, const struct sample *sample)
{
	u32 pid = sample->pid ?: 1, tid = sample->tid ?: pid;
	string_id comm = profile__string(profile, sample->comm ?: "app");
	string_id cmdline = sample->cmdline ? profile__string(profile, sample->cmdline) : comm;
	process_id process = table__intern(&profile->processes, { .pid = pid });
	thread_id thread = table__intern(&profile->threads, { .tid = tid, .process = process });

	profile->threads.at[thread].name = comm;
	if (tid == pid)
		profile->processes.at[process].name = comm;
	return table__intern(&profile->contexts,
			     { .thread = thread, .comm = comm, .cmdline = cmdline });
}

void invent__add(struct profile *profile, const struct sample *sample)
{
	event_id event = profile__event(profile, sample->event ?: "cpu-clock");
	u64 *ledger = profile->events.at[event].ledger.counts;
	struct row row = { .cpu = sample->cpu, .event = event };

	row.stack = invent_stack(profile, sample->stack);
	row.context = invent_context(profile, sample);
	row.mode = strstr(sample->stack, "kernel!") ? MODE_KERNEL : MODE_USER;
	row.count = (struct count){ sample->count, sample->period ?: 10 * sample->count };
	profile__add_row(profile, row);
	ledger[LEDGER_RUNS] += sample->count;
	ledger[LEDGER_RECORDED] += sample->count;
	ledger[strstr(sample->stack, "[incomplete]") ? LEDGER_ENDS + WALK_TOO_DEEP
						     : LEDGER_COMPLETE] += sample->count;
}

struct profile *invent__profile(const struct sample *samples, size_t count)
{
	struct profile *profile = profile__new();

	for (size_t i = 0; i < count; i++)
		invent__add(profile, &samples[i]);
	return profile;
}

struct profile *invent__machine(void)
{
	return INVENT(
		{ 40, "main > serve > parse", "web", 10, 10, 0, "web --port 80" },
		{ 20, "main > serve > libc.so!memcpy", "worker", 10, 11, 1, "web --port 80" },
		{ 15, "main > load > parse", "web", 20, 20, 1, "web --check" },
		{ 13, "db!start > db!query > libc.so!memcpy", "db", 30, 30, 3 },
		{ 12, "db!start > db!query > kernel!sys_read > kernel!copy", "db", 30, 30, 0 });
}

void invent__add_random(struct profile *profile, u64 seed)
{
	static const char *const frames[] = { "a",     "a@1",	"b",	    "c",
					      "lib!d", "lib!e", "app+0x10", UNKNOWN_NAME };
	static const char *const comms[] = { "red", "green", "blue", "grey" };

	seed = XXH3_64bits(&seed, sizeof(seed));

	OWNED(free)
	char *stack = WRITTEN(out, {
		fputs(random_below(&seed, 5) ? "main" : "[incomplete] > b", out);
		for (u32 depth = random_below(&seed, 7); depth; depth--)
			fprintf(out, " > %s", frames[random_below(&seed, ARRAY_SIZE(frames))]);
		fputs(random_below(&seed, 4) ? "" : " > kernel!fault", out);
	});
	u32 thread = random_below(&seed, ARRAY_SIZE(comms));
	struct sample sample = { .stack = stack,
				 .comm = comms[thread],
				 .pid = 10 + thread / 2 * 2,
				 .tid = 10 + thread };

	sample.count = 1 + random_below(&seed, 3);
	sample.period = sample.count * (1 + random_below(&seed, 2));
	sample.cpu = random_below(&seed, 3);
	invent__add(profile, &sample);
}

struct profile *invent__random(u64 first, size_t count)
{
	struct profile *profile = profile__new();

	for (size_t i = 0; i < count; i++)
		invent__add_random(profile, first + i);
	return profile;
}

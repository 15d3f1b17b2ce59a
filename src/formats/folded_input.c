#include "formats/folded_input.h"

#include <ctype.h>

#include "base/text.h"
#include "formats/user_stack.h"

#define KERNEL_SUFFIX "_[k]"
#define SPACES " \t\r\n"
#define MAX_LINE (64 * MIB)

struct folded_reader {
	struct profile *profile;
	event_id event;
	/* By the profile's string; zero until it has been a frame. */
	u32_vec frames;
};

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && strchr(SPACES, end[-1]))
		*--end = '\0';
	return text + strspn(text, SPACES);
}

/* The text has no binaries but the kernel, and those in the names of nameless functions. */
static frame_id new_frame(struct profile *profile, const char *word)
{
	size_t length = strlen(word), suffix = strlen(KERNEL_SUFFIX);
	bool kernel = length > suffix && !strcmp(word + length - suffix, KERNEL_SUFFIX);
	string_id name = strings__intern_n(&profile->strings, word, length - (kernel ? suffix : 0));
	const char *plus = strrchr(word, '+');
	bool nameless =
		plus && !strncmp(plus, "+0x", 3) && !plus[3 + strspn(plus + 3, "0123456789abcdef")];
	/* The stamp sets it apart from the binary of what is not known at all. */
	binary_id binary = profile__binary(
		profile, (struct binary){ .path = profile__string(profile, kernel ? KERNEL_BINARY
										  : UNKNOWN_NAME),
					  .stamp = 1,
					  .kernel = kernel });
	frame_id frame = profile__frame(profile, binary, name);

	profile->frames.at[frame].symbol = profile__symbol(profile, binary, name, name, nameless);
	return frame;
}

static frame_id folded_reader__frame(struct folded_reader *reader, const char *word)
{
	if (!*word || !strcmp(word, UNKNOWN_NAME))
		return FRAME_UNKNOWN;

	string_id id = profile__string(reader->profile, word);
	vec__extend_to(&reader->frames, id + (size_t)1);
	if (!reader->frames.at[id])
		reader->frames.at[id] = new_frame(reader->profile, word);
	return reader->frames.at[id];
}

static context_id folded_reader__context(struct folded_reader *reader, const char *comm)
{
	struct profile *profile = reader->profile;
	string_id id = profile__string(profile, *comm ? comm : UNKNOWN_NAME);

	return table__intern(&profile->contexts, { .comm = id, .cmdline = id });
}

/* A comment may follow a count. Names hold a # too, but with no space after it. */
static char *drop_comment(char *line)
{
	for (char *mark = line; (mark = strchr(mark, '#')); mark++) {
		char *end = mark, *start;

		while (end > line && isblank(end[-1]))
			end--;
		for (start = end; start > line && isdigit(start[-1]);)
			start--;
		if (line < start && start < end && end < mark && isblank(start[-1]) &&
		    strchr(SPACES, mark[1])) {
			*end = '\0';
			break;
		}
	}
	return line;
}

/* Cuts the count off a line. Returns what is wrong with it, or NULL. */
static const char *take_count(char *line, u64 *count)
{
	char *start = line + strlen(line), *end;

	while (start > line && !strchr(SPACES, start[-1]))
		start--;
	if (start == line || !strchr("0123456789+-", *start) ||
	    start[strspn(start, "0123456789+-.,eE")])
		return "it does not end with a space and a count";
	*count = strtoull(start, &end, 10);
	if (end - start <= 3 && !strcmp(end, ".000"))
		return "its count may mean thousands; write it without the point";
	end += *end == '.' ? 1 + strspn(end + 1, "0") : 0;
	if (*end || !isdigit(*start))
		return "its count is not a whole number of samples";
	*start = '\0';
	return NULL;
}

static const char *folded_reader__add(struct folded_reader *reader, char *line)
{
	struct profile *profile = reader->profile;
	struct ledger *ledger = &profile->events.at[reader->event].ledger;
	struct trail trail = { STACK_NONE, WALK_GOES_ON };
	u64 count;
	const char *fault =
		strchr(line, '\r') ? "it has a carriage return inside it; end lines with LF or CRLF"
				   : take_count(drop_comment(line), &count);

	if (fault || !count)
		return fault;
	if (count > PROFILE_MAX_SAMPLES - MIN(PROFILE_MAX_SAMPLES, ledger->counts[LEDGER_RECORDED]))
		return "the counts add up to more than 2^53";

	context_id context = folded_reader__context(reader, trim(strsep(&line, ";")));
	for (size_t depth = 0; line; depth++) {
		const char *word = trim(strsep(&line, ";"));

		if (depth == PROFILE_MAX_DEPTH)
			return "it has more than 4,096 frames";
		/* Some tools end each frame with a semicolon, the last too. */
		if (!*word && !line)
			break;
		trail.stack = profile__stack(profile, trail.stack,
					     !depth && line && !strcmp(word, INCOMPLETE_NAME)
						     ? FRAME_INCOMPLETE
						     : folded_reader__frame(reader, word));
	}

	bool kernel = profile->binaries
			      .at[profile->frames.at[profile->stacks.at[trail.stack].frame].binary]
			      .kernel;
	profile__add_row(profile, (struct row){ .stack = trail.stack,
						.context = context,
						.cpu = CPU_UNKNOWN,
						.event = reader->event,
						.mode = kernel ? MODE_KERNEL : MODE_USER,
						.count = { count, count } });
	ledger->counts[LEDGER_RUNS] += count;
	trail__count(trail, profile, reader->event, count, ledger);
	return NULL;
}

/* Copies the line that has begun, and a NUL. Returns what is wrong with it, or NULL. */
static const char *take_line(struct intake *in, byte_vec *line)
{
	const u8 *end;

	line->len = 0;
	do {
		const u8 *start = in->ahead.at;

		end = memchr(start, '\n', cursor__left(&in->ahead));
		in->ahead.at = end ? end + 1 : in->ahead.end;

		size_t size = in->ahead.at - start;
		if (memchr(start, '\0', size))
			return "it has a NUL byte";
		if (line->len + size > MAX_LINE)
			return "it is longer than 64 MiB";
		vec__reserve(line, size + 1);
		*(u8 *)mempcpy(line->at + line->len, start, size) = '\0';
		line->len += size;
	} while (!end && intake__fill(in, 1));
	return NULL;
}

struct error *folded__read(struct intake *in, struct profile *profile)
{
	struct folded_reader reader = { profile, profile__event(profile, FOLDED_EVENT) };
	CLEANUP(vec__free) byte_vec buffer = { 0 };
	size_t number = 0, stacks = 0;
	const char *fault = NULL;

	while (!fault && intake__fill(in, 1)) {
		number++;
		if ((fault = take_line(in, &buffer)))
			break;

		char *line = trim(text__after_byte_order_mark((char *)buffer.at));
		if (*line && (*line != '#' || strchr(line, '\r')) &&
		    !(fault = folded_reader__add(&reader, line)))
			stacks++;
	}
	vec__free(&reader.frames);
	if (fault)
		return error__new("%sline %zu is not COMM;ROOT;...;LEAF SAMPLES: %s",
				  stacks ? ""
					 : "it is not a bpfprof recording or a perf.data file, and "
					   "as folded text its ",
				  number, fault);
	if (profile->events.len > PROFILE_MAX_EVENTS)
		return error__new("with it there are more than 1,024 events");
	return stacks ? NULL : error__new("it has only comments and blank lines");
}

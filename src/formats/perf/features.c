#include "formats/perf/features.h"

#include <inttypes.h>
#include <linux/perf_event.h>

#include "base/file.h"
#include "elf/image.h"
#include "symbols/kernel.h"

/* In the misc of a build id: the byte after it is its size. */
#define HAS_BUILD_ID_SIZE (1 << 15)
#define TRACING_MAGIC "\x17\x08\x44tracing"

/* A size, and then text that is padded to it. */
static struct cursor take_text(struct cursor *in)
{
	return cursor__split(in, cursor__u32(in));
}

static string_id intern_text(struct profile *profile, struct cursor text)
{
	return text.at ? strings__intern_n(&profile->strings, (const char *)text.at,
					   cursor__left(&text))
		       : STRING_EMPTY;
}

static string_id add_text_fact(struct profile *profile, const char *name, struct cursor in)
{
	string_id value = intern_text(profile, take_text(&in));

	profile__add_fact(profile, name, profile__text(profile, value));
	return value;
}

static void add_number_fact(struct profile *profile, const char *name, u64 number, const char *unit)
{
	OWNED(free) char *value = alloc__format("%" PRIu64 "%s", number, unit);

	profile__add_fact(profile, name, value);
}

static void add_cmdline(struct profile *profile, struct cursor in)
{
	CLEANUP(vec__free) VEC(char) line = { 0 };

	for (u32 count = cursor__u32(&in); count && !in.overrun; count--) {
		struct cursor word = take_text(&in);
		const char *text = cursor__string(&word);

		vec__append(&line, " ", line.len > 0);
		vec__append(&line, text, strlen(text));
	}
	vec__push(&line, '\0');
	profile__add_fact(profile, "cmdline", line.at);
}

void perf_header__name_event(struct perf_header *header, u32 event, struct cursor name)
{
	if (event >= header->events.len || !cursor__left(&name) || !*name.at)
		return;
	free(header->events.at[event].name);
	header->events.at[event].name = alloc__prefix((const char *)name.at, cursor__left(&name));
}

static void add_event_names(struct perf_header *header, struct cursor in)
{
	u32 count = cursor__u32(&in), attr_size = cursor__u32(&in);

	for (u32 i = 0; i < count && !in.overrun; i++) {
		cursor__take(&in, attr_size);

		u64 id_count = cursor__u32(&in);
		struct cursor name = take_text(&in),
			      ids = cursor__split(&in, id_count * sizeof(u64));
		const struct perf_id *known =
			table__find(&header->ids, { .id = cursor__u64(&ids) });
		perf_header__name_event(header, known && id_count ? known->event : i, name);
	}
}

void perf_header__add_build_id(struct perf_header *header, const struct perf_record *record)
{
	u16 mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct cursor in = record->body;

	/* The machine's pid. */
	cursor__take(&in, sizeof(u32));

	const u8 *bytes = cursor__take(&in, BUILD_ID_ROOM + sizeof(u32));
	const char *path = cursor__string(&in);
	if (in.overrun || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
	    mode == PERF_RECORD_MISC_GUEST_USER)
		return;
	/* perf has the kernel under the path of its vmlinux, if it found one. */
	if (mode == PERF_RECORD_MISC_KERNEL && *path == '/' && !strstr(path, ".ko"))
		path = KERNEL_BINARY;

	OWNED(free)
	char *text = build_id__text(bytes, record->misc & HAS_BUILD_ID_SIZE
						   ? MIN(bytes[BUILD_ID_ROOM], BUILD_ID_ROOM)
						   : BUILD_ID_ROOM);
	string_id build_id = profile__string(header->profile, text);
	struct perf_build_id *known =
		table__entry(&header->build_ids, { .path = profile__string(header->profile, path),
						   .build_id = build_id });
	known->has_rivals |= known->build_id != build_id;
}

static struct cursor take_file(struct cursor *in)
{
	return cursor__split(in, cursor__u64(in));
}

static void add_formats(struct perf_header *header, const char *system, struct cursor *in)
{
	for (u32 count = cursor__u32(in); count && !in->overrun; count--)
		tracepoints__add(header->tracepoints, system, take_file(in));
}

/* It has the layout of trace-cmd's files. */
static void add_tracing_data(struct perf_header *header, struct cursor in)
{
	const u8 *magic = cursor__take(&in, strlen(TRACING_MAGIC));

	if (!magic || memcmp(magic, TRACING_MAGIC, strlen(TRACING_MAGIC)) || header->tracepoints)
		return;
	/* The version. */
	cursor__string(&in);
	in.big_endian = cursor__u8(&in);
	header->tracepoints = tracepoints__new(in.big_endian, cursor__u8(&in) == 4 ? 4 : 8);
	/* The size of a page, and two named files that describe the kernel's ring. */
	cursor__take(&in, sizeof(u32));
	for (int i = 0; i < 2; i++) {
		cursor__string(&in);
		take_file(&in);
	}
	add_formats(header, "ftrace", &in);
	for (u32 systems = cursor__u32(&in); systems && !in.overrun; systems--)
		add_formats(header, cursor__string(&in), &in);
	/* A list of the kernel's symbols, which perf leaves empty. */
	take_text(&in);
	tracepoints__add_strings(header->tracepoints, take_text(&in));
}

void perf_header__add_feature(struct perf_header *header, u64 feature, struct cursor in)
{
	struct profile *profile = header->profile;
	struct perf_record record;

	switch (feature) {
	case PERF_FEATURE_TRACING_DATA:
		add_tracing_data(header, in);
		break;
	case PERF_FEATURE_BUILD_ID:
		while (perf_record__split(&in, &record))
			perf_header__add_build_id(header, &record);
		break;
	case PERF_FEATURE_HOSTNAME:
		header->tells_machine = true;
		header->hostname = add_text_fact(profile, "hostname", in);
		break;
	case PERF_FEATURE_OS_RELEASE:
		header->release = add_text_fact(profile, RELEASE_FACT, in);
		break;
	case PERF_FEATURE_VERSION:
		add_text_fact(profile, "perf version", in);
		break;
	case PERF_FEATURE_ARCH:
		header->arch = add_text_fact(profile, "arch", in);
		break;
	case PERF_FEATURE_CPU_COUNT:
		add_number_fact(profile, "nrcpus avail", cursor__u32(&in), "");
		add_number_fact(profile, "nrcpus online", cursor__u32(&in), "");
		break;
	case PERF_FEATURE_CPU_DESCRIPTION:
		add_text_fact(profile, "cpudesc", in);
		break;
	case PERF_FEATURE_CPU_ID:
		add_text_fact(profile, "cpuid", in);
		break;
	case PERF_FEATURE_MEMORY:
		add_number_fact(profile, "total memory", cursor__u64(&in), " kB");
		break;
	case PERF_FEATURE_CMDLINE:
		add_cmdline(profile, in);
		break;
	case PERF_FEATURE_EVENTS:
		add_event_names(header, in);
		break;
	default:
		break;
	}
}

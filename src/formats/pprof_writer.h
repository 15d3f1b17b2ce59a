/* What pprof.c, which writes the samples, shares with pprof_code.c. */
#pragma once

#include "base/text.h"
#include "formats/gzip.h"
#include "formats/protobuf.h"
#include "profile/filter.h"

/* clang-format off */
/* The numbers of profile.proto's fields. */
enum { TOP_SAMPLE_TYPE = 1, TOP_SAMPLE, TOP_MAPPING, TOP_LOCATION, TOP_FUNCTION, TOP_STRING,
       TOP_TIME = 9, TOP_DURATION, TOP_PERIOD_TYPE, TOP_PERIOD, TOP_DEFAULT_TYPE = 14 };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };
enum { MAPPING_ID = 1, MAPPING_START, MAPPING_LIMIT, MAPPING_FILE = 5, MAPPING_BUILD_ID,
       MAPPING_HAS_FUNCTIONS, MAPPING_HAS_FILES, MAPPING_HAS_LINES, MAPPING_HAS_INLINES };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4 };
/* clang-format on */

/* The rows that differ only in what pprof does not keep, such as the CPU. */
struct merged_row {
	KEY(stack_id stack; context_id context; event_id event;)
	struct count count;
};

struct named_function {
	KEY(string_id name; string_id file;)
};

struct placed_binary {
	u32 locations;
	bool has_lines;
	/* Its offsets are addresses, as in generated code. */
	bool absolute;
};

struct writer {
	const struct profile *profile;
	const struct filter *filter;
	event_id first, end;
	/* The outermost message; one in it; and one in that. */
	struct gzip top;
	byte_vec message, inner;
	struct strings strings;
	TABLE(struct merged_row) rows;
	TABLE(struct named_function) functions;
	/* Locations are these frames, numbered from one. */
	VEC(frame_id) locations;
	/* By frame, by context and by binary. */
	u32 *location_of;
	byte_vec *labels;
	struct placed_binary *binaries;
};

static inline void writer__end_message(struct writer *writer, u32 field)
{
	protobuf__move(&writer->top.pending, field, &writer->message);
	gzip__drain(&writer->top);
}

static inline string_id writer__string(struct writer *writer, const char *text)
{
	OWNED(free) char *valid = text__valid(text);

	return strings__intern(&writer->strings, valid);
}

static inline string_id writer__text(struct writer *writer, string_id text)
{
	return writer__string(writer, profile__text(writer->profile, text));
}

/* Writes the locations that the samples have used, with their mappings and functions. */
void pprof__put_code(struct writer *writer);

#include "formats/pprof_writer.h"

/* A profile holds many address spaces and pprof knows one, so each file gets a place of its own. */
#define MAPPING_SIZE ((u64)1 << 40)

static u64 writer__mapping_start(const struct writer *writer, binary_id binary)
{
	return binary == BINARY_UNKNOWN || writer->binaries[binary].absolute
		       ? 0
		       : binary * 2 * MAPPING_SIZE;
}

static void put_location(struct writer *writer, frame_id id)
{
	const struct profile *profile = writer->profile;
	const struct frame *outer = &profile->frames.at[id], *levels[PROFILE_MAX_INLINE_LEVEL + 1];
	size_t count = 0;

	do
		levels[count++] = &profile->frames.at[id];
	while (!writer->filter->scope.no_inlines && (id = profile->frames.at[id].inner));

	protobuf__number(&writer->message, LOCATION_ID,
			 writer->location_of[outer - profile->frames.at]);
	protobuf__number(&writer->message, LOCATION_MAPPING, outer->binary + 1);
	protobuf__number(&writer->message, LOCATION_ADDRESS,
			 writer__mapping_start(writer, outer->binary) + outer->offset);
	while (count--) {
		const struct frame *frame = levels[count];
		u32 function = table__intern(
			&writer->functions,
			{ .name = profile->symbols.at[frame->symbol].name, .file = frame->file });

		protobuf__number(&writer->inner, LINE_FUNCTION, function + 1);
		protobuf__number(&writer->inner, LINE_NUMBER, frame->line);
		protobuf__move(&writer->message, LOCATION_LINE, &writer->inner);
	}
	writer__end_message(writer, TOP_LOCATION);
}

static void put_mapping(struct writer *writer, binary_id id)
{
	const struct binary *binary = &writer->profile->binaries.at[id];
	const struct placed_binary *placed = &writer->binaries[id];
	u64 start = writer__mapping_start(writer, id);
	byte_vec *message = &writer->message;

	protobuf__number(message, MAPPING_ID, id + 1);
	protobuf__number(message, MAPPING_START, start);
	protobuf__number(message, MAPPING_LIMIT,
			 placed->absolute ? UINT64_MAX : start + MAPPING_SIZE);
	protobuf__number(message, MAPPING_FILE, writer__text(writer, binary->path));
	protobuf__number(message, MAPPING_BUILD_ID, writer__text(writer, binary->build_id));
	/* Or pprof would look for names of its own, in whatever file now has that path. */
	protobuf__number(message, MAPPING_HAS_FUNCTIONS, true);
	protobuf__number(message, MAPPING_HAS_FILES, placed->has_lines);
	protobuf__number(message, MAPPING_HAS_LINES, placed->has_lines);
	protobuf__number(message, MAPPING_HAS_INLINES,
			 placed->has_lines && !writer->filter->scope.no_inlines);
	writer__end_message(writer, TOP_MAPPING);
}

/* pprof takes the first for the program: here, the executable that most of the code is in. */
static void put_mappings(struct writer *writer)
{
	const struct profile *profile = writer->profile;
	binary_id program = TABLE_NONE;
	u32 most = 0;

	for (binary_id id = 0; id < profile->binaries.len; id++) {
		const struct binary *binary = &profile->binaries.at[id];

		if (writer->binaries[id].locations > most && !binary->kernel &&
		    *profile__text(profile, binary->path) == '/' &&
		    !strstr(profile__text(profile, binary->name), ".so")) {
			program = id;
			most = writer->binaries[id].locations;
		}
	}
	if (most)
		put_mapping(writer, program);
	for (binary_id id = 0; id < profile->binaries.len; id++) {
		if (writer->binaries[id].locations && id != program)
			put_mapping(writer, id);
	}
}

void pprof__put_code(struct writer *writer)
{
	vec__for_each(id, &writer->locations) {
		const struct frame *frame = &writer->profile->frames.at[*id];
		struct placed_binary *placed = &writer->binaries[frame->binary];

		placed->locations++;
		placed->has_lines |= frame->line > 0;
		placed->absolute |= frame->offset >= MAPPING_SIZE;
	}
	put_mappings(writer);
	vec__for_each(id, &writer->locations)
		put_location(writer, *id);
	/* Without a system name, pprof leaves a name as it is. */
	vec__for_each(function, &writer->functions) {
		byte_vec *message = &writer->message;

		protobuf__number(message, FUNCTION_ID, function - writer->functions.at + 1);
		protobuf__number(message, FUNCTION_NAME, writer__text(writer, function->name));
		protobuf__number(message, FUNCTION_FILE, writer__text(writer, function->file));
		writer__end_message(writer, TOP_FUNCTION);
	}
}

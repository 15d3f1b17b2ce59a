#include "symbols/listing.h"

#include <inttypes.h>

#include "elf/data_names.h"
#include "elf/demangle.h"
#include "elf/short_name.h"
#include "symbols/debug_info.h"
#include "symbols/names.h"

#define MAX_FUNCTION_SIZE (16 * MIB)
/* How far past an open end to look for a way out. */
#define MAX_OVERRUN 512

/* Instructions that refer to an address, whose texts are still to be finished. */
struct mention {
	u32 instruction;
	enum reference reference;
	u64 address;
};

typedef VEC(struct mention) mention_vec;

static void listing__decode(struct listing *listing, const struct disassembler *disassembler,
			    struct extent extent, mention_vec *mentions)
{
	struct cursor code = cursor__over(listing->code.at, listing->code.len);
	bool goes_on = true;
	struct decoded decoded;

	while (cursor__left(&code) && (listing->end < extent.end || (extent.open && goes_on))) {
		disassembler__step(disassembler, &code, listing->end, &decoded);
		if (decoded.reference != REFERS_TO_NOTHING)
			vec__push(mentions,
				  { listing->instructions.len, decoded.reference, decoded.target });
		vec__push(&listing->instructions,
			  { .address = listing->end,
			    .text = strings__intern(&listing->strings, decoded.text),
			    .flow = decoded.flow,
			    .size = decoded.size });
		listing->end += decoded.size;
		goes_on = decoded.flow != FLOW_JUMP && decoded.flow != FLOW_RETURN;
	}
}

static char *label(const char *name, u64 into, const char *suffix)
{
	return into ? alloc__format(" <%s+0x%" PRIx64 "%s>", name, into, suffix)
		    : alloc__format(" <%s%s>", name, suffix);
}

/* NULL if no function is there. One without a name is called what reports call it. */
static char *code_label(struct object *object, u64 address, const char *suffix)
{
	struct code_name function = object__name_at(object, address);
	OWNED(free) char *name = function.name;

	if (!name && function.end && function.address == address)
		return alloc__format(" <%s+0x%" PRIx64 "%s>", basename(object->path), address,
				     suffix);
	return name ? label(name, address - function.address, suffix) : NULL;
}

static char *datum_label(struct object *object, const struct datum *datum)
{
	const char *suffix = datum->slot ? "@got" : "";

	if (!datum->name)
		return code_label(object, datum->slot ? datum->value : datum->address, suffix);

	OWNED(free) char *name = demangle(datum->name);
	return label(name, datum->into, suffix);
}

static void listing__name_mentions(struct listing *listing, const mention_vec *mentions)
{
	struct object *object = listing->object;
	CLEANUP(vec__free) datum_vec data = { 0 };

	vec__for_each(mention, mentions) {
		if (mention->reference == REFERS_TO_DATA)
			vec__push(&data, { mention->address });
	}
	data__find_names(&data, object->image, object->debug);

	vec__for_each(mention, mentions) {
		struct instruction *instruction = &listing->instructions.at[mention->instruction];
		bool code = mention->reference == REFERS_TO_CODE;
		u64 address = mention->address;
		OWNED(free) char *name = NULL;

		if (code) {
			name = address > listing->start && address < listing->end
				       ? label("", address - listing->start, "")
				       : code_label(object, address, "");
			instruction->target = address;
		} else {
			name = datum_label(object, data__at(&data, address));
			if (instruction->flow != FLOW_NONE)
				instruction->target = data__at(&data, address)->value;
		}

		OWNED(free)
		char *text = alloc__format("%s%s%" PRIx64 "%s",
					   listing__text(listing, instruction->text),
					   code ? "" : "  # ", address, name ?: "");
		instruction->text = strings__intern(&listing->strings, text);
	}
}

struct known_file {
	KEY(string_id path;)
};

typedef TABLE(struct known_file) file_table;

static origin_id listing__add_origin(struct listing *listing, file_table *files,
				     struct source_line line, const char *inlined, origin_id caller)
{
	struct origin origin = { .file = LISTING_NOWHERE, .line = line.line, .caller = caller };

	origin.inlined = strings__intern(&listing->strings, inlined);
	if (line.file)
		origin.file = table__intern(
			files, { .path = strings__intern(&listing->strings, line.file) });
	return table__intern(&listing->origins, origin);
}

static origin_id listing__trace(struct listing *listing, file_table *files,
				const struct inline_query *query, bool no_inlines)
{
	origin_id caller = ORIGIN_UNKNOWN;
	const char *function = "";

	vec__for_each(call, &query->calls) {
		caller = listing__add_origin(listing, files, call->site, function, caller);
		if (no_inlines)
			return caller;
		function = call->name;
		listing->has_inlines = true;
	}
	return listing__add_origin(listing, files, query->line, function, caller);
}

static struct error *listing__find_origins(struct listing *listing,
					   const struct listing_options *options)
{
	struct object *object = listing->object;
	CLEANUP(inline_queries__free) inline_query_vec queries = { 0 };
	CLEANUP(table__free) file_table files = { 0 };

	vec__reserve(&files, 1);
	listing__add_origin(listing, &files, (struct source_line){ 0 }, "", ORIGIN_UNKNOWN);
	if (!object__has_dwarf(object))
		return NULL;
	vec__for_each(instruction, &listing->instructions)
		vec__push(&queries, { instruction->address, queries.len });
	if (!object__find_inlines(object, options->servers, true, &queries))
		return error__new("it was overwritten while it was read");

	vec__for_each(query, &queries)
		listing->instructions.at[query->tag].origin =
			listing__trace(listing, &files, query, options->no_inlines);
	vec__for_each(file, &files) {
		vec__push(&listing->files, { listing__text(listing, file->path) });
		source_file__read(&vec__last(&listing->files), options->sources, object->root,
				  object__dwarf(object)->author, &object->status);
	}
	return NULL;
}

struct error *listing__new(struct object *object, struct extent extent,
			   const struct listing_options *options, struct listing **result)
{
	OWNED(listing__free)
	struct listing *listing = NEW(struct listing, .object = object__get(object),
				      .start = extent.start, .end = extent.start);
	OWNED(disassembler__free) struct disassembler *disassembler = NULL;
	CLEANUP(vec__free) mention_vec mentions = { 0 };

	strings__init(&listing->strings);
	TRY(disassembler__new(object->image->header.e_machine, options->syntax, &disassembler));
	if (extent.end - extent.start > MAX_FUNCTION_SIZE)
		return error__new("the function is larger than 16 MiB");
	image__read_around(object->image, extent.start,
			   extent.end + (extent.open ? MAX_OVERRUN : 0), 0, &listing->code);
	listing__decode(listing, disassembler, extent, &mentions);
	if (!listing->instructions.len || listing->end < extent.end)
		return error__new("the file does not hold that code; a debug file is not enough");
	listing__name_mentions(listing, &mentions);
	TRY(listing__find_origins(listing, options));
	*result = TAKE(listing);
	return NULL;
}

void listing__free(struct listing *listing)
{
	if (!listing)
		return;
	vec__for_each(file, &listing->files)
		source_file__free(file);
	vec__free(&listing->files);
	table__free(&listing->origins);
	vec__free(&listing->instructions);
	strings__free(&listing->strings);
	vec__free(&listing->code);
	object__put(listing->object);
	free(listing);
}

u32 listing__find(const struct listing *listing, u64 address)
{
	if (address < listing->start || address >= listing->end)
		return LISTING_NOWHERE;
	return vec__partition_point(instruction, &listing->instructions,
				    instruction->address <= address) -
	       1;
}

bool listing__is_inside(const struct listing *listing, u32 instruction, const char *inlined)
{
	for (const struct origin *origin = listing__origin(listing, instruction); origin->inlined;
	     origin = &listing->origins.at[origin->caller]) {
		const char *name = listing__text(listing, origin->inlined);

		if (!strcmp(name, inlined) || short_name__stands_for(inlined, name))
			return true;
	}
	return false;
}

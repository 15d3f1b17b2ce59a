#include <inttypes.h>

#include "ui/text/annotation_text.h"
#include "ui/text/json_text.h"

struct writer {
	FILE *out;
	const struct annotation *annotation;
	const struct listing *listing;
	/* By file: its path as JSON. */
	string_vec paths;
};

static void print_place(const struct writer *writer, u32 file, u32 line)
{
	if (file == LISTING_NOWHERE)
		fputs("\"file\":null,\"line\":null", writer->out);
	else
		fprintf(writer->out, "\"file\":%s,\"line\":%" PRIu32, writer->paths.at[file], line);
}

/* Innermost first, each with the place of its call. */
static void print_inlined(const struct writer *writer, const struct origin *origin)
{
	const struct listing *listing = writer->listing;

	fputs(",\"inlined\":[", writer->out);
	for (const char *before = "{"; origin->inlined; before = ",{") {
		json__string(writer->out, before, "symbol",
			     listing__text(listing, origin->inlined));
		origin = &listing->origins.at[origin->caller];
		fputc(',', writer->out);
		print_place(writer, origin->file, origin->line);
		fputc('}', writer->out);
	}
	fputc(']', writer->out);
}

static void print_instructions(const struct writer *writer)
{
	const struct listing *listing = writer->listing;
	FILE *out = writer->out;

	fputs(",\"instructions\":[", out);
	for (size_t i = 0; i < listing->instructions.len; i++) {
		const struct instruction *instruction = &listing->instructions.at[i];
		const struct origin *origin = listing__origin(listing, i);

		fprintf(out, "%s\n{\"address\":\"%" PRIx64 "\"", i ? "," : "",
			instruction->address);
		json__string(out, ",", "text", listing__text(listing, instruction->text));
		json__count(out, writer->annotation->counts[i]);
		fputc(',', out);
		print_place(writer, origin->file, origin->line);
		json__number(out, "size", instruction->size);
		if (instruction->target)
			fprintf(out, ",\"target\":\"%" PRIx64 "\"", instruction->target);
		if (origin->inlined)
			print_inlined(writer, origin);
		fputc('}', out);
	}
	fputc(']', out);
}

static void print_lines(const struct writer *writer)
{
	CLEANUP(page__free) struct page page;
	FILE *out = writer->out;
	const char *before = "";

	page__init(&page, writer->annotation, (struct page_style){ .source_only = true });
	fputs(",\"lines\":[", out);
	vec__for_each(line, &page.lines) {
		const struct line_cost *cost = page__cost(&page, line);

		if (!cost)
			continue;
		fprintf(out, "%s\n{", before);
		print_place(writer, line->file, line->line);
		json__count(out, cost->self);
		json__number(out, "total_samples", cost->total.samples);
		json__number(out, "total_period", cost->total.period);

		OWNED(free)
		char *text = source_file__line(&writer->listing->files.at[line->file], line->line);
		if (text)
			json__string(out, ",", "text", text);
		fputc('}', out);
		before = ",";
	}
	fputc(']', out);
}

static void print_files(const struct writer *writer)
{
	fputs(",\"files\":[", writer->out);
	for (size_t i = 0; i < writer->listing->files.len; i++) {
		const struct source_file *file = &writer->listing->files.at[i];

		fprintf(writer->out, "%s\n{\"file\":%s,\"readable\":%s,\"newer\":%s}", i ? "," : "",
			writer->paths.at[i], file->problem ? "false" : "true",
			file->newer ? "true" : "false");
	}
	fputc(']', writer->out);
}

void annotation__print_json(FILE *out, const struct annotation *annotation)
{
	struct writer writer = { out, annotation, annotation->listing };

	vec__reserve(&writer.paths, annotation->listing->files.len);
	vec__for_each(file, &annotation->listing->files)
		vec__push(&writer.paths, json__quote(file->path));
	json__string(out, "{", "symbol", annotation->subject.name);
	json__string(out, ",", "dso", basename(annotation->subject.path));
	json__count(out, annotation->total);
	json__string(out, ",", "event", annotation->event);
	json__string(out, ",", "path", annotation->subject.path);
	print_instructions(&writer);
	print_lines(&writer);
	print_files(&writer);
	fputs("}\n", out);
	string_vec__free(&writer.paths);
}

/* Invented samples in the functions of this very program, which also stands in for a vmlinux. */
#include <unistd.h>

#include "../support/test.h"
#include "base/file.h"
#include "formats/annotator.h"
#include "formats/enrich.h"
#include "profile/candidates.h"
#include "symbols/kernel.h"
#include "symbols/names.h"
#include "ui/page.h"

#define SELF "/proc/self/exe"

struct world {
	struct object *object;
	struct profile *profile;
	struct finder *finder;
	struct view view;
	binary_id binary;
};

static void world__init(struct world *world)
{
	*world =
		(struct world){ object__new(SELF, file__open_regular(SELF), NULL), profile__new() };
	assert_true(object__load_names(world->object));
	assert_ok(finder__new(NULL, &world->finder));
	profile__event(world->profile, "cpu-clock");
	profile__event(world->profile, "other");
	world->binary = profile__binary(
		world->profile,
		(struct binary){ .path = profile__string(world->profile, SELF),
				 .build_id = profile__string(world->profile,
							     world->object->image->build_id) });
}

static void world__free(struct world *world)
{
	filter__free(&world->view.filter);
	finder__free(world->finder);
	profile__free(world->profile);
	object__put(world->object);
}

static struct code_name world__function(const struct world *world, const char *name)
{
	struct code_name found = { 0 };

	vec__for_each(function, &world->object->functions) {
		if (!strcmp(function->name, name))
			found = object__name_at(world->object, function->start);
	}
	assert_non_null(found.name);
	free(TAKE(found.name));
	return found;
}

static void world__add(struct world *world, frame_id frame, struct row row)
{
	row.stack = profile__stack(world->profile, STACK_NONE, frame);
	profile__add_row(world->profile, row);
}

static struct error *world__annotate(struct world *world, const char *name, const char *vmlinux,
				     struct annotation **result)
{
	CLEANUP(leaves__free) struct leaves leaves;
	symbol_id symbol;

	leaves__init(&leaves, (struct selection){ world->profile, &world->view });
	TRY(candidates__pick(&leaves, name, &symbol));
	return annotator__open(&(struct annotator){ world->finder, { vmlinux } }, &leaves, symbol,
			       result);
}

static void assert_pages_add_up(const struct annotation *annotation)
{
	CLEANUP(page__free) struct page page;
	u64 samples = 0, last = UINT64_MAX;

	page__init(&page, annotation, (struct page_style){ 0 });
	vec__for_each(index, &page.hot) {
		u32 instruction = page.lines.at[*index].instruction;

		assert_true(annotation->counts[instruction].period <= last);
		assert_int_equal(page__line_of(&page, instruction), *index);
		last = annotation->counts[instruction].period;
		samples += annotation->counts[instruction].samples;
	}
	assert_int_equal(samples, annotation->total.samples);
	vec__for_each(cost, &annotation->lines)
		assert_in_range(cost->total.samples, cost->self.samples, samples);
}

TEST(each_sample_counts_in_the_instruction_that_holds_it)
{
	for (u64 round = 1; round <= 5; round++) {
		CLEANUP(world__free) struct world world;
		OWNED(annotation__free) struct annotation *annotation = NULL;
		u64 seed = round;

		world__init(&world);
		vec__push(&world.view.filter.cpus, 0);

		struct code_name function = world__function(&world, "annotation__count");
		size_t size = function.end - function.address;
		OWNED(free) u64 *periods = alloc__zeroed(size, sizeof(*periods));
		for (int i = 0; i < 300; i++) {
			/* Some fall in the functions after it. */
			u64 into = random_below(&seed, size + 50), offset = function.offset + into;
			frame_id frame = profile__frame(world.profile, world.binary, offset);
			struct row row = { .cpu = random_below(&seed, 2),
					   .event = random_below(&seed, 2),
					   .count = { 1, 1 + random_below(&seed, 1000) } };

			world.profile->frames.at[frame].symbol = profile__symbol_in(
				world.profile, world.binary, world.object, offset);
			world__add(&world, frame, row);
			profile__add_branch(world.profile, row, frame, frame, 0, 1);
			if (into < size && !row.cpu && !row.event)
				periods[into] += row.count.period;
		}

		assert_ok(world__annotate(&world, "annotation__count", NULL, &annotation));
		assert_int_equal(annotation->listing->end, function.end);
		for (size_t i = 0, into = 0; i < annotation->listing->instructions.len; i++) {
			u64 period = 0;

			for (u8 byte = 0; byte < annotation->listing->instructions.at[i].size;
			     byte++)
				period += periods[into++];
			assert_int_equal(annotation->counts[i].period, period);
		}
		assert_pages_add_up(annotation);
	}
}

static void world__add_in_kernel(struct world *world, const char *name, u64 size, u64 into)
{
	struct profile *profile = world->profile;
	u64 start = kernel__function_start(name, size);
	binary_id binary = profile__binary(
		profile,
		(struct binary){ .path = profile__string(profile, KERNEL_BINARY), .kernel = true });
	frame_id frame = profile__frame(profile, binary, start + into);

	profile->frames.at[frame].symbol =
		profile__symbol(profile, binary, profile__string(profile, name), start, false);
	world__add(world, frame, (struct row){ .count = { 7, 70 } });
}

TEST(a_vmlinux_is_taken_by_build_id_or_else_by_size)
{
	CLEANUP(world__free) struct world world;
	OWNED(annotation__free) struct annotation *annotation = NULL;
	OWNED(annotation__free) struct annotation *other = NULL;

	world__init(&world);

	struct code_name function = world__function(&world, "listing__new");
	world__add_in_kernel(&world, "listing__new", function.end - function.address + 9, 20);
	world__add_in_kernel(&world, "listing__free", 500000, 0);
	assert_ok(world__annotate(&world, "listing__new", SELF, &annotation));
	assert_int_equal(annotation->listing->start, function.address);
	assert_int_equal(
		annotation->counts[listing__find(annotation->listing, function.address + 20)]
			.samples,
		7);
	assert_fails(world__annotate(&world, "listing__free", SELF, &other),
		     "no function of that name and size");

	profile__add_fact(world.profile, "kernel build id", world.object->image->build_id);
	assert_ok(world__annotate(&world, "listing__free", SELF, &other));
	profile__add_fact(world.profile, "kernel build id", "0123");
	assert_fails(world__annotate(&world, "listing__new", SELF, &other), "several kernels");
}

static bool has(const char *glyphs, struct stroke stroke)
{
	return strstr(glyphs, stroke.glyph);
}

/* Follows the lit strokes, as an eye would. */
static void assert_arrow(const struct arrows *arrows, u32 count, u32 from, u32 to)
{
	size_t lane = SIZE_MAX;

	for (u32 at = 0; at < count; at++) {
		struct stroke strokes[ARROWS_MAX_LANES + 2];
		size_t width = arrows__draw(arrows, (struct arrow_view){ at, false, true, from },
					    strokes),
		       lit = 0;

		while (lit < width && !strokes[lit].lit)
			lit++;
		assert_int_equal(lit < width, at >= MIN(from, to) && at <= MAX(from, to));
		if (lit == width)
			continue;
		lane = lane == SIZE_MAX ? lit : lane;
		assert_int_equal(lit, lane);
		assert_true(at == MAX(from, to) || has("│┌├┬┼", strokes[lit]));
		assert_true(at == MIN(from, to) || has("│└├┴┼", strokes[lit]));
		assert_true((at != from && at != to) || has("─┌└├┬┴┼", strokes[lit]));
		assert_true(at != to || has("→", strokes[width - 1]));
	}
}

TEST(every_jump_has_an_unbroken_arrow)
{
	for (u64 round = 1; round <= 40; round++) {
		u64 seed = round;
		u32 count = 1 + random_below(&seed, 300);
		struct listing listing = { .start = 100, .end = 100 + count };
		CLEANUP(arrows__free) struct arrows arrows;

		for (u32 i = 0; i < count; i++)
			vec__push(&listing.instructions,
				  { .address = 100 + i,
				    .target = 100 + random_below(&seed, count),
				    .flow = random_below(&seed, round) ? FLOW_NONE : FLOW_BRANCH,
				    .size = 1 });
		arrows__init(&arrows, &listing);
		vec__for_each(jump, &listing.instructions) {
			if (jump->flow == FLOW_BRANCH)
				assert_arrow(&arrows, count, jump->address - 100,
					     jump->target - 100);
		}
		vec__free(&listing.instructions);
	}
}

TEST(source_lines_end_as_compilers_end_them)
{
	static const char bytes[] = "\xef\xbb\xbf"
				    "a\tb \r\n\rnul\0here\n\nlast";
	OWNED(fclose) FILE *stream = tmpfile();
	OWNED(free) char *path = alloc__format("/proc/self/fd/%d", fileno(stream));
	CLEANUP(source_file__free) struct source_file file = { path };

	assert_int_equal(write(fileno(stream), bytes, sizeof(bytes) - 1), sizeof(bytes) - 1);
	source_file__read(&file, (struct source_places){ 0 }, "", user__caller(),
			  &(struct stat){ 0 });
	assert_text(source_file__line(&file, 1), "a       b");
	assert_text(source_file__line(&file, 2), "");
	assert_text(source_file__line(&file, 3), "nul here");
	assert_text(source_file__line(&file, 5), "last");
	assert_null(source_file__line(&file, 6));
	assert_true(file.newer);
}

RUN_TESTS(cmocka_unit_test(each_sample_counts_in_the_instruction_that_holds_it),
	  cmocka_unit_test(a_vmlinux_is_taken_by_build_id_or_else_by_size),
	  cmocka_unit_test(every_jump_has_an_unbroken_arrow),
	  cmocka_unit_test(source_lines_end_as_compilers_end_them))

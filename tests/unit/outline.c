/* What holds for the browser's lines and boxes, tried on seeded samples. */
#include "ui/tui/outline.h"

#include "../support/render.h"
#include "profile/survivors.h"
#include "ui/tui/flames.h"

#define SEEDS 40

static struct view random_view(u64 seed)
{
	static const char *const orders[] = { "comm,dso,symbol", "symbol", "cpu,pid",
					      "dso,process,symbol" };
	struct view view = { .chain_style = CHAINS_GRAPH };

	seed = XXH3_64bits(&seed, sizeof(seed));
	assert_ok(sort_order__add(&view.order, orders[random_below(&seed, ARRAY_SIZE(orders))]));
	view.hierarchy = random_below(&seed, 2);
	view.children = !random_below(&seed, 4);
	view.relative = random_below(&seed, 2);
	view.filter.kernel_only = !random_below(&seed, 3);
	view.chain_order = random_below(&seed, 2);
	view.chain_limit = random_below(&seed, 2);
	return view;
}

/* Frees the sheet. */
static char *drawn(struct sheet *sheet, const struct folds *folds)
{
	CLEANUP(outline__free) struct outline outline = outline__make(sheet, folds, NULL);
	CLEANUP(line__free) struct line line = { 0 };

	sheet__lay_out(sheet, 200);
	char *text = WRITTEN(
		out, vec__for_each(item, &outline.items) {
			line__clear(&line);
			outline__put_item(sheet, item, &line);
			fprintf(out, "%s\n", line__string(&line));
		});
	assert_true(outline.items.len);
	sheet__free(sheet);
	return text;
}

static struct sheet *sheet_of(const struct profile *profile, const struct digest *digest,
			      const struct view *view)
{
	return sheet__new(profile, digest, view, EVENT_FIRST,
			  (struct column_choice){ true, true, true });
}

TEST(a_digest_gives_the_same_rows_and_chains)
{
	struct folds folds = { 0 };

	folds__set(&folds, PATH_ROOT, true, true);
	for (u64 seed = 0; seed < SEEDS; seed++) {
		PROFILE profile = invent__random(seed * 300, 300);
		OWNED(digest__free) struct digest *digest = digest__new(profile);
		struct view view = random_view(seed);
		OWNED(free) char *expected = drawn(sheet_of(profile, NULL, &view), &folds);

		assert_true(digest->profile.rows.len < profile->rows.len / 2);
		assert_text(drawn(sheet_of(profile, digest, &view), &folds), expected);
	}
	table__free(&folds.table);
}

TEST(folds_outlast_the_ids_of_a_profile)
{
	for (u64 seed = 0, dice = 1; seed < SEEDS; seed++) {
		PROFILE profile = invent__random(seed * 300, 300);
		struct view view = random_view(seed);
		struct folds folds = { 0 };

		profile__decay(profile, 1, 2, &dice);

		struct sheet *sheet = sheet_of(profile, NULL, &view);
		for (int press = 0; press < 12; press++) {
			CLEANUP(outline__free)
			struct outline outline = outline__make(sheet, &folds, NULL);
			const struct item *item =
				&outline.items.at[random_below(&dice, outline.items.len)];

			folds__set(&folds, item->path, !item->open, random_below(&dice, 2));
		}

		PROFILE next = profile__survivors(profile);
		OWNED(free) char *expected = drawn(sheet, &folds);
		assert_text(drawn(sheet_of(next, NULL, &view), &folds), expected);
		table__free(&folds.table);
	}
}

TEST(a_light_row_unfolds_when_it_is_asked_to_by_itself)
{
	PROFILE profile =
		INVENT({ 998, "main > heavy" }, { 1, "left > light" }, { 1, "right > light" });
	struct view view = { .chain_style = CHAINS_GRAPH, .chain_limit = 0.5 };
	struct folds folds = { 0 };

	assert_ok(sort_order__add(&view.order, "symbol"));
	folds__set(&folds, PATH_ROOT, true, true);

	struct sheet *sheet = sheet_of(profile, NULL, &view);
	u64 light = sheet->paths[sheet->hist->lines.at[1]];
	OWNED(free) char *all = drawn(sheet, &folds);
	assert_true(strstr(all, "main") && !strstr(all, "left"));

	folds__set(&folds, light, true, false);
	OWNED(free) char *opened = drawn(sheet_of(profile, NULL, &view), &folds);
	assert_true(strstr(opened, "0.10% left") && strstr(opened, "0.10% right"));
	table__free(&folds.table);
}

TEST(boxes_lie_side_by_side_within_their_callers)
{
	for (u64 seed = 0; seed < SEEDS; seed++) {
		PROFILE profile = invent__random(seed * 100, 100);
		struct flames *flames = flames__new(profile, &(struct view){ 0 }, EVENT_FIRST);

		assert_int_equal(flames->graph.boxes.at[BOX_ROOT].count.samples,
				 profile->events.at[EVENT_FIRST].ledger.counts[LEDGER_RECORDED]);
		assert_true(flames->levels.len > 4);
		vec__for_each(level, &flames->levels) {
			u64 end = 0;

			vec__for_each(id, level) {
				const struct box *box = &flames->graph.boxes.at[*id];
				const struct box *caller = &flames->graph.boxes.at[box->parent];

				assert_true(box->start >= MAX(end, caller->start));
				end = box->start + box->count.period;
				assert_true(end <= caller->start + caller->count.period);
				assert_int_equal(flames__find(flames, flames, *id), *id);
			}
		}
		flames__free(flames);
	}
}

RUN_TESTS(cmocka_unit_test(a_digest_gives_the_same_rows_and_chains),
	  cmocka_unit_test(folds_outlast_the_ids_of_a_profile),
	  cmocka_unit_test(a_light_row_unfolds_when_it_is_asked_to_by_itself),
	  cmocka_unit_test(boxes_lie_side_by_side_within_their_callers))

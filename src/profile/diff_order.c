/* The ranks of a diff's rows, and which of them are shown, in what order. */
#include <math.h>

#include "profile/diff_steps.h"

/* A row with what it is sorted by: first the upper levels, then the highest scores. */
struct scored {
	diff_row_id row;
	u32 level;
	double scores[2];
};

typedef VEC(struct scored) scored_vec;

/* Ties go by name, so that the order of the samples changes nothing. */
static int compare_scored(const void *left, const void *right, void *context)
{
	const struct scored *a = left, *b = right;
	const struct diff *diff = context;
	int order = COMPARE(a->level, b->level)
			    ?: COMPARE(b->scores[0], a->scores[0])
			       ?: COMPARE(b->scores[1], a->scores[1]);

	for (size_t level = 0; !order && level <= a->level; level++)
		order = strcmp(diff__text(diff, a->row, level), diff__text(diff, b->row, level));
	return order ?: COMPARE(a->row, b->row);
}

/* The row that a line stands under. */
static diff_row_id diff__above(const struct diff *diff, diff_row_id id)
{
	return diff->view->hierarchy ? diff->rows.at[id].parent : DIFF_TOTAL;
}

static void diff__rank(struct diff *diff, size_t side)
{
	OWNED(free) u32 *ranks_given = alloc__zeroed(diff->rows.len, sizeof(u32));
	CLEANUP(vec__free) scored_vec rows = { 0 };

	for (diff_row_id id = DIFF_TOTAL; id < diff->rows.len; id++) {
		if (diff__is_line(diff, id) && diff__has(diff, id, side))
			vec__push(&rows, { id,
					   diff->rows.at[id].level,
					   { diff__cell(diff, id, side)->cost } });
	}
	vec__sort(&rows, compare_scored, diff);
	vec__for_each(scored, &rows)
		diff__cell(diff, scored->row, side)->rank =
			++ranks_given[diff__above(diff, scored->row)];
}

/* A row never outweighs its parent, so a line that is shown has its ancestors shown. */
static bool diff__shows(const struct diff *diff, diff_row_id id)
{
	bool large = false, paired = false;

	for (size_t side = 0; side < diff->sides.len; side++) {
		large |= diff__share(diff, id, side) >= diff->view->row_limit;
		paired |= side && diff__presence(diff, id, side) == DIFF_KEPT;
	}
	return diff__is_line(diff, id) && large && (paired || !diff->choice.paired_only);
}

static struct scored diff__score(const struct diff *diff, diff_row_id id)
{
	enum diff_method method = diff->choice.method;
	double old_cost = diff__cell(diff, id, 0)->cost;
	double change = diff__change(diff, id, diff->choice.order ?: 1);

	if (isnan(change))
		change = -INFINITY;
	else if (method == DIFF_COST || method == DIFF_DELTA_ABS)
		change = fabs(change);
	return (struct scored){ id,
				diff->rows.at[id].level,
				{ diff->choice.order ? change : old_cost,
				  diff->choice.order ? old_cost : change } };
}

static void diff__pick_lines(struct diff *diff)
{
	/* By row: the number of lines under it, and later the place for the next of them. */
	OWNED(free) u32 *under = alloc__zeroed(diff->rows.len, sizeof(u32));
	CLEANUP(vec__free) scored_vec rows = { 0 };

	for (diff_row_id id = diff->rows.len; id-- > DIFF_TOTAL;) {
		if (!diff__shows(diff, id))
			continue;
		vec__push(&rows, diff__score(diff, id));
		under[diff__above(diff, id)] += 1 + under[id];
	}
	vec__sort(&rows, compare_scored, diff);
	vec__extend_to(&diff->lines, rows.len);
	under[DIFF_TOTAL] = 0;
	vec__for_each(scored, &rows) {
		u32 *next = &under[diff__above(diff, scored->row)], place = *next;

		diff->lines.at[place] = scored->row;
		*next += 1 + under[scored->row];
		under[scored->row] = place + 1;
	}
}

void diff__arrange(struct diff *diff)
{
	for (size_t side = 0; side < diff->sides.len; side++)
		diff__rank(diff, side);
	diff__pick_lines(diff);
}

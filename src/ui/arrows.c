/*
 * All jumps to one instruction share an arrow. Short arrows get their lanes first, and so the inner
 * ones. A jump that gets none shows only its direction, until it is chosen.
 */
#include "ui/arrows.h"

/* In instructions. Nobody follows a longer line by eye. */
#define MAX_LENGTH 200

/* The masks have a bit for each lane, from the innermost. */
struct arrow_row {
	/* In use here; coming down from the row before; and joined to this instruction. */
	u8 taken, from_above, joined;
	/* Of this instruction's own jump, and of the jumps to it. */
	u8 out, in;
	bool is_target;
	/* Where it jumps to, or LISTING_NOWHERE. */
	u32 to;
};

struct arrow {
	KEY(u32 target;)
	u32 top, bottom;
};

static int compare_arrows(const void *left, const void *right, void *context __unused_arg)
{
	const struct arrow *a = left, *b = right;

	return COMPARE(a->bottom - a->top, b->bottom - b->top) ?: COMPARE(a->target, b->target);
}

static bool is_near(u32 from, u32 to)
{
	return to != LISTING_NOWHERE && MAX(from, to) - MIN(from, to) <= MAX_LENGTH;
}

static void arrows__place(struct arrows *arrows, const struct arrow *arrow)
{
	u32 taken = 0;

	for (u32 i = arrow->top; i <= arrow->bottom; i++)
		taken |= arrows->rows[i].taken;

	u32 lane = __builtin_ctz(~taken), bit = 1 << lane;
	if (lane == ARROWS_MAX_LANES)
		return;
	arrows->lanes = MAX(arrows->lanes, lane + 1);
	arrows->rows[arrow->target].in = bit;
	for (u32 i = arrow->top; i <= arrow->bottom; i++) {
		arrows->rows[i].taken |= bit;
		arrows->rows[i].from_above |= i > arrow->top ? bit : 0;
	}
}

void arrows__init(struct arrows *arrows, const struct listing *listing)
{
	size_t count = listing->instructions.len;
	struct arrow_row *rows = alloc__zeroed(count + 1, sizeof(*rows));
	CLEANUP(table__free) TABLE(struct arrow) wanted = { 0 };

	*arrows = (struct arrows){ rows };
	for (u32 i = 0; i < count; i++) {
		const struct instruction *instruction = &listing->instructions.at[i];
		u32 to = instruction->flow == FLOW_BRANCH || instruction->flow == FLOW_JUMP
				 ? listing__find(listing, instruction->target)
				 : LISTING_NOWHERE;

		rows[i].to = to;
		if (to != LISTING_NOWHERE)
			rows[to].is_target = true;
		if (is_near(i, to)) {
			struct arrow *arrow =
				table__entry(&wanted, { .target = to, .top = to, .bottom = to });

			arrow->top = MIN(arrow->top, i);
			arrow->bottom = MAX(arrow->bottom, i);
		}
	}
	vec__sort(&wanted, compare_arrows, NULL);
	vec__for_each(arrow, &wanted)
		arrows__place(arrows, arrow);
	for (u32 i = 0; i < count; i++) {
		rows[i].out = is_near(i, rows[i].to) ? rows[rows[i].to].in : 0;
		rows[i].joined = rows[i].out | rows[i].in;
		arrows->crowded |= rows[i].to != LISTING_NOWHERE && !rows[i].out;
	}
}

void arrows__free(struct arrows *arrows)
{
	free(arrows->rows);
}

/* The lanes of one row, as masks. */
struct crossing {
	u32 up, down, joined;
};

static struct crossing chosen_crossing(const struct arrows *arrows, struct arrow_view view)
{
	if (view.chosen == LISTING_NOWHERE || arrows->rows[view.chosen].to == LISTING_NOWHERE)
		return (struct crossing){ 0 };

	const struct arrow_row *jump = &arrows->rows[view.chosen];
	u32 top = MIN(view.chosen, jump->to), bottom = MAX(view.chosen, jump->to),
	    at = view.instruction;
	u32 bit = jump->out ?: 1u << arrows->lanes;
	return (struct crossing){ at > top && at <= bottom ? bit : 0,
				  at >= top && at < bottom ? bit : 0,
				  at == top || at == bottom ? bit : 0 };
}

static const char *lane_glyph(bool up, bool down, bool joined, bool crossed)
{
	static const char *const joints[2][2][2] = { { { "─", "┌" }, { "└", "├" } },
						     { { "─", "┬" }, { "┴", "┼" } } };

	return joined ? joints[crossed][up][down] : up ? "│" : crossed ? "─" : " ";
}

static const char *head_glyph(const struct arrow_row *row, u32 index, bool crossed)
{
	if (row->to != LISTING_NOWHERE && !row->out && !crossed)
		return row->to > index ? "↓" : "↑";
	return row->is_target ? "→" : crossed ? "─" : " ";
}

size_t arrows__draw(const struct arrows *arrows, struct arrow_view view,
		    struct stroke strokes[static ARROWS_MAX_LANES + 2])
{
	const struct arrow_row *row = &arrows->rows[view.instruction];
	struct crossing lit = chosen_crossing(arrows, view);
	struct crossing all = { row->from_above | lit.up, row[1].from_above | lit.down,
				row->joined | lit.joined };
	bool crossed = false, crossed_lit = false;
	size_t count = 0;

	if (view.above)
		all.joined = lit.joined = 0;
	for (u32 lane = arrows->lanes + (view.spare_lane && arrows->crowded); lane-- > 0;) {
		u32 bit = 1 << lane;

		strokes[count++] = (struct stroke){
			lane_glyph(all.up & bit, all.down & bit, all.joined & bit, crossed),
			(lit.up | lit.joined) & bit || (crossed_lit && !(all.up & bit)),
		};
		crossed |= all.joined & bit;
		crossed_lit |= lit.joined & bit;
	}
	strokes[count++] =
		(struct stroke){ view.above ? " " : head_glyph(row, view.instruction, crossed),
				 crossed_lit };
	return count;
}

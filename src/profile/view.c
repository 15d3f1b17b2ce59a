#include "profile/view.h"

enum key_traits view__traits(const struct view *view)
{
	enum key_traits traits = 0;

	for (size_t level = 0; level < view->order.len; level++)
		traits |= view->order.levels[level].key->traits;
	return traits;
}

/* The kernel and its modules have their names in brackets. */
static bool filter__hides_kernel(const struct filter *filter)
{
	vec__for_each(name, &filter->dsos) {
		if (**name == '[')
			return false;
	}
	return filter->dsos.len;
}

struct input_wishes view__wishes(const struct view *view)
{
	const struct filter *filter = &view->filter;
	enum key_traits traits = view__traits(view);
	struct input_wishes wishes = {
		.stacks = view->chain_style != CHAINS_NONE || view->children || filter->parent ||
			  filter->through || filter->neighbours.symbol || traits & KEY_NEEDS_STACKS,
		.lines = traits & KEY_NEEDS_LINES,
		.time_step = filter->times.len	       ? 1
			     : traits & KEY_NEEDS_TIME ? view->time_quantum
						       : 0,
		.branches = !filter->no_branches,
		.no_kernel_names = filter__hides_kernel(filter),
	};

	wishes.inlines = traits & KEY_NEEDS_INLINES || (wishes.stacks && !filter->scope.no_inlines);
	for (size_t level = 0; level < view->order.len; level++)
		wishes.fields |= view->order.levels[level].key->field;
	return wishes;
}

struct input_wishes view__all_wishes(const struct view *view)
{
	return (struct input_wishes){ .stacks = true,
				      .inlines = true,
				      .lines = true,
				      .branches = true,
				      .fields = SAMPLE_ALL_FIELDS,
				      .time_step =
					      view__wishes(view).time_step ?: view->time_quantum };
}

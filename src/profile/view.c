#include "profile/view.h"

struct input_wishes view__wishes(const struct view *view)
{
	const struct filter *filter = &view->filter;
	bool stacks = view->chain_style != CHAINS_NONE || view->children || filter->parent ||
		      filter->neighbours.symbol;

	return (struct input_wishes){ .stacks = stacks,
				      .inlines = stacks && !filter->scope.no_inlines };
}

struct input_wishes view__all_wishes(const struct view *view)
{
	return (struct input_wishes){ true, true, true, SAMPLE_ALL_FIELDS,
				      view__wishes(view).time_step ?: view->time_quantum };
}

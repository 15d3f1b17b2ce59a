#include "ui/tui/list.h"

/* `index + step`, kept from zero to `last`. */
static size_t stepped(size_t index, s64 step, size_t last)
{
	return CLAMP((s64)index + step, 0, (s64)last);
}

static size_t list__last_top(const struct list *list)
{
	if (list->overhang && list->len > list->height)
		return list->len - 1 - list->height / 2;
	return list->len - MIN(list->len, list->height);
}

void list__centre(struct list *list, size_t index)
{
	list->selected = index;
	list->to_centre = true;
}

void list__follow(struct list *list, size_t index)
{
	list->top = stepped(list->top, (s64)index - (s64)list->selected, index);
	list->selected = index;
}

void list__move(struct list *list, s64 lines)
{
	list->selected = stepped(list->selected, lines, MAX(list->len, 1) - 1);
}

void list__scroll(struct list *list, s64 lines)
{
	list->top = stepped(list->top, lines, list__last_top(list));
	list__move(list, lines);
}

void list__settle(struct list *list, size_t height)
{
	list->height = MAX(height, 1);
	list__move(list, 0);
	if (list->to_centre)
		list->top = stepped(list->selected, -(s64)(list->height / 2), list->selected);
	list->to_centre = false;

	size_t lowest = stepped(list->selected, 1 - (s64)list->height, list->selected);
	list->top = CLAMP(list->top, lowest, MIN(list->selected, list__last_top(list)));
}

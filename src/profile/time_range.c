#include "profile/time_range.h"

#include <ctype.h>

#include "base/clock.h"

#define WHOLE SECOND
#define OPEN_END UINT64_MAX

/* Steps over a decimal number, and gives it in billionths: a double would lose some of those. */
static bool take_number(const char **text, u64 *value)
{
	const char *start = *text;
	u64 unit = SECOND;

	for (*value = 0; isdigit(**text) && *value < UINT64_MAX / 10 - SECOND; ++*text)
		*value = *value * 10 + (**text - '0') * SECOND;
	if (**text == '.') {
		while (isdigit(*++*text))
			*value += (**text - '0') * (unit /= 10);
	}
	return *text > start;
}

static bool take(const char **text, char wanted)
{
	*text += strspn(*text, " ");
	if (**text != wanted)
		return false;
	*text += 1 + strspn(*text + 1, " ");
	return true;
}

static bool take_share(const char **text, u64 *share)
{
	if (!take_number(text, share))
		return false;
	*share /= 100;
	return take(text, '%') && *share <= WHOLE;
}

static bool take_share_range(const char **text, struct time_range *range)
{
	u64 first, slice = SECOND;

	if (!take_share(text, &first))
		return false;
	*range = (struct time_range){ .from = first, .is_share = true };
	if (take(text, '-'))
		return take_share(text, &range->to);
	if (take(text, '/') && (!take_number(text, &slice) || !slice || slice % SECOND))
		return false;
	slice = MIN(slice / SECOND, WHOLE + 1);
	range->from = first * (slice - 1);
	range->to = first * slice;
	return range->to <= WHOLE;
}

static bool take_clock_range(const char **text, struct time_range *range)
{
	bool has_start = take_number(text, &range->from), has_comma = take(text, ',');

	range->is_share = false;
	if (!has_comma || !take_number(text, &range->to) || !range->to)
		range->to = OPEN_END;
	return has_start || has_comma;
}

struct error *time_ranges__parse(time_range_vec *ranges, const char *text)
{
	const char *at = text + strspn(text, " ");
	bool shares = strchr(text, '%');
	struct time_range range;

	do {
		if (!(shares ? take_share_range : take_clock_range)(&at, &range))
			return error__usage(
				"'%s' is not FROM,TO in seconds, or shares such as 10%%-50%%",
				text);
		if (range.to < range.from)
			return error__usage("'%s' ends before it starts", text);
		vec__push(ranges, range);
		at += strspn(at, shares ? " ," : " ");
	} while (*at);
	return NULL;
}

/* The range by the clock of the slots, which run from `first` to `last`. */
static struct time_range time_range__place(struct time_range range, u64 origin, u64 first, u64 last)
{
	if (range.is_share) {
		u64 from = first +
			   ((unsigned __int128)(last - first) * range.from + WHOLE / 2) / WHOLE;
		u64 to = first + ((unsigned __int128)(last - first) * range.to + WHOLE / 2) / WHOLE;

		/* Ranges that meet share no sample. */
		return (struct time_range){ from, to - (to > from && to < last) };
	}

	/* Seconds that are before the clock's first could only mean those since the start. */
	if (!origin && (range.to == OPEN_END ? range.from <= last - first && range.from < first
					     : range.to < first))
		origin = first;
	return (struct time_range){ MIN(range.from, OPEN_END - origin) + origin,
				    MIN(range.to, OPEN_END - origin) + origin };
}

bool *time_ranges__select(const time_range_vec *ranges, const struct profile *profile,
			  u64 *duration)
{
	bool *selected = alloc__zeroed(profile->slots.len, sizeof(*selected));
	const struct slot *slots = profile->slots.at;
	u64 first = OPEN_END, last = 0, lengths = 0, overlap = 0;

	for (slot_id id = SLOT_ANY + 1; id < profile->slots.len; id++) {
		first = MIN(first, slots[id].start);
		last = MAX(last, slots[id].start + slots[id].length);
	}
	vec__for_each(given, ranges) {
		struct time_range range =
			time_range__place(*given, profile__time_origin(profile), first, last);

		overlap +=
			MAX(MIN(range.to, last), MAX(range.from, first)) - MAX(range.from, first);
		for (slot_id id = SLOT_ANY + 1; id < profile->slots.len; id++) {
			u64 middle = slots[id].start + slots[id].length / 2;

			if (selected[id] || middle < range.from || middle > range.to)
				continue;
			selected[id] = true;
			lengths += slots[id].length;
		}
	}
	/* The slots of single samples have no length. */
	*duration = lengths ?: profile->clock_times ? MIN(overlap, profile->duration) : 0;
	return selected;
}

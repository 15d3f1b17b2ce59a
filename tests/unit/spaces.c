/* Address spaces over time, against a model that keeps every page of every moment. */
#include "symbols/spaces.h"

#include "../support/test.h"

#define PIDS 3
#define PAGES 12
#define PAGE ((u64)4096)
#define STEPS 80

struct page {
	const struct object *object;
	u64 offset;
};

/* The pages of each process at one time. */
struct moment {
	struct page pages[PIDS + 1][PAGES];
};

static u64 never_gone(u32 pid __unused_arg)
{
	return 0;
}

static u64 gone_by_45(u32 pid __unused_arg)
{
	return 45;
}

static struct change random_change(u64 *seed, u64 time, struct object *object)
{
	static const enum change_kind kinds[] = { CHANGE_FORK, CHANGE_FORK, CHANGE_EXEC,
						  CHANGE_EXIT };
	struct change change = { .time = time, .object = object };
	u32 kind = random_below(seed, 16), first = random_below(seed, PAGES);

	change.kind = kind < ARRAY_SIZE(kinds) ? kinds[kind] : CHANGE_MAP;
	change.kind = random_below(seed, 50) ? change.kind : CHANGE_LOST;
	change.pid = change.tid = 1 + random_below(seed, PIDS);
	change.parent_pid = 1 + random_below(seed, PIDS);
	change.start = first * PAGE;
	change.size = random_below(seed, PAGES - first + 1) * PAGE;
	change.offset = random_below(seed, 100) * PAGE;
	return change;
}

static void moment__apply(struct moment *moment, const struct change *change)
{
	struct page *pages = moment->pages[change->pid];

	if (change->kind == CHANGE_LOST)
		memset(moment, 0, sizeof(*moment));
	else if (change->kind == CHANGE_EXEC)
		memset(pages, 0, PAGES * sizeof(*pages));
	else if (change->kind == CHANGE_FORK)
		memmove(pages, moment->pages[change->parent_pid], PAGES * sizeof(*pages));
	for (u64 at = 0; change->kind == CHANGE_MAP && at < change->size; at += PAGE)
		pages[(change->start + at) / PAGE] =
			(struct page){ change->object, change->offset + at };
}

static void assert_agree(const struct spaces *spaces, const struct moment *moment, u64 time)
{
	for (u32 pid = 1; pid <= PIDS; pid++) {
		for (u64 edge = 0; edge < 2 * PAGES; edge++) {
			const struct page *page = &moment->pages[pid][edge / 2];
			u64 into = edge % 2 * (PAGE - 1), address = edge / 2 * PAGE + into;
			const struct mapping *found =
				space__find(spaces__find(spaces, pid, time), address, time);

			assert_ptr_equal(found ? found->object : NULL, page->object);
			if (found)
				assert_int_equal(mapping__offset(found, address),
						 page->offset + into);
		}
	}
}

TEST(every_address_at_every_time_agrees_with_the_model)
{
	struct object *objects[4];

	array__for_each(object, objects)
		*object = object__new("/lib/invented.so", -1, "it is invented");
	for (u64 round = 0; round < 100; round++) {
		CLEANUP(spaces__free) struct spaces spaces = { 0 };
		struct moment moments[STEPS] = { 0 };
		u64 seed = round, horizon = 0;

		for (u64 now = 1; now < STEPS; now++) {
			struct change change =
				random_change(&seed, now, objects[now % ARRAY_SIZE(objects)]);

			spaces__apply(&spaces, &change);
			moments[now] = moments[now - 1];
			moment__apply(&moments[now], &change);
			if (!random_below(&seed, 10)) {
				horizon += random_below(&seed, now - horizon + 1);
				spaces__prune(&spaces, horizon, never_gone);
			}
			for (u64 time = horizon; time <= now; time++)
				assert_agree(&spaces, &moments[time], time);
		}
	}
	array__for_each(object, objects) {
		assert_int_equal((*object)->references, 1);
		object__put(*object);
	}
}

TEST(many_mappings_stay_in_order_wherever_they_come)
{
	enum {
		MANY = 400
	};
	OWNED(object__put)
	struct object *object = object__new("/lib/invented.so", -1, "it is invented");

	for (u64 round = 0; round < 12; round++) {
		CLEANUP(spaces__free) struct spaces spaces = { 0 };
		u64 seed = round, since[MANY] = { 0 };

		for (u64 now = 1; now <= MANY; now++) {
			u64 places[] = { MANY - now, now - 1, random_below(&seed, MANY) };
			u64 first = places[random_below(&seed, 5) ? round % 3 : 2];
			u64 pages = 1 + random_below(&seed, now % 50 ? 3 : MANY / 2);

			pages = MIN(pages, MANY - first);
			spaces__apply(&spaces, &(struct change){ .kind = CHANGE_MAP,
								 .pid = 1,
								 .time = now,
								 .start = first * PAGE,
								 .size = pages * PAGE,
								 .object = object });
			while (pages--)
				since[first + pages] = now;
			for (u64 page = 0; page < MANY; page++) {
				const struct mapping *found = space__find(
					spaces__find(&spaces, 1, now), page * PAGE, now);

				assert_int_equal(found ? found->since : 0, since[page]);
			}
		}
	}
	assert_int_equal(object->references, 1);
}

TEST(a_child_has_the_command_line_of_its_parent_until_it_execs)
{
	static const struct change changes[] = {
		{ .kind = CHANGE_EXEC, .pid = 1, .time = 10 },
		{ .kind = CHANGE_ARGUMENTS, .pid = 1, .time = 11, .text = "sh -c ls" },
		{ .kind = CHANGE_FORK, .pid = 2, .parent_pid = 1, .time = 20 },
		{ .kind = CHANGE_EXEC, .pid = 2, .time = 30 },
		{ .kind = CHANGE_ARGUMENTS, .pid = 2, .time = 31, .text = "ls" },
	};
	CLEANUP(spaces__free) struct spaces spaces = { 0 };

	array__for_each(change, changes)
		spaces__apply(&spaces, change);
	assert_null(spaces__find(&spaces, 2, 19));
	assert_string_equal(spaces__find(&spaces, 2, 29)->cmdline, "sh -c ls");
	assert_string_equal(spaces__find(&spaces, 2, 30)->cmdline, "ls");
	assert_string_equal(spaces__find(&spaces, 1, 40)->cmdline, "sh -c ls");
}

TEST(a_process_is_forgotten_only_once_all_its_threads_are_gone)
{
	CLEANUP(spaces__free) struct spaces spaces = { 0 };

	spaces__apply(&spaces, &(struct change){ .kind = CHANGE_EXEC, .pid = 1, .time = 1 });
	spaces__apply(&spaces,
		      &(struct change){ .kind = CHANGE_EXIT, .pid = 1, .tid = 1, .time = 2 });
	spaces__prune(&spaces, 10, never_gone);
	spaces__prune(&spaces, 20, never_gone);
	/* Drains that are waiting their turn may have its last samples. */
	spaces__prune(&spaces, 30, gone_by_45);
	assert_non_null(spaces__find(&spaces, 1, 30));
	spaces__prune(&spaces, 40, gone_by_45);
	assert_non_null(spaces__find(&spaces, 1, 40));
	spaces__prune(&spaces, 50, gone_by_45);
	assert_null(spaces__find(&spaces, 1, 50));
}

RUN_TESTS(cmocka_unit_test(every_address_at_every_time_agrees_with_the_model),
	  cmocka_unit_test(many_mappings_stay_in_order_wherever_they_come),
	  cmocka_unit_test(a_child_has_the_command_line_of_its_parent_until_it_execs),
	  cmocka_unit_test(a_process_is_forgotten_only_once_all_its_threads_are_gone))

#include "symbols/unwinder.h"

/* Code that is near hot code is likely to run, and loading it now is cheaper than a spill. */
#define PIECES_AT_ONCE 4
/* Of a longer file, the rest is taken to have no tables. */
#define MAX_PIECES (64 * 1024)

/* Arenas that lie side by side are one mapping. */
#define MAX_ARENAS 256

_Static_assert(TRAMPOLINES_ARENA_SIZE == (size_t)WALK_PIECE_SIZE, "an arena is a piece");

struct arena_rules {
	KEY(struct trampolines trampolines;)
	struct object *object;
};

struct numbered_rule {
	KEY(u64 bits;)
};

struct unwinder {
	struct walk_index index;
	unwinder_wait_fn *wait;
	void *context;
	/* Counts the evictions, from one. */
	u64 epoch;
	u32 used;
	TABLE(struct numbered_rule) rules;
	TABLE(struct arena_rules) arenas;

	/* The piece in the making: the number of the rule at each of its bytes. */
	struct rule_painter painter;
	u64 painter_origin;
	u16 canvas[WALK_PIECE_SIZE];
	VEC(struct walk_entry) entries;
};

/* Rule zero is RULE_NO_TABLE, and this one stands in for those that there is no room for. */
#define OVERFLOW_RULE 1

static u16 unwinder__number(struct unwinder *unwinder, struct walk_rule rule)
{
	u32 number = table__intern(&unwinder->rules, { .bits = rule.bits });

	if (number >= WALK_MAX_RULES)
		return OVERFLOW_RULE;
	if (number + 1 == unwinder->rules.len)
		unwinder->index.tables->rules[number] = rule;
	return number;
}

static void unwinder__begin_epoch(struct unwinder *unwinder)
{
	unwinder->epoch++;
	/* Position zero means "not there". */
	unwinder->used = WALK_WORDS(u64);
	table__free(&unwinder->rules);
	unwinder__number(unwinder, RULE_OF_KIND(RULE_NO_TABLE));
	unwinder__number(unwinder, RULE_OF_KIND(RULE_TOO_HARD));
}

static void unwinder__evict(struct unwinder *unwinder)
{
	for (size_t slot = 0; slot < WALK_SPACE_SLOTS; slot++)
		__atomic_store_n(&unwinder->index.tables->spaces[slot], 0, __ATOMIC_RELAXED);
	unwinder->wait(unwinder->context);
	unwinder__begin_epoch(unwinder);
}

/* Room in the heap, aligned for any record; or zero. */
static u32 unwinder__allocate(struct unwinder *unwinder, size_t words)
{
	u32 position = unwinder->used;

	words += words % 2;
	if (position + words > unwinder->index.mask)
		return 0;
	unwinder->used += words;
	return position;
}

static void paint(struct rule_painter *painter, u64 start, u64 end, struct walk_rule rule)
{
	struct unwinder *unwinder = (void *)((char *)painter - offsetof(struct unwinder, painter));
	u16 *at = unwinder->canvas + (start - unwinder->painter_origin), *stop = at + (end - start);
	u64 four = unwinder__number(unwinder, rule) * 0x0001000100010001;

	for (; stop - at >= 4; at += 4)
		memcpy(at, &four, sizeof(four));
	while (at < stop)
		*at++ = four;
}

struct unwinder *unwinder__new(struct walk_index index, unwinder_wait_fn *wait, void *context)
{
	struct unwinder *unwinder = alloc__zeroed(1, sizeof(*unwinder));

	unwinder->index = index;
	unwinder->wait = wait;
	unwinder->context = context;
	unwinder->painter.paint = paint;
	unwinder__begin_epoch(unwinder);
	return unwinder;
}

void unwinder__free(struct unwinder *unwinder)
{
	if (!unwinder)
		return;
	table__free(&unwinder->rules);
	vec__free(&unwinder->entries);
	vec__for_each(arena, &unwinder->arenas)
		object__put(arena->object);
	table__free(&unwinder->arenas);
	free(unwinder);
}

/* What has the rules of a mapping. */
static struct object *unwinder__object(struct unwinder *unwinder, const struct mapping *mapping)
{
	if (!mapping->trampolines.stride)
		return mapping->object;

	struct arena_rules *arena =
		table__entry(&unwinder->arenas, { .trampolines = mapping->trampolines });
	arena->object = arena->object ?: object__new("", -1, NULL);
	arena->object->trampolines = mapping->trampolines;
	return arena->object;
}

static u32 piece_count(const struct object *object)
{
	if (object->trampolines.stride)
		return MAX_ARENAS;
	return object->fd < 0 ? 0
			      : MIN(howmany(object->status.st_size, WALK_PIECE_SIZE), MAX_PIECES);
}

/* The positions of an object's pieces, or NULL if there is no room. */
static u32 *unwinder__directory(struct unwinder *unwinder, struct object *object)
{
	if (object->tables_epoch != unwinder->epoch) {
		object->directory = unwinder__allocate(unwinder, piece_count(object));
		if (!object->directory)
			return NULL;
		object->tables_epoch = unwinder->epoch;
		memset(walk_index__at(unwinder->index, object->directory), 0,
		       piece_count(object) * sizeof(u32));
	}
	return walk_index__at(unwinder->index, object->directory);
}

static void unwinder__paint_piece(struct unwinder *unwinder, struct object *object, u64 offset)
{
	memset(unwinder->canvas, 0, sizeof(unwinder->canvas));
	if (object->trampolines.stride) {
		unwinder->painter_origin = unwinder->painter.start = 0;
		unwinder->painter.end = WALK_PIECE_SIZE;
		trampolines__paint(object->trampolines, &unwinder->painter);
	}
	if (!object__load(object))
		return;
	vec__for_each(segment, &object->image->segments) {
		u64 first = MAX(offset, segment->offset);
		u64 end = MIN(offset + WALK_PIECE_SIZE, segment->offset + segment->size);
		u64 shift = segment->address - segment->offset;

		if (first >= end || !segment->executable || end + shift < first + shift)
			continue;
		unwinder->painter_origin = offset + shift;
		unwinder->painter.start = first + shift;
		unwinder->painter.end = end + shift;
		object__paint_rules(object, &unwinder->painter);
	}
}

/* The first offset after this one that has another rule. Compares four at a time. */
static u32 run_end(const u16 *canvas, u32 offset)
{
	const u32 stride = sizeof(u64) / sizeof(*canvas);

	while (offset + stride < WALK_PIECE_SIZE &&
	       !memcmp(&canvas[offset], &canvas[offset + 1], sizeof(u64)))
		offset += stride;
	while (offset + 1 < WALK_PIECE_SIZE && canvas[offset] == canvas[offset + 1])
		offset++;
	return offset + 1;
}

/* Returns the piece's position, or zero if there is no room. */
static u32 unwinder__load_piece(struct unwinder *unwinder, struct object *object, u32 number)
{
	bool had_room_for_rules = unwinder->rules.len < WALK_MAX_RULES / 2;
	const u16 *canvas = unwinder->canvas;
	struct walk_piece piece;

	unwinder__paint_piece(unwinder, object, (u64)number * WALK_PIECE_SIZE);
	if (unwinder->rules.len > WALK_MAX_RULES && !had_room_for_rules)
		return 0;

	unwinder->entries.len = 0;
	for (u32 offset = 0, block = 0; offset < WALK_PIECE_SIZE;) {
		vec__push(&unwinder->entries, { offset, canvas[offset] });
		offset = run_end(canvas, offset);
		while (block * WALK_BLOCK_SIZE < offset)
			piece.firsts[block++] = unwinder->entries.len - 1;
	}
	piece.firsts[WALK_BLOCKS] = piece.firsts[WALK_BLOCKS + 1] = unwinder->entries.len - 1;

	u32 position = unwinder__allocate(unwinder, WALK_WORDS(piece) + unwinder->entries.len);
	if (position) {
		u8 *to = walk_index__at(unwinder->index, position);

		memcpy(mempcpy(to, &piece, sizeof(piece)), unwinder->entries.at,
		       unwinder->entries.len * sizeof(struct walk_entry));
	}
	return position;
}

/* The position of a piece, which is loaded if need be; or zero if there is no room. */
static u32 unwinder__piece(struct unwinder *unwinder, struct object *object, u32 number)
{
	u32 *directory = unwinder__directory(unwinder, object);

	if (!directory || directory[number])
		return directory ? directory[number] : 0;
	/* The one that is wanted first. */
	for (u32 i = 0; i < PIECES_AT_ONCE; i++) {
		if ((number ^ i) < piece_count(object) && !directory[number ^ i])
			__atomic_store_n(&directory[number ^ i],
					 unwinder__load_piece(unwinder, object, number ^ i),
					 __ATOMIC_RELEASE);
	}
	return directory[number];
}

struct walk_rule unwinder__rule(struct unwinder *unwinder, const struct space *space, u64 address,
				u64 time)
{
	const struct mapping *mapping = space__find(space, address, time);

	if (!mapping)
		return RULE_OF_KIND(RULE_NOT_CODE);

	struct object *object = unwinder__object(unwinder, mapping);
	u64 offset = address - mapping->start + mapping->offset, number = offset / WALK_PIECE_SIZE;
	if (number >= piece_count(object))
		return RULE_OF_KIND(RULE_NO_TABLE);

	u32 position = unwinder__piece(unwinder, object, number);
	if (!position) {
		unwinder__evict(unwinder);
		position = unwinder__piece(unwinder, object, number);
	}
	return position ? walk_index__piece_rule(unwinder->index, position, offset)
			: RULE_OF_KIND(RULE_NOT_LOADED);
}

struct host_walk {
	struct walk walk;
	walk_read_fn *read;
	void *source;
};

static bool host_fill(void *context, __u64 start, __u64 end)
{
	struct host_walk *host = context;

	return walk_window__fill(&host->walk.window, host->read, host->source, start, end);
}

static struct walker host_walker(struct host_walk *host)
{
	return (struct walker){ &host->walk, host_fill, host };
}

static enum walk_end host_leave(void *host, struct walk_rule rule)
{
	return walker__leave(host_walker(host), rule);
}

enum walk_end unwinder__finish(struct unwinder *unwinder, const struct space *space, u64 time,
			       const struct walk_state *from, walk_read_fn *read, void *source,
			       u64_vec *callers)
{
	struct host_walk host = { .walk.at = *from, .read = read, .source = source };
	size_t first = MAX(from->frames, 1);
	__u64 frames[WALK_MAX_FRAMES] = { 0 };
	enum walk_end end;

	do
		end = walker__step(host_walker(&host), host_leave,
				   unwinder__rule(unwinder, space, walk__address(&host.walk), time),
				   frames);
	while (end == WALK_GOES_ON);

	if (host.walk.at.frames > first)
		vec__append(callers, frames + first, host.walk.at.frames - first);
	return end;
}

/* Returns the record's position, or zero if there is no room. */
static u32 unwinder__write_space(struct unwinder *unwinder, const struct space *space, u64 id)
{
	u32 position = unwinder__allocate(
		unwinder, WALK_WORDS(struct walk_space) +
				  space->mappings.len * WALK_WORDS(struct walk_mapping));

	if (!position)
		return 0;

	struct walk_space *record = walk_index__at(unwinder->index, position);
	struct walk_mapping *to = (void *)(record + 1);
	*record = (struct walk_space){ id, space->mappings.len };
	vec__for_each(mapping, &space->mappings) {
		struct object *object = unwinder__object(unwinder, mapping);

		if (!unwinder__directory(unwinder, object))
			return 0;
		*to++ = (struct walk_mapping){ mapping->start, mapping->end,
					       mapping->start - mapping->offset, object->directory,
					       piece_count(object) };
	}
	return position;
}

void unwinder__publish(struct unwinder *unwinder, const struct space *space, u32 pid, u64 id)
{
	if (!space->mappings.len || space->mappings.len > WALK_MAX_MAPPINGS ||
	    walk_index__space(unwinder->index, pid, id))
		return;

	u32 position = unwinder__write_space(unwinder, space, id);
	if (!position) {
		unwinder__evict(unwinder);
		position = unwinder__write_space(unwinder, space, id);
	}
	__atomic_store_n(&unwinder->index.tables->spaces[pid % WALK_SPACE_SLOTS], position,
			 __ATOMIC_RELEASE);
}

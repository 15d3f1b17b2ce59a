/*
 * An ELF file: its symbols, PLT, DWARF, .eh_frame, .debug_frame and Go's table. From places all
 * over its code, the walker then goes up a stack that is made of other such places.
 */
#include "../fuzz.h"
#include "symbols/debug_info.h"
#include "symbols/names.h"
#include "symbols/unwinder.h"

#define LOAD_ADDRESS 0x10000000
#define STACK_ADDRESS 0x7ff00000
#define STACK_WORDS 128
#define STACK_SIZE (STACK_WORDS * sizeof(u64))
#define HEAP_WORDS (128 * KIB)
#define PID 1
#define PLACES 48

static u64 random_word(u64 *seed)
{
	return *seed = XXH3_64bits(seed, sizeof(*seed));
}

static u64 random_offset(const struct object *object, u64 *seed)
{
	vec__for_each(segment, &object->image->segments) {
		if (segment->executable && segment->size && random_word(seed) % 8)
			return segment->offset + random_word(seed) % segment->size;
	}
	return random_word(seed) % object->status.st_size;
}

static void name_places(struct object *object)
{
	CLEANUP(inline_queries__free) inline_query_vec queries = { 0 };
	u64 seed = 0;

	for (size_t i = 0; i < PLACES; i++) {
		u64 offset = random_offset(object, &seed), address;

		free(object__name(object, offset).name);
		object__doubts(object, offset);
		if (image__address_of(object->image, offset, &address))
			vec__push(&queries, { address });
	}
	object__find_inlines(object, NULL, true, &queries);
}

static void wait_for_nobody(void *context __unused_arg)
{
}

/* The same words, again and again. */
static bool read_stack(void *stack, void *to, u32 size, __u64 address)
{
	for (u32 done = 0, part; done < size; done += part) {
		u64 at = (address + done) % STACK_SIZE;

		part = MIN(size - done, STACK_SIZE - at);
		memcpy((u8 *)to + done, (const u8 *)stack + at, part);
	}
	return address - STACK_ADDRESS < 4 * STACK_SIZE;
}

static u64 random_slot(u64 *seed)
{
	return STACK_ADDRESS + STACK_SIZE + random_word(seed) % STACK_WORDS * sizeof(u64);
}

static void walk_stacks(struct object *object)
{
	OWNED(free)
	struct walk_tables *tables =
		alloc__zeroed(1, sizeof(*tables) + HEAP_WORDS * sizeof(u32) + WALK_HEAP_SLACK);
	struct unwinder *unwinder =
		unwinder__new((struct walk_index){ tables, HEAP_WORDS - 1 }, wait_for_nobody, NULL);
	CLEANUP(spaces__free) struct spaces spaces = { 0 };
	CLEANUP(vec__free) u64_vec callers = { 0 };
	const u8 word_size = image__word_size(object->image);
	u64 seed = 0, stack[STACK_WORDS];

	spaces__apply(&spaces, &(struct change){ .kind = CHANGE_MAP,
						 .pid = PID,
						 .start = LOAD_ADDRESS,
						 .size = object->status.st_size,
						 .object = object });
	array__for_each(word, stack)
		*word = random_word(&seed) % 4 ? LOAD_ADDRESS + random_offset(object, &seed)
					       : random_slot(&seed);
	for (size_t i = 0; i < PLACES; i++, callers.len = 0) {
		struct walk_state from = { .pc = LOAD_ADDRESS + random_offset(object, &seed),
					   .word_size = word_size,
					   .arrival = WALK_INTERRUPTED,
					   .word_mask = UINT64_MAX >> (64 - 8 * word_size),
					   .address_mask = UINT64_MAX };

		array__for_each(value, from.registers)
			*value = random_slot(&seed);
		unwinder__finish(unwinder, spaces__find(&spaces, PID, 0), 0, &from, read_stack,
				 stack, &callers);
		CHECK(callers.len < WALK_MAX_FRAMES);
	}
	unwinder__free(unwinder);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	OWNED(object__put)
	struct object *object = object__new("/app", fuzz__file(data, size), NULL);

	object->root = fuzz__root();
	if (object__load_names(object)) {
		name_places(object);
		walk_stacks(object);
	}
	return 0;
}

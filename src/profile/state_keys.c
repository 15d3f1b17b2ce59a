/* The sort keys `state` and `blocked_in`. */
#include "profile/off_cpu.h"
#include "profile/sample_keys.h"

static const struct frame *stack__frame(const struct profile *profile, stack_id stack)
{
	return &profile->frames.at[profile->stacks.at[stack].frame];
}

u64 state_value(const struct site *site)
{
	return profile__thread_state(site->profile, stack__frame(site->profile, site->row->stack));
}

const char *state_text(const struct profile *profile __unused_arg, u64 value,
		       struct key_buffer *buffer __unused_arg)
{
	return value == STATE_RUNNING	 ? "running"
	       : value == STATE_SLEEPING ? "sleeping"
					 : "runnable";
}

/* How much a frame says about why its thread waits: the program's own code says the most. */
enum telling {
	TELLS_NOTHING,
	TELLS_OF_KERNEL,
	TELLS_OF_LIBC,
	TELLS_OF_PROGRAM,
};

static enum telling frame__telling(const struct profile *profile, const struct frame *frame)
{
	static const char *const libraries[] = { "libc.so", "libc-2.", "libpthread", "ld-musl" };
	const struct binary *binary = &profile->binaries.at[frame->binary];

	if (frame->binary == BINARY_UNKNOWN)
		return TELLS_NOTHING;
	if (binary->kernel)
		return strstr(profile__symbol_name(profile, frame->symbol), "schedule")
			       ? TELLS_NOTHING
			       : TELLS_OF_KERNEL;
	array__for_each(library, libraries) {
		if (starts_with(profile__text(profile, binary->name), *library))
			return TELLS_OF_LIBC;
	}
	return TELLS_OF_PROGRAM;
}

u64 blocked_in_value(const struct site *site)
{
	const struct profile *profile = site->profile;
	enum telling best = TELLS_NOTHING;
	string_id name = STRING_EMPTY;

	if (state_value(site) == STATE_RUNNING)
		return name;
	for (stack_id stack = profile->stacks.at[site->row->stack].parent;
	     stack != STACK_NONE && best != TELLS_OF_PROGRAM;
	     stack = profile->stacks.at[stack].parent) {
		const struct frame *frame = stack__frame(profile, stack);
		enum telling telling = frame__telling(profile, frame);

		if (telling > best) {
			best = telling;
			name = profile->symbols.at[frame->symbol].name;
		}
	}
	return name;
}

#include "profile/ledger.h"

const struct ledger_reason ledger_losses[] = {
	{ LEDGER_THROTTLED, "throttled", "the kernel throttled the event" },
	{ LEDGER_NO_ROOM, "no_room", "the kernel's tables were full" },
	{ LEDGER_DROPPED, "dropped", "perf did not keep up with them" },
	{ LEDGER_DAMAGED, "damaged", "the recording is damaged" },
	{ 0 },
};

const struct ledger_reason ledger_cuts[] = {
	{ LEDGER_ENDS + WALK_TOO_DEEP, "too_deep", "deeper than 1,024 frames" },
	{ LEDGER_ENDS + WALK_UNREADABLE, "unreadable", "the stack could not be read" },
	{ LEDGER_ENDS + WALK_NO_FRAME_POINTER, "no_frame_pointer",
	  "no table, and no frame pointer" },
	{ LEDGER_ENDS + WALK_KERNEL_CUT, "kernel_cut", "the kernel cut its own stack" },
	{ LEDGER_ENDS + WALK_MALFORMED_TABLE, "malformed_table", "a malformed unwind table" },
	{ LEDGER_ENDS + WALK_HARD_RULE, "hard_rule", "a frame that no rule can express" },
	{ LEDGER_ENDS + WALK_NO_CODE, "no_code", "an address in no known code" },
	{ LEDGER_ENDS + WALK_MISSED, "no_room", "no room to send the stack" },
	{ 0 },
};

void ledger__add(struct ledger *ledger, const struct ledger *more)
{
	for (size_t i = 0; i < LEDGER_COUNTERS; i++)
		ledger->counts[i] += more->counts[i];
}

u64 ledger__sum(const struct ledger *ledger, const struct ledger_reason *reasons)
{
	u64 sum = 0;

	for (; reasons->name; reasons++)
		sum += ledger->counts[reasons->counter];
	return sum;
}

const struct ledger_reason *ledger__cut_reason(u64 end)
{
	const struct ledger_reason *reason = ledger_cuts;

	while (reason->name && reason->counter - (u64)LEDGER_ENDS != end)
		reason++;
	return reason->name ? reason : NULL;
}

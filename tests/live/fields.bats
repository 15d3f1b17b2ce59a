#!/usr/bin/env bats
# Hardware events and what their samples carry, on the machines that hardware/pretend.sh makes up.
# shellcheck disable=SC2034 # `report` reads RECORDING.

load helpers
load ../hardware/helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" && build_pretence
}

# usage: on MACHINE ARGUMENT...
on() {
	timeout -s KILL 120 "$BATS_FILE_TMPDIR/pretend.sh" "$1" "$BPFPROF" "${@:2}"
}

# usage: record_on MACHINE OPTION...
record_on() {
	on "$1" record "${@:2}" -- "$BATS_FILE_TMPDIR/aborts" 2>stderr
	RECORDING=bpfprof.data
}

@test "--sort transaction samples precise aborts, and shows why and where" {
	on tsx --sort transaction,symbol --json -c 1 -- "$BATS_FILE_TMPDIR/aborts" >report.json 2>stderr
	assert_said '^cpu=0 type=4 config=0x4c9 config1=0 precise=2 branches=0 transaction weight$' opened
	assert_json '.name == "tx-abort:pp" and ledger_balances'
	assert_rows '.symbol | IN("conflict", "explicit")' '300|TX SYNC RETRY CON|conflict' \
		'100|TX ASYNC CAP-WRITE|conflict' '50|TX SYNC :2a|explicit'
}

@test "transactions and weights reach the recording, over many drains, with their stacks" {
	record_on tsx --transaction -e cpu/tx-abort/ -c 1 --interval 0.001
	assert_said 'precise=2 branches=0 transaction weight$' opened
	analyse
	assert_stacks '^aborts;_start;.*;main;conflict$' 400 400
	assert_aborts
}

@test "-W samples loads, and takes no transactions" {
	record_on tsx -W -c 10
	assert_said 'type=4 config=0x1cd config1=0x3 precise=2 branches=0 weight$' opened
	report --sort symbol,local_weight
	assert_json 'samples(.symbol == "conflict" and .local_weight == "10") | between(30; 50)'
}

@test "-b counts each branch, and the samples too" {
	record_on tsx -b -c 1
	assert_said 'type=0 config=0 config1=0 precise=0 branches=0x8$' opened
	assert_branches
}

@test "a branch keeps the transaction of its sample" {
	record_on tsx --transaction -j any_call,u -c 1
	assert_said 'config=0x4c9 .* branches=0x11 transaction weight$' opened
	report --sort symbol_to,transaction
	assert_rows '.symbol_to == "delta"' '300|delta|TX SYNC RETRY CON' \
		'100|delta|TX ASYNC CAP-WRITE' '50|delta|TX SYNC :2a' '20|delta|' '30|delta|NEITHER'
}

@test "the fields go only to the events that can have them" {
	record_on tsx --transaction -e tx-abort/period=1/,page-faults/period=1/
	assert_aborts
	report --event page-faults/period=1/ --sort symbol,transaction
	assert_rows '.symbol == "conflict"' '400|conflict|'
}

@test "a task that runs a virtual machine has guest time" {
	record_on tsx -c 1
	report --show-cpu-utilization --sort symbol
	assert_json '[.entries[] | select(.keys.symbol | IN("guest", "explicit"))
		| [.usr, .guest_sys]] == [[50, 0], [0, 30]]'
}

@test "a hybrid CPU has an event for each kind of core, on its own CPUs and in its own group" {
	(($(first_cpu) == 0 && $(last_cpu) > 0)) || skip "it takes CPU 0 and another"
	programs steps
	on hybrid record -e '{cycles,r1a8}' -c 1 -- sh -c \
		"taskset -c 0 ./steps faults=300; taskset -c $(last_cpu) ./steps faults=200" 2>stderr
	assert_said '^cpu=0 type=0 config=0x400000000 .*=0$' opened
	assert_said '^cpu=0 type=4 config=0x1a8 .* member$' opened
	assert_said "^cpu=$(last_cpu) type=0 config=0xa00000000 .*=0$" opened
	assert_said "^cpu=$(last_cpu) type=10 config=0x1a8 .* member$" opened
	RECORDING=bpfprof.data
	report --event cpu_core/cycles/
	assert_json 'samples(.symbol == "touch_pages") | between(300; 305)'
	report --event cpu_atom/r1a8/
	assert_json 'samples(.symbol == "touch_pages") | between(200; 205)'
}

# usage: lacks MACHINE REGEX ARGUMENT...
lacks() {
	assert_status 1 on "$1" "${@:3}" -- touch ran
	[[ $(wc -l <stderr) == 1 && ! -s stdout && ! -e ran ]]
	assert_said "^bpfprof: cannot sample .*$2.*; [a-z]"
}

@test "what the hardware lacks is said in one line" {
	lacks amd 'no TSX' --sort transaction
	lacks amd 'no TSX' record --transaction -e cycles:p
	lacks amd 'no mem-loads' --sort weight
	lacks tsx 'so precise' -e cycles:ppp
	lacks tsx 'cannot filter' record -j in_tx
	lacks tsx 'transactions .* with cpu-clock' --transaction -e cpu-clock
	lacks tsx 'weights .* with page-faults' -W -e page-faults
	lacks tsx 'branches .* with cpu-clock' --sort symbol_from -e cpu-clock
}

@test "on a machine without counters, too" {
	! bpfprof list hw >listed 2>&1 || skip "this one has counters"
	assert_status 1 bpfprof --sort transaction -- true
	assert_said 'no TSX'
	assert_status 1 bpfprof record -b -- true
	assert_said 'no branch records'
	assert_status 1 bpfprof record -e r1a8 -- true
	assert_said 'no hardware counter'
}

@test "list has the hardware's events, and libpfm4's" {
	LIBPFM_FORCE_PMU=skl on tsx list >listed
	assert_said '^  cycles +\[Hardware event\]$' listed
	assert_said '^  LLC-load-misses +\[Hardware cache event\]$' listed
	assert_said '^  cpu/tx-abort/ +\[Kernel PMU event\] event=0xc9,umask=0x4$' listed
	assert_said '^  skl::RTM_RETIRED:ABORTED +\[libpfm4 event\] .' listed
	refute_said 'cycles-ct\.unit' listed
}

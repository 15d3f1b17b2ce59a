#!/usr/bin/env bats
# A busy machine adds time spent waiting for a CPU, so sleep is held to bounds that it cannot move.

load helpers

# Makes `folded` that of an event, in microseconds.
fold() {
	bpfprof export -i "${RECORDING:-bpfprof.data}" --format folded --event "$1" -o folded
}

record_waits() {
	record --off-cpu "$@" >elapsed
	report --event off-cpu
	assert_json 'ledger_balances and .samples == .ledger.recorded and .ledger.lost.no_room == 0'
	fold off-cpu
}

# usage: has_slept REGEX MICROSECONDS
has_slept() {
	fold off-cpu 2>/dev/null && (($(stacks "$1") >= $2))
}

all_asleep() {
	[[ -s ready && $(cat /proc/"$1"/task/*/stat | grep -c ') S ') == "$2" ]]
}

# Starts two threads that block for good, as $SLEEPER.
start_sleeper() {
	compile waits waits.c -fomit-frame-pointer
	start ./waits forever=1 ready=1 forever=0 >ready
	SLEEPER=$PID
	eventually all_asleep "$SLEEPER" 2
}

@test "sleep has its whole stack, is one sample however many drains it lasts, and ends with its thread" {
	compile waits waits.c -fomit-frame-pointer
	record_waits --interval 0.05 -- ./waits forever=1 nap=500
	assert_stacks '^waits;_start;.*;main;nap;.*;__schedule_\[k\];\[sleeping\]$' 300000 "$(<elapsed)"
	assert_stacks ';forever;.*pause.*;\[sleeping\]$' 1
	refute_stacks 'bpf_prog_.*\[sleeping\]$|bpf_trace_run.*\[sleeping\]$'
	report --event off-cpu -s state,blocked_in
	assert_json 'samples(. == {state: "sleeping", blocked_in: "nap"}) | between(1; 3)'
	report --event off-cpu -s time --time-quantum 50ms
	assert_json '.entries | length > 2'
}

@test "a thread's time adds up to the wall clock" {
	programs waits
	record_waits -- ./waits nap=800 spin=100 nap=700
	report --event wall-clock -s state
	assert_json ".period / 1000 / $(<elapsed) | between(0.95; 1.25)"
	assert_json 'samples(.state == "running") | about(100)'
	local period
	period=$(json .period)
	fold wall-clock
	assert_stacks . $((period / 1000 - 200)) $((period / 1000 + 200))

	report
	[[ $(jq -c '[.events[].name]' report.json) == '["cpu-clock","off-cpu"]' ]]
	[[ $(jq '[.events[].period] | add' report.json) == "$period" ]]
	assert_status 0 bpfprof report --stdio
	assert_said "of event 'wall-clock'" stdout
	assert_said '\[sleeping\] +nap$' stdout
	refute_said 'mostly blocked'
}

@test "waiting for a CPU is not sleep" {
	programs waits
	record_waits -- taskset -c "$(first_cpu)" ./waits rival=5000 spin=200
	assert_stacks ';main;spin;.*\[waiting for a CPU\]$' 80000
	refute_stacks ';main;spin;.*\[sleeping\]$'
}

@test "many switches are summed in the kernel" {
	programs waits
	record_waits -- taskset -c "$(first_cpu)" ./waits rally=30000
	assert_json '.samples > 30000 and .ledger.spilled < .samples'
	# Kernel stacks are remembered by then, and these two are of one system call.
	assert_stacks ';(rally;.*unix_stream_read|answer;.*pipe_read)' 1
	refute_stacks ';(rally;.*pipe_read|answer;.*unix_stream_read)'
	(($(stat -c %s bpfprof.data) < 500000))
}

@test "threads that were blocked before have whole stacks, and all of the time" {
	start_sleeper
	record_waits -p "$SLEEPER" --duration 1
	assert_stacks '^waits;_start;.*;main;forever;.*pause.*;\[sleeping\]$' 1
	report --event off-cpu -s pid
	assert_json '.samples == 2 and .ledger.complete_stacks == 2'
	# shellcheck disable=SC2016 # It is jq's variable.
	assert_json '.duration_ns as $all | [.entries[].period / $all | between(0.8; 1.2)] == [true, true]'

	record_waits -t "$SLEEPER" --duration 0.1
	assert_json '.samples == 1'
}

@test "the whole machine has them too, and never the idle task" {
	start_sleeper
	record_waits -a --duration 0.2
	report --event off-cpu -s process,blocked_in
	assert_json "samples(. == {process: \"$SLEEPER:waits\", blocked_in: \"forever\"}) == 2"
	refute_stacks '^swapper'
}

@test "a recording that is killed has the time so far" {
	start_sleeper
	start_recording --off-cpu --interval 0.05 -p "$SLEEPER"
	eventually has_slept ';main;forever;' 200000
	kill -KILL "$PROFILER"
	has_slept ';main;forever;' 200000
}

@test "a report says when a command was mostly blocked" {
	assert_status 0 bpfprof --stdio -o bpfprof.data -- sleep 0.4
	assert_said 'mostly blocked.*--off-cpu'
	assert_status 0 bpfprof report --stdio
	assert_said 'mostly blocked.*--off-cpu'
	assert_status 0 bpfprof report --stdio -q
	refute_said 'mostly blocked'
	assert_status 2 bpfprof report --event wall-clock
	assert_said 'record with --off-cpu'
	assert_status 0 bpfprof --stdio -p $$ -- sleep 0.3
	refute_said 'mostly blocked'
}

@test "it needs BPF" {
	assert_status 1 bpfprof --off-cpu --no-bpf -- touch ran
	assert_said '^bpfprof: --off-cpu needs BPF'
	[[ $(wc -l <stderr) == 1 && ! -e ran ]]
}

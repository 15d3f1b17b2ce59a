#!/usr/bin/env bats
# Events, rates and times.

load helpers

@test "the default is cycles, or else cpu-clock, said in one line" {
	programs shares
	assert_status 0 bpfprof --json -- ./shares 200
	mv stdout report.json
	assert_said '^bpfprof: sampling (cycles at 999 Hz|cpu-clock at 999 Hz \(no hardware counters)'
	assert_said "sampling $(json .name) "
	assert_json '.entries[0].keys == {comm: "shares", dso: "shares", symbol: "heavy"}'
}

@test "-F sets the rate" {
	programs steps
	record -F 200 -- ./steps alpha=300
	assert_due ';spin_alpha$' 60
	assert_json '.period == .samples * 5000000'
	record -F 4000 -- ./steps alpha=100
	assert_due ';spin_alpha$' 400
}

@test "-F max is the kernel's limit" {
	local limit
	limit=$(</proc/sys/kernel/perf_event_max_sample_rate)
	programs steps
	record -F max -- ./steps alpha=20
	assert_said "at $((limit < 100000 ? limit : 100000)) Hz"
	assert_stacks ';spin_alpha$' 20
}

@test "-c sets the period" {
	programs steps
	record -c 2000000 -- ./steps alpha=200
	assert_due ';spin_alpha$' 100
	assert_json '.period == .samples * 2000000'
}

@test "-e page-faults -c 1 counts every fault" {
	programs steps
	record -e page-faults -c 1 -- ./steps faults=1000
	assert_json '.name == "page-faults" and .period == .samples'
	assert_stacks ';touch_pages$' 1000 1005
}

@test ":u samples only user code" {
	programs steps
	record -e cpu-clock:u -- ./steps alpha=100 kernel=100
	assert_due ';spin_alpha$' 100
	refute_stacks '_\[k\]'
}

@test ":k samples only the kernel" {
	programs steps
	record -e cpu-clock:k -- ./steps alpha=100 kernel=100
	assert_due 'sys_read_\[k\]' 100
	refute_stacks ';spin_alpha$'
}

@test "-D leaves out the start, and still names what was mapped then" {
	programs steps
	start_recording -D 1500 -- ./steps alpha=20 await=go beta=100
	sleep 1.8
	touch go
	finish_recording
	refute_stacks spin_alpha
	assert_due ';main;run;spin_beta$' 100
}

@test "--duration ends the run, and leaves the target running" {
	programs steps
	start ./steps alpha=60000
	record -p "$PID" --duration 0.3
	kill -0 "$PID"
	assert_json '.duration_ns >= 3e8'
	assert_stacks ';main;run;spin_alpha$' 10
}

@test "--duration ends a command" {
	programs steps
	record --duration 0.3 -- ./steps tell=pid await=never
	has_exited "$(<pid)"
	assert_json '.duration_ns >= 3e8'
}

@test "many drains lose nothing, and count nothing twice" {
	programs shares
	record --interval 0.005 -- ./shares 300
	assert_shares 300
}

@test "a long --interval holds the drain back" {
	programs steps
	start_recording --interval 600 -- ./steps alpha=100 await=go
	sleep 1.3
	[[ ! -e bpfprof.data ]]
	touch go
	finish_recording
	assert_due ';spin_alpha$' 100
}

@test "perf's recording options are accepted" {
	programs shares
	record -g --call-graph dwarf,8192 -m 64 -z -N -- ./shares 200
	assert_shares 200
}

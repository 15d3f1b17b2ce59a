#!/usr/bin/env bats
# Debian's kernels: 6.1, the oldest that we support and the one whose verifier is the strictest, and
# 6.12. Emulated time is rough, so the tests go by shares and minimums.

load ../live/helpers
load ../hardware/helpers
load helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	for name in shares deep in_bpf in_module calls steps waits; do
		compile "$name" "$name.c"
	done
	compile_turns
	build_pretence
	compile frames frames.c -O2 -fomit-frame-pointer
	boot scenes.sh ./shares ./frames ./deep ./in_bpf ./in_module ./turns ./calls ./steps ./aborts \
		./waits ./retype ./*.sh ./*.so "$KERNEL"/*.ko
	[[ $(<out/release) == "${KERNEL##*-}".* ]]
}

@test "all scenes were sampled with BPF" {
	cat "$BATS_FILE_TMPDIR"/out/*.stderr >stderr
	refute_said 'CAP_|load our BPF|ring buffer.*: [^-]'
}

@test "shares, chains and the ledger" {
	scene shares
	assert_json '.samples > 200 and .ledger.lost.no_room == 0'
	assert_json 'samples(.symbol == "heavy") / samples(.symbol == "light") | between(1.4; 4)'
	assert_stacks ';main;left;heavy$' 100
	assert_stacks ';main;right;heavy$' 40
	assert_stacks ';main;right;light$' 60
	refute_stacks ';left;light'
}

@test "time off the CPU, also of threads that were blocked before" {
	scene waits
	bpfprof export -i "$RECORDING" --format folded --event off-cpu -o folded
	assert_stacks '^waits;_start;.*;main;nap;.*;__schedule_\[k\];\[sleeping\]$' 500000
	refute_stacks ';(rally;.*pipe_read|answer;.*unix_stream_read)'
	scene found
	bpfprof export -i "$RECORDING" --format folded --event off-cpu -o folded
	assert_stacks '^waits;_start;.*;main;forever;.*pause.*;\[sleeping\]$' 250000
}

@test "a stack of 1,000 frames" {
	scene deep
	assert_stacks ';main;(zig;){1000}bottom$' 20
}

@test "whole stacks without frame pointers, in the kernel and by spills" {
	scene stock
	assert_stacks '^frames;_start;.*;main;in_signal;interrupted;[^;]+;handler;work$' 50
	assert_stacks '^frames;_start;.*;main;in_realigned;work$' 50
	assert_json '.ledger | .spilled > 0 and .spilled < .recorded'
}

@test "two libraries take turns at one address" {
	scene turns
	assert_turns 50
}

@test "a BPF program has its name, even after it is gone" {
	scene bpf
	assert_stacks ';bpf_prog_[0-9a-f]{16}_squares_\[k\]$' 50
	assert_json 'percent(.symbol | endswith("_squares")) > 30'
}

@test "a module that is loaded during the run has its names" {
	scene module
	assert_json 'samples(.dso == "[wp512]" and .symbol == "wp512_process_buffer") > 50'
	assert_stacks '^in_module;.*;hash_sendmsg_\[k\];.*;wp512_process_buffer_\[k\]$' 50
}

@test "several events, with tracepoints and their fields" {
	scene events
	assert_stacks ';main;left;heavy$' 20
	choose syscalls:sys_enter_getppid
	assert_stacks '^calls;_start;.*;main;left;[^;]*getppid$' 700 700
	assert_stacks '^calls;_start;.*;main;right;[^;]*getppid$' 300 300
	choose sched:sched_switch
	assert_stacks ';main;naps;.*;do_nanosleep_\[k\];.*schedule_\[k\]' 5
	choose sched:sched_process_exec --sort trace
	assert_json 'samples(.trace | startswith("filename=/bin/calls pid=")) == 1'
}

@test "transactions and weights" {
	scene aborts
	assert_aborts
}

@test "branches" {
	enter_scene branches 0
	assert_branches
}

@test "a rate above the kernel's limit is lowered, with a warning" {
	scene slowed
	assert_said 'warning: the kernel allows only 500 Hz'
}

@test "what throttling costs is counted" {
	scene throttled
	assert_said 'warning: [0-9]+ samples were lost: the kernel throttled'
	assert_json '.ledger.lost.throttled > 200'
	assert_json '.ledger.recorded + .ledger.lost.throttled | between(800; 3000)'
	scene throttled-ring
	assert_json '.ledger.lost.throttled > 20'
}

@test "a CPU that comes online is sampled, also for the second time, and also without BPF" {
	((${CPUS:-1} > 1)) || skip 'this guest has one CPU'
	for name in hotplug hotplug-ring; do
		scene $name
		report -s cpu,symbol
		assert_json 'samples(. == {cpu: "001", symbol: "spin_alpha"}) > 15'
		assert_json 'samples(. == {cpu: "001", symbol: "spin_beta"}) > 15'
		assert_stacks '^steps;_start;.*;spin_beta$' 15
		refute_said 'could not be sampled'
	done
}

@test "cgroups of version 2, and of perf's own hierarchy" {
	for name in unified perf_event; do
		scene $name
		report -s cgroup,symbol
		assert_json 'samples(. == {cgroup: "/wanted/below", symbol: "spin_alpha"}) > 30'
		assert_json 'samples(.cgroup != "/wanted/below") == 0'
	done
}

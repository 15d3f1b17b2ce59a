#!/usr/bin/env bats
# The oldest kernel that we support, whose verifier is the strictest. It boots once, runs scenes.sh,
# and the tests read its recordings. Emulated time is rough, so they go by shares and minimums.

load ../live/helpers
load ../hardware/helpers

setup_file() {
	local kernel
	kernel=$(realpath "${GUEST_KERNEL:-$TESTS/../build/linux-6.1}")
	cd "$BATS_FILE_TMPDIR" || return
	for name in shares deep in_bpf in_module calls; do
		compile "$name" "$name.c"
	done
	compile_turns
	build_pretence
	compile frames frames.c -O2 -fomit-frame-pointer
	"$TESTS/kernel/guest.sh" "$kernel/vmlinuz" "$TESTS/kernel/scenes.sh" out "$BPFPROF" \
		./shares ./frames ./deep ./in_bpf ./in_module ./turns ./calls ./aborts ./retype \
		./*.sh ./*.so "$kernel"/*.ko
	cat out/log
	grep -q '^6\.1\.' out/release
}

scene() {
	local path=$BATS_FILE_TMPDIR/out/$1
	cp "$path.stderr" stderr
	[[ $(<"$path.status") == 0 ]]
	RECORDING=$path.data
	[[ $1 == branches ]] || analyse "$RECORDING"
}

@test "6.1: shares, chains and the ledger" {
	scene shares
	assert_json '.samples > 200 and .ledger.lost.no_room == 0'
	assert_json 'samples(.symbol == "heavy") / samples(.symbol == "light") | between(1.4; 4)'
	assert_stacks ';main;left;heavy$' 100
	assert_stacks ';main;right;heavy$' 40
	assert_stacks ';main;right;light$' 60
	refute_stacks ';left;light'
}

@test "6.1: a stack of 1,000 frames" {
	scene deep
	assert_stacks ';main;(zig;){1000}bottom$' 20
}

@test "6.1: whole stacks without frame pointers, in the kernel and by spills" {
	scene stock
	assert_stacks '^frames;_start;.*;main;in_signal;interrupted;[^;]+;handler;work$' 50
	assert_stacks '^frames;_start;.*;main;in_realigned;work$' 50
	assert_json '.ledger | .spilled > 0 and .spilled < .recorded'
}

@test "6.1: two libraries take turns at one address" {
	scene turns
	assert_turns 50
}

@test "6.1: a BPF program has its name, even after it is gone" {
	scene bpf
	assert_stacks ';bpf_prog_[0-9a-f]{16}_squares_\[k\]$' 50
	assert_json 'percent(.symbol | endswith("_squares")) > 30'
}

@test "6.1: a module that is loaded during the run has its names" {
	scene module
	assert_json 'samples(.dso == "[wp512]" and .symbol == "wp512_process_buffer") > 50'
	assert_stacks '^in_module;.*;hash_sendmsg_\[k\];.*;wp512_process_buffer_\[k\]$' 50
}

@test "6.1: several events, with tracepoints and their fields" {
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

@test "6.1: transactions and weights" {
	scene aborts
	assert_aborts
}

@test "6.1: branches" {
	scene branches
	assert_branches
}

@test "6.1: a rate above the kernel's limit is lowered, with a warning" {
	scene slowed
	assert_said 'warning: the kernel allows only 500 Hz'
}

@test "6.1: what throttling costs is counted" {
	scene throttled
	assert_said 'warning: [0-9]+ samples were lost: the kernel throttled'
	assert_json '.ledger.lost.throttled > 200'
	assert_json '.ledger.recorded + .ledger.lost.throttled | between(800; 3000)'
}

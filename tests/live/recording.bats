#!/usr/bin/env bats
# The file that `record` writes.

load helpers

@test "a recording is private, whatever the umask" {
	umask 0
	record -- true
	[[ $(stat -c %a bpfprof.data) == 600 ]]
}

@test "the earlier recording becomes FILE.old" {
	bpfprof record -o saved -- true
	cp saved earlier
	bpfprof record -o saved -- true
	cmp earlier saved.old
	assert_status 1 cmp earlier saved
	[[ $(echo saved*) == 'saved saved.old' ]]
}

@test "a recording reads as the live report did, after the binaries are gone" {
	programs shares
	bpfprof -e cpu-clock -o saved -g -s +pid,cmdline,cpu --json -- ./shares 200 >live.json
	rm shares
	analyse saved
	assert_shares 200
	report -g -s +pid,cmdline,cpu
	cmp live.json report.json
}

@test "after kill -9, all earlier drains open" {
	programs steps
	start ./steps await=go alpha=100 beta=60000
	start_recording --interval 0.05 -p "$PID"
	touch go
	eventually has_drained ';spin_beta$'
	kill -KILL "$PROFILER"
	assert_status 137 finish "$PROFILER"
	analyse 2>stderr
	assert_said 'cut short'
	assert_due ';main;run;spin_alpha$' 100
}

@test "a recording goes through a pipe, without the command's output" {
	set -o pipefail
	programs shares
	bpfprof record -e cpu-clock -o - -- sh -c 'echo noise; ./shares 200' 2>stderr |
		bpfprof export -i - --format folded -o folded 2>warnings
	assert_shares 200
	assert_said '^noise$'
	refute_said 'damaged|cut short' warnings
	[[ ! -e bpfprof.data ]]
}

@test "a damaged recording shows the rest, with a warning" {
	programs steps
	record --interval 0.02 -- ./steps alpha=100 beta=100
	printf 'garbage!' | dd of=bpfprof.data bs=1 conv=notrunc status=none \
		seek=$(($(stat -c %s bpfprof.data) - 150))
	analyse 2>stderr
	assert_said 'warning: bpfprof.data is damaged'
	assert_due ';spin_alpha$' 100
}

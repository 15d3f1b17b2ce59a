#!/usr/bin/env bats
# The report, live.

load helpers
load screen

# usage: open_top STEPS [OPTIONS], on a program that takes the steps, as $TARGET.
open_top() {
	programs steps
	# shellcheck disable=SC2086 # The steps are words.
	start ./steps await=go $1
	TARGET=$PID
	open "top -e cpu-clock -d 0.1 -p $TARGET ${2:-}"
	expect 'Live for'
	touch go
}

# The number after a word on the screen.
number_after() {
	look
	sed -nE "s/.*$1 ([0-9]+).*/\1/p" screen | head -n 1
}

# usage: has_fewer WORD NUMBER; has_more WORD NUMBER
has_fewer() {
	[[ $(number_after "$1") -lt $2 ]]
}

has_more() {
	[[ $(number_after "$1") -gt $2 ]]
}

@test "the selection and the open folds stay put while rows change places" {
	open_top 'alpha=200 await=more beta=60000'
	eventually has_more Ledger: 100
	expect '^   Overhead  Shared Object +Symbol$' '^>.*spin_alpha$'
	press /
	enter spin_
	press + Down Down
	expect '^> +run$'
	touch more
	eventually eval "look; grep -m1 '\] spin_' screen | grep -q beta"
	expect '^ \+.*spin_beta$' '^ -.*spin_alpha$' '^> +run$'

	press g
	press /
	enter beta
	expect '[0-9]+ samples  spin_beta'
	eventually has_more 'Live for' "$(number_after 'Live for')"
	expect 'samples  spin_beta'
	quit
}

@test "counts decay, and z zeroes them" {
	open_top 'alpha=300 tell=done await=never'
	eventually test -e "done"
	kill -STOP "$TARGET"
	eventually has_more 'Ledger:' 150
	eventually has_fewer 'Samples:' $(($(number_after 'Ledger:') * 9 / 10))
	expect 'spin_alpha'
	press z
	expect '^ Samples: 0 ' 'counts are zeroed' '!spin_alpha'
	quit
}

@test "f freezes the screen, which can still be browsed, while sampling goes on" {
	local frozen
	open_top 'alpha=100 await=more beta=300 tell=done gamma=60000'
	expect spin_alpha
	press f
	expect 'Frozen at'
	frozen=$(number_after 'Ledger:')
	touch more
	eventually test -e "done"
	press H E
	expect 'Shared Object / Symbol' 'spin_alpha' '!spin_beta' "Ledger: $frozen "
	press f
	expect 'Live for' 'spin_beta'
	quit
}

@test "it says when its target has gone, and keeps the last samples" {
	open_top 'alpha=200'
	expect 'The target has exited' '^>.*spin_alpha$'
	press c
	expect 'Children' '\[\.\] main$'
	quit
}

@test "lines and inlined functions are read when a key asks for them, even after the end" {
	compile annotated annotated.c -g
	open 'top -e cpu-clock -d 0.1 -- sh -c "./annotated; echo noise; exit 7"'
	expect 'The command has exited with status 7' '!noise'
	press s
	enter inlined,srcline
	expect '%  stir +annotated.c:[0-9]+$'
	quit 7
}

@test "quitting ends the command" {
	programs steps
	open 'top -e cpu-clock -d 0.1 -- ./steps tell=pid alpha=60000'
	expect spin_alpha
	press q
	expect '^ status 0$'
	has_exited "$(<pid)"
}

@test "in a pipe it prints a table at each refresh" {
	programs steps
	assert_status 0 bpfprof top -e cpu-clock -d 0.1 -E 1 -g -- ./steps beta=150 alpha=600
	assert_said '^# [0-9-]+ [0-9:]+, [1-9][0-9]* recorded in [0-9.]+ s$' stdout
	assert_said '^# Overhead  Shared Object  Symbol$' stdout
	assert_said '%  steps +\[\.\] spin_alpha$' stdout
	assert_said '^ +main$' stdout
	assert_said '^# and [0-9]+ lighter rows' stdout
	refute_said $'[\e\r]' stdout
	assert_said 'steps exited with status 0'

	local tables rows
	tables=$(grep -c '^# Samples' stdout) rows=$(grep -cE '^ +[0-9.]+%  ' stdout)
	((tables >= 2 && rows <= tables))
}

@test "--stdio takes sort keys and a hierarchy, and -z counts each sample once" {
	programs steps
	assert_status 0 bpfprof top --stdio -z -e cpu-clock -d 0.05 -H -s +pid -- ./steps alpha=300
	assert_said '^# Overhead  Shared Object / Symbol / Pid:Command$' stdout
	assert_said '%  [0-9]+:steps$' stdout
	awk '/ recorded in / { recorded = $4 } /^# Samples/ { sum += $3 }
		END { exit !(sum == recorded && sum > 100) }' stdout
}

@test "when its reader goes, it ends, and so does its command" {
	programs steps
	bpfprof top -e cpu-clock -d 0.05 -- ./steps tell=pid await=never 2>stderr |
		{ eventually test -e pid && head -n 1; } >stdout
	assert_said ' recorded in ' stdout
	has_exited "$(<pid)"
}

has_refreshed() {
	(($(grep -c "of event 'cpu-clock'" stdout) >= $1))
}

@test "it ends with the warnings of any other capture" {
	programs calls
	# The timer's tracepoint is skipped whenever it interrupts the handler of the other.
	start "$BPFPROF" top -d 0.1 -e raw_syscalls:sys_enter,cpu-clock \
		-e irq_vectors:local_timer_entry -- sh -c 'trap "" TERM; exec ./calls left=100000000000' \
		>stdout 2>stderr
	eventually grep -qE "Samples: [0-9]{5,} of event 'raw_" stdout
	eventually has_refreshed $(($(grep -c "of event 'cpu-clock'" stdout) + 5))
	kill "$PID"
	finish "$PID"
	assert_said 'warning: sh \(pid [0-9]+\) has had SIGTERM, and is still running'
	uname -r | sed '1i 6.7' | sort -CV || skip 'the kernel does not count skipped hits'
	assert_said 'warning: the kernel skipped [0-9]+ samples of irq_vectors:local_timer_entry'
}

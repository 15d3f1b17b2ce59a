#!/usr/bin/env bats
# How a run ends, and with what status.

load helpers

report_after_signal() {
	programs steps
	start ./steps await=go alpha=100 tell=spun await=never
	# A shell starts a background job with SIGINT ignored.
	start env --default-signal "$BPFPROF" -e cpu-clock --interval 600 --json -p "$PID" \
		>report.json 2>stderr
	eventually grep -q 'Ctrl-C ends it' stderr
	./steps tell=go await=spun
	kill "-$1" "$PID"
	finish "$PID"
	assert_json 'ledger_balances and (samples(.symbol == "spin_alpha") | about(100))'
	kill -0 "${STARTED[0]}"
}

@test "SIGINT drains and reports" {
	report_after_signal INT
}

@test "SIGTERM drains and reports" {
	report_after_signal TERM
}

@test "SIGTERM ends the command too" {
	programs steps
	start_recording -- ./steps alpha=100 tell=pid await=never
	eventually test -e pid
	kill -TERM "$PROFILER"
	finish_recording
	has_exited "$(<pid)"
	assert_due ';spin_alpha$' 100
}

@test "the command's status is passed on, with the report" {
	assert_status 7 bpfprof -- sh -c 'exit 7'
	assert_said 'sh exited with status 7'
	assert_said '^# Samples' stdout
	assert_status 7 bpfprof record -- sh -c 'exit 7'
	analyse
}

@test "a command that a signal ended has the status that a shell gives it" {
	assert_status 143 bpfprof -- sh -c 'kill -TERM $$'
}

@test "the command keeps its input, output and options" {
	assert_status 0 bpfprof record -q cat -n <<<hello
	assert_said '^ +1.hello$' stdout
	[[ ! -s stderr ]]
}

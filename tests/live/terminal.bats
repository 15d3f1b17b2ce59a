#!/usr/bin/env bats
# On a real terminal.

load helpers
load screen

# Writes the file `screen`, with wrapped lines joined, and `colours`, with escape sequences.
shows() {
	terminal capture-pane -p -J -S - | sed 's/ *$//' >screen
	terminal capture-pane -p -e -S - >colours
	grep -qE -- "$1" screen
}

@test "a status line counts until Ctrl-C, and gives way to the report" {
	programs steps
	start ./steps alpha=60000
	open_terminal 100 200 "$BPFPROF -p $PID"
	eventually shows '^bpfprof: [0-9]+ s, [1-9][0-9]* samples, [0-9]+ lost$'
	press C-c
	eventually shows '^status '
	assert_said '^status 0$' screen
	assert_said '%  steps +steps +\[\.\] spin_alpha$' screen
	refute_said ' s, [0-9]+ samples' screen
}

@test "Ctrl-C reaches the command, and there is still a report" {
	programs steps
	open_terminal 100 200 "$BPFPROF -- ./steps alpha=100 tell=pid await=never"
	eventually test -e pid
	press C-c
	eventually shows '^status '
	assert_said '\[\.\] spin_alpha$' screen
	has_exited "$(<pid)"
}

@test "the report fits the terminal, and has colour" {
	compile shares shares.c -Dheavy="heavy_$(printf 'long%.0s' {1..30})"
	bpfprof record -- ./shares 100
	# On a busy machine, a message says that the command was mostly waiting.
	open_terminal 60 200 "$BPFPROF report --stdio -g 2>stderr"
	eventually shows '^status 0'
	assert_said '\[\.\] heavy_long[a-z]*\.\.$' screen
	refute_said '^.{61}' screen
	assert_said $'\e\\[31m *[0-9.]+%' colours
}

@test "NO_COLOR turns colour off" {
	open_terminal 80 200 "NO_COLOR=1 $BPFPROF report --stdio -i $TESTS/data/version-1.data"
	eventually shows '^status 0'
	assert_said '55.00%' colours
	refute_said $'\e' colours
}

@test "a recording is not written to a terminal" {
	open_terminal 100 200 "$BPFPROF record -o - -- true"
	eventually shows '^status '
	assert_said '^status 2$' screen
	assert_said 'terminal; name a file' screen
}

@test "in a pipe there is no colour, no status line, and nothing is cut" {
	local name
	name=heavy_$(printf 'long%.0s' {1..30})
	compile shares shares.c -Dheavy="$name"
	assert_status 0 bpfprof -- sh -c './shares 100; sleep 1.2'
	assert_said "\[\.\] $name$" stdout
	refute_said $'[\e\r]' stdout
	refute_said $'[\e\r]'
}

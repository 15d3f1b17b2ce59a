#!/usr/bin/env bats
# What the browser makes of a terminal, and how it leaves it.

load helpers
load screen

# Rows f1 to f200, from the heaviest down.
many_rows() {
	seq 200 | awk '{ print "app;main;f" $1, 201 - $1 }' >many.folded
}

@test "keys and the wheel move through a long list, at any size" {
	many_rows
	open 'report -i many.folded'
	expect '^>.* f1$'
	press j Down Down Up
	expect '^>.* f3$'
	press NPage
	expect '^>.* f23$' '! f20$'
	press End
	expect '^>.* f200$'
	press PPage
	expect '^>.* f180$'
	press Home
	# The wheel, in both of its spellings, and a key that the terminal's description lacks.
	press -l $'\e[Ma%%\e[<65;5;5M\e[<64;5;5M\e[1;99H'
	expect '^>.* f4$' '! f3$'

	terminal resize-window -x 120 -y 50
	expect '^>.* f4$' ' f49$'
	terminal resize-window -x 2 -y 1
	press + g Down Enter '?' q q m Escape / x C-u Enter
	terminal resize-window -x 40 -y 6
	press Home
	expect '^>.*f1$' '^ \? help'
	quit
}

@test "names are text, however long, wide or hostile" {
	local long
	long=std::vector\<$(printf 'very_long_%.0s' {1..30})\>::the_end
	printf '%s\n' "日本語;main;$long 50" "plain;main;関数$(printf '名%.0s' {1..50}) 30" \
		$'evil\e]2\a;main;a\e[2Jb\xff%n%s 20' >odd.folded
	open 'report -i odd.folded -s comm,sym'
	expect '^>\+   50.00%  日本語 {10}\[\.\] std::vector<very_long.*\.\.$' \
		'^ \+   30.00%  plain {11}\[\.\] 関数(名)+ ?\.\.$' \
		'^ \+   20.00%  evil\\x1b\]2\\x07  \[\.\] a\\x1b\[2Jb\\xff%n%s$' '^ \? help'
	press Right Right Right Right Right Right Right Right Right Right
	expect '^>.*>::the_end$'
	press Home i
	expect '^ .*>::the_end$' 'Command: 日本語$'
	press q /
	enter 関数
	expect '^>.*30.00%' '!50.00%'
	press Escape
	expect '50.00%'
	press g
	expect '^ \[日本語 {32}\]\[plain {17}\]\[evil\\x1b\]2\\x07\]$'
	quit
}

@test "shares are red and green, unless NO_COLOR is set" {
	printf 'app;%s\n' 'first 900' 'hot 50' 'warm 46' 'cold 4' >heat.folded
	open 'report -i heat.folded'
	expect 'cold'
	assert_said $'\e\\[31m *5.00%' colours
	assert_said $'\e\\[32m *4.60%' colours
	refute_said $'\e\\[3[12]m *0.40%' colours
	quit

	open_terminal 80 24 "NO_COLOR=1 $BPFPROF report -i heat.folded"
	expect 'cold' '^>.*first'
	refute_said $'\e\\[([0-9]+;)*[34][0-8]' colours
	press g
	expect '^>\[all'
	refute_said $'\e\\[([0-9]+;)*[34][0-8]' colours
	quit
}

# usage: open_watched ARGUMENTS. Notes its pid, and the terminal's modes before and after.
open_watched() {
	rm -f pid before after
	open_terminal 80 24 "ulimit -c 0; stty -g >before
		sh -c 'echo \$\$ >pid; exec $BPFPROF $1'; s=\$?; stty -g >after; (exit \$s)"
	expect 'Overhead'
}

assert_restored() {
	expect "^ status $1$"
	cmp before after
	[[ $(terminal display -p '#{alternate_on}#{cursor_flag}#{mouse_any_flag}#{keypad_flag}') == 0100 ]]
}

@test "the terminal is restored on every way out" {
	local signal
	many_rows
	open_watched 'report -i many.folded'
	press / C-c
	assert_restored 0
	for signal in TERM INT HUP QUIT ABRT; do
		open_watched 'report -i many.folded'
		kill "-$signal" "$(<pid)"
		assert_restored $((128 + $(kill -l "$signal")))
	done

	open_watched top
	press s
	expect 'Sort keys'
	kill -TERM "$(<pid)"
	assert_restored 0
	open_watched 'top --duration 0.01'
	expect 'Sampling is over'
	kill -TERM "$(<pid)"
	assert_restored 143
}

@test "Ctrl-Z gives the shell its terminal, and fg brings the browser back" {
	many_rows
	open_terminal 80 24 'PS1="ready " bash --norc'
	expect '^ ready'
	enter "$BPFPROF report -i many.folded"
	expect '^>.* f1$'
	press Down
	expect '^>.* f2$'
	press C-z
	expect 'Stopped' '!Overhead'
	enter fg
	expect '^>.* f2$'
	press Down
	expect '^>.* f3$'
	press C-c
	expect '!Overhead'
}

@test "it ends when its terminal goes, even if it ignores the hangup" {
	many_rows
	open_terminal 80 24 "trap '' HUP; sh -c 'echo \$\$ >pid; exec $BPFPROF report -i many.folded'"
	expect Overhead
	terminal kill-session
	eventually has_exited "$(<pid)"
}

@test "a long load shows progress, and keys work though the profile came through a pipe" {
	many_rows
	mkfifo slow
	open_terminal 80 24 "cat slow | $BPFPROF report -i -"
	expect '^ bpfprof: loading, [0-9.]+ s'
	cat many.folded >slow
	expect '^>.* f1$'
	press Down
	expect '^>.* f2$'
	press q
	expect '^ status 0' '!loading'
}

@test "a damaged file is flagged in the head" {
	head -c -3 "$TESTS/data/version-1.data" >cut.data
	open 'report -i cut.data'
	expect 'A file is damaged or cut short' '55.00%'
	quit
	expect 'warning: cut.data is cut short'
}

@test "without a terminal that can draw, report prints text and --tui says why not" {
	many_rows
	open_terminal 80 24 "TERM=dumb $BPFPROF report -i many.folded --percent-limit 0.97"
	expect '^ # Overhead' '^ status 0'
	open_terminal 100 24 "TERM=dumb $BPFPROF report -i many.folded --tui"
	expect "terminal of type 'dumb'; set TERM" '^ status 1'

	assert_status 2 bpfprof --tui -- touch ran
	assert_said 'needs a terminal'
	[[ ! -e ran ]]
	assert_status 2 bpfprof report -i many.folded --tui --json
	assert_said 'drop one'
}

# usage: mash SEED COUNT. Presses keys at random, but none that quits, and changes the size.
mash() {
	local keys=(Up Down Down Left Right NPage PPage Home End Enter Enter Escape Escape Tab BTab
		a + + e E C '<' '>' g d t k / n N s H c F L i m '?' z f S 1 sym)
	local round i batch
	RANDOM=$1
	for ((round = 0; round < $2 / 20; round++)); do
		for ((i = 0; i < 20; i++)); do
			batch[i]=${keys[RANDOM % ${#keys[@]}]}
		done
		terminal resize-window -x $((1 + RANDOM % 100)) -y $((1 + RANDOM % 30))
		press "${batch[@]}"
	done
	terminal resize-window -x 80 -y 24
}

@test "no run of keys and sizes upsets it" {
	compile annotated annotated.c -g
	record -- ./annotated
	open report
	expect sums
	mash "${SEED:-1}" 300
	press C-c
	expect '^ status 0$'

	open 'top -e cpu-clock,page-faults -d 0.01 -- sh -c "while ./annotated; do :; done"'
	expect sums
	mash "${SEED:-2}" 300
	press C-c
	expect '^ status 0$'
}

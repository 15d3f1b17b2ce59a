# For tests on a real terminal: `load screen`, after `load helpers`.
# shellcheck shell=bash

terminal() {
	tmux -u -S socket -f /dev/null "$@"
}

# usage: open_terminal COLUMNS ROWS COMMAND
# The server is ours, in the foreground, so that it ends with the test.
open_terminal() {
	if [[ -S socket ]]; then
		terminal kill-session
	else
		start tmux -u -S socket -f /dev/null -D </dev/null >/dev/null
		eventually test -S socket
	fi
	terminal new-session -d -x "$1" -y "$2" bash -c "trap : INT; $3; echo \"status \$?\"; read -r"
}

# usage: open ARGUMENTS, for bpfprof on 80 by 24.
open() {
	open_terminal 80 24 "$BPFPROF $1"
}

press() {
	terminal send-keys "$@"
}

# Types a text and Enter.
enter() {
	press -l -- "$1"
	press Enter
}

# Writes the file `colours`, with escape sequences, and `screen`, with a > before a line that has
# the selection and a space before the others.
look() {
	terminal capture-pane -p -e >colours
	sed -E 's/^/ /; s/^ (.*\x1b\[([0-9]+;)*7m)/>\1/; s/\x1b\[[0-9;]*m//g; s/ +$//' colours >screen
}

has() {
	local pattern
	look
	for pattern; do
		case $pattern in
		!*) ! grep -qE -- "${pattern#!}" screen ;;
		*) grep -qE -- "$pattern" screen ;;
		esac || return
	done
}

# usage: expect [!]REGEX...
# Waits for a screen on which all hold.
expect() {
	eventually has "$@" || fail "$(cat screen)"
}

matches_expected() {
	look
	head -n -1 screen | grep . | cmp -s - expected
}

# Waits for the screen on standard input, but for empty lines and the bottom one.
expect_screen() {
	cat >expected
	eventually matches_expected || fail "$(cat screen)"
}

# A run under the sanitizers is checked for leaks only if it gets to its end.
quit() {
	press Q
	expect "^ status ${1:-0}$"
}

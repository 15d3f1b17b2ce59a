# For bats files: `load helpers`. Each test runs in an empty folder of its own.
# shellcheck shell=bash disable=SC2119,SC2120,SC2034 # The tests pass the optional arguments; bats reads the rest.

TESTS=$(realpath "${BASH_SOURCE[0]%/*}/..")
BPFPROF=$(realpath "${BPFPROF:-$TESTS/../build/bpfprof}")
export BPFPROF
# No test may reach a server, or get names from one.
unset DEBUGINFOD_URLS
# Other users run what the tests make, and may not change it.
umask 022
# Under `sudo make test`, too, the tests are root's alone.
unset SUDO_UID SUDO_GID

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	STARTED=() AT_TEARDOWN=()
	# A hypervisor may take the CPU away for most of a short run, and its samples with it. So a test
	# has a second try, which is told; but not after a sanitizer's report.
	BATS_TEST_RETRIES=1
	FAILURE=$BATS_FILE_TMPDIR/failure-$BATS_TEST_NUMBER
	((BATS_TEST_TRY_NUMBER == 1)) ||
		echo "# second try: $BATS_TEST_DESCRIPTION: $(cat "$FAILURE" 2>/dev/null)" >&3
	log_sanitizers_here
}

# bpfprof's own statuses are low. The files catch a report whose status nobody sees.
log_sanitizers_here() {
	SANITIZER_LOG=$PWD/sanitizer
	export ASAN_OPTIONS=exitcode=99:log_path=$SANITIZER_LOG
	export UBSAN_OPTIONS=$ASAN_OPTIONS:print_stacktrace=1
}

teardown() {
	local pid command clean=true
	for pid in "${STARTED[@]}"; do
		kill -KILL -- "-$pid" 2>/dev/null || true
		wait "$pid" 2>/dev/null || true
	done
	# bats shows this only for a test that failed.
	[[ ! -s stderr ]] || cat stderr
	cat "$SANITIZER_LOG".* 2>/dev/null && clean=false BATS_TEST_RETRIES=0
	for command in "${AT_TEARDOWN[@]}"; do
		eval "$command"
	done
	$clean
}

# usage: at_teardown COMMAND, as one word. It runs once all that `start` began is gone.
at_teardown() {
	AT_TEARDOWN+=("$1")
}

# Moves to a folder that any user can reach and write to, with bpfprof in it as ./profiler.
open_folder() {
	cd "$(mktemp -d /tmp/bpfprof-test.XXXXXX)" || return
	at_teardown "rm -rf '$PWD'"
	chmod 777 .
	cp "$BPFPROF" profiler
	log_sanitizers_here
}

fail() {
	printf '%s\n' "$@" >&2
	[[ -s ${FAILURE:=/dev/null} ]] || echo "${1%%$'\n'*}" >"$FAILURE"
	return 1
}

## Programs

# usage: [COMPILER=gcc] compile OUTPUT SOURCE [FLAG...], with SOURCE in tests/programs.
# At -O1 there are no tail calls, and no functions are cloned or merged.
compile() {
	"${COMPILER:-gcc}" -D_GNU_SOURCE -O1 -fno-omit-frame-pointer -pthread -o "$1" \
		"$TESTS/programs/$2" "${@:3}"
}

# usage: programs NAME...
# Copies in programs with the usual flags, which are compiled once for each bats file.
programs() {
	local name
	for name; do
		[[ -x $BATS_FILE_TMPDIR/$name ]] || compile "$BATS_FILE_TMPDIR/$name" "$name.c"
		cp "$BATS_FILE_TMPDIR/$name" .
	done
}

compile_turns() {
	compile turns turns.c
	compile red.so plugin.c -shared -fPIC -Dwork=red
	compile blue.so plugin.c -shared -fPIC -Dwork=blue
}

## Processes

# usage: start COMMAND...
# Runs it in the background, as $PID. Its process group is killed after the test.
start() {
	setsid "$@" 3>&- &
	PID=$!
	STARTED+=("$PID")
}

# usage: eventually COMMAND...
eventually() {
	local deadline=$((SECONDS + 30))
	until "$@"; do
		((SECONDS < deadline)) || fail "this never held: $*" || return
		sleep 0.02
	done
}

has_exited() {
	[[ ! -e /proc/$1 ]]
}

# usage: finish PID, for one that `start` gave. Returns its status.
finish() {
	eventually has_exited "$1" && wait "$1"
}

# The first and the last CPU that we may run on.
first_cpu() {
	sed -nE 's/^Cpus_allowed_list:\s*([0-9]+).*/\1/p' /proc/self/status
}

last_cpu() {
	sed -nE 's/^Cpus_allowed_list:.*[^0-9]([0-9]+)$/\1/p' /proc/self/status
}

## Profiles

# A test that hangs fails instead.
bpfprof() {
	timeout --foreground -s KILL 120 "$BPFPROF" "$@"
}

# usage: record ARGUMENT...
# Records, with its messages in the file `stderr`, and analyses. Unless the first argument is -e,
# the event is cpu-clock on any machine, so that a millisecond is a sample.
record() {
	[[ $1 == -e ]] || set -- -e cpu-clock "$@"
	bpfprof record "$@" 2>stderr
	refute_said 'not BPF'
	analyse
}

# usage: start_recording ARGUMENT...
# The same in the background, as $PROFILER. Returns once it is sampling.
start_recording() {
	rm -f stderr
	start "$BPFPROF" record -e cpu-clock "$@" 2>stderr
	PROFILER=$PID
	eventually grep -qs 'bpfprof: sampling' stderr
}

# usage: has_drained REGEX
# Whether the recording so far has such a stack.
has_drained() {
	bpfprof export --format folded -o folded 2>/dev/null && (($(stacks "$1")))
}

finish_recording() {
	finish "$PROFILER"
	refute_said 'not BPF'
	analyse
}

# usage: analyse [FILE]
# Writes the files `folded` and `report.json`, which the assertions read, and checks the ledger.
analyse() {
	RECORDING=${1:-bpfprof.data}
	bpfprof export -i "$RECORDING" --format folded -o folded
	report
	assert_json 'ledger_balances and .samples == .ledger.recorded'
}

# usage: report [VIEW...]
# Writes report.json anew.
report() {
	bpfprof report -i "$RECORDING" --json "$@" >report.json
}

## Assertions

# usage: json FILTER
# jq on the first event of report.json, with the functions of report.jq.
json() {
	jq -r -L "$TESTS/live" "include \"report\"; .events[0] | $1" report.json
}

assert_json() {
	[[ $(json "$1") == true ]] ||
		fail "not true: $1" "$(json '.entries |= .[:12] | del(.. | .chains?) | tojson')"
}

# usage: stacks REGEX
# The samples whose stack, COMM;ROOT;...;LEAF, matches.
stacks() {
	sed -E 's/(.*) ([0-9]+)$/\1/' folded | { grep -nE -- "$1" || true; } |
		awk -F'[: ]' 'FILENAME == "-" { hit[$1]; next } FNR in hit { sum += $NF }
			END { print sum + 0 }' - folded
}

# usage: assert_stacks REGEX LEAST [MOST]
assert_stacks() {
	local count
	count=$(stacks "$1")
	((count >= $2 && count <= ${3:-count})) ||
		fail "$count samples match $1; expected from $2 to ${3:-any number}" \
			"$(awk '{ print $NF, substr($0, 1, 60), "...", substr($0, length - 140) }' folded |
				sort -rn | head -n 8)"
}

refute_stacks() {
	assert_stacks "$1" 0 0
}

# usage: assert_due REGEX SAMPLES
# About that many. A hypervisor that takes the CPU away can move the count in either direction.
assert_due() {
	assert_stacks "$1" $(($2 * 2 / 3)) $(($2 * 3 / 2 + 5))
}

# usage: assert_said REGEX [FILE]
assert_said() {
	grep -qE -- "$1" "${2:-stderr}" || fail "no line matches $1 in:" "$(cat "${2:-stderr}")"
}

refute_said() {
	[[ -e ${2:-stderr} ]] && ! grep -E -- "$1" "${2:-stderr}"
}

# usage: assert_status STATUS COMMAND...
# Leaves what it printed in the files `stdout` and `stderr`.
assert_status() {
	local actual=0
	"${@:2}" >stdout 2>stderr || actual=$?
	((actual == $1)) || fail "status $actual, not $1: ${*:2}"
}

# usage: assert_shares MILLISECONDS
# The profile is that of `shares MILLISECONDS`.
assert_shares() {
	assert_due ';main;left;heavy$' $(($1 / 2))
	assert_due ';main;right;heavy$' $(($1 / 5))
	assert_due ';main;right;light$' $(($1 * 3 / 10))
	refute_stacks ';left;light'
}

# usage: assert_turns LEAST
# The profile is that of `turns`.
assert_turns() {
	assert_stacks ';main;call_red;red$' "$1"
	assert_stacks ';main;call_blue;blue$' "$1"
	refute_stacks 'call_red;blue|call_blue;red'
	assert_json 'samples(.symbol == "red" and .dso != "red.so") == 0'
	assert_json 'samples(.symbol == "blue" and .dso != "blue.so") == 0'
}

#!/usr/bin/env bash
# usage: run.sh [unit] [live] [kernel]
# Runs what `make test` has built, and counts. Live tests tagged `slow` run only without the
# sanitizers. For one file: bats tests/live/NAME.bats, with BPFPROF set if it is not build/bpfprof.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

build=$(realpath "${BUILD:-build}")
log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0 failed=0
# Compilers would look for make's job server, which is not passed on.
unset MAKEFLAGS MFLAGS

# usage: suite TITLE COMMAND..., where COMMAND speaks TAP.
suite() {
	local title=$1 start=$SECONDS status good bad skipped planned
	shift
	"$@" >"$log" 2>&1 </dev/null
	status=$?
	skipped=$(grep -ciE '^(not )?ok .*# skip' "$log")
	good=$(grep '^ok [0-9]' "$log" | grep -vci '# skip')
	bad=$(grep '^not ok [0-9]' "$log" | grep -vci '# skip')
	planned=$(sed -n 's/^1\.\.//p' "$log" | head -n1)
	# A crash, or a leak found at exit, belongs to no one test.
	if ((!bad && (status || good + skipped != ${planned:--1}))); then
		bad=1
		echo "exit status $status after $good of ${planned:-no} tests" >>"$log"
	fi
	printf '  %-6s %s (%d tests, %d s)\n' "$( ((bad)) && echo FAIL || echo ok)" "$title" \
		$((good + bad)) $((SECONDS - start))
	if ((bad)); then
		grep -vE '^(ok [0-9]|1\.\.)' "$log"
	else
		grep -i '# skip' "$log"
	fi
	passed=$((passed + good)) failed=$((failed + bad))
}

unit() {
	local file
	for file in tests/unit/*.c; do
		CMOCKA_MESSAGE_OUTPUT=TAP suite "$file" timeout 300 "$build/${file%.c}"
		CMOCKA_MESSAGE_OUTPUT=TAP suite "$file, sanitized" timeout 300 "$build/asan/${file%.c}"
	done
}

live() {
	local file
	for file in tests/live/*.bats; do
		BPFPROF=$build/bpfprof suite "$file" bats --tap "$file"
		BPFPROF=$build/asan/bpfprof suite "$file, sanitized" \
			bats --tap --filter-tags '!slow' "$file"
	done
}

kernel() {
	local file
	for file in tests/kernel/*.bats; do
		BPFPROF=$build/bpfprof suite "$file" bats --tap "$file"
	done
}

(($#)) || set -- unit live kernel
for part; do
	if [[ $part == live ]] && ((EUID)); then
		echo "the live tests load BPF programs; run them with sudo"
		failed=$((failed + 1))
		continue
	fi
	case $part in
	unit) unit ;;
	live) live ;;
	kernel) kernel ;;
	*) echo "usage: $0 [unit] [live] [kernel]" >&2 && exit 2 ;;
	esac
done
echo "$passed passed, $failed failed"
((passed && !failed))

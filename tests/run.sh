#!/usr/bin/env bash
# usage: run.sh [unit] [fuzz] [live] [kernel]
# Runs what `make test` has built, JOBS files at a time, and counts. Live tests tagged `slow` run
# only without the sanitizers. For one file: bats tests/live/NAME.bats, with BPFPROF set if it is not
# build/bpfprof.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

build=$(realpath "${BUILD:-build}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
: >"$work/counts"
# Compilers would look for make's job server, which is not passed on.
unset MAKEFLAGS MFLAGS
# Or else bpfprof would act for the user who called sudo.
unset SUDO_UID SUDO_GID

# usage: judge TITLE COMMAND..., where COMMAND speaks TAP.
judge() {
	local title=$1 log=$work/$BASHPID start=$SECONDS status good bad skipped planned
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
	{
		printf '  %-6s %s (%d tests, %d s)\n' "$( ((bad)) && echo FAIL || echo ok)" "$title" \
			$((good + bad)) $((SECONDS - start))
		if ((bad)); then
			grep -vE '^(ok [0-9]|1\.\.)' "$log"
		else
			grep -iE '# (skip|second try)' "$log"
		fi
	} >"$log.said"
	cat "$log.said"
	echo "$good $bad" >>"$work/counts"
}

# The same, as soon as fewer than JOBS are running. With job control, they keep their SIGINT.
suite() {
	while (($(jobs -pr | wc -l) >= ${JOBS:-2})); do
		wait -n
	done
	set -m
	judge "$@" &
	set +m
}

# shellcheck disable=SC2046 # Each is a word.
trap 'kill -- $(jobs -p | sed "s/^/-/") 2>/dev/null; exit 130' INT TERM

unit() {
	local file
	for file in tests/unit/*.c; do
		CMOCKA_MESSAGE_OUTPUT=TAP suite "$file" timeout 300 "$build/${file%.c}"
		CMOCKA_MESSAGE_OUTPUT=TAP suite "$file, sanitized" timeout 300 "$build/asan/${file%.c}"
	done
}

fuzz() {
	local file
	for file in tests/fuzz/targets/*.c; do
		BUILD=$build suite "$file" tests/fuzz/run.sh short "$(basename "$file" .c)"
	done
}

live() {
	local file
	if ((EUID)); then
		echo "the live tests load BPF programs; run them with sudo"
		echo 0 1 >>"$work/counts"
		return
	fi
	for file in tests/live/*.bats; do
		BPFPROF=$build/bpfprof suite "$file" bats --tap "$file"
	done
	for file in tests/live/*.bats; do
		BPFPROF=$build/asan/bpfprof suite "$file, sanitized" \
			bats --tap --filter-tags '!slow' "$file"
	done
}

# A guest plays all its scenes at once, so its second try is of the whole file.
twice() {
	local first
	first=$("$@" 2>&1) && echo "$first" && return
	sed -n 's/^not ok [0-9]* /# second try: /p' <<<"$first"
	"$@"
}

kernel() {
	local file
	export BPFPROF=$build/bpfprof BUILD=$build
	for file in tests/kernel/*.bats; do
		GUEST_KERNEL=$build/linux-6.1 suite "$file" twice bats --tap "$file"
	done
	# With time going by instructions, 6.1 does not bring a second CPU up.
	CPUS=2 GUEST_KERNEL=$build/linux-6.12 suite 'tests/kernel/x86_64.bats, on 6.12' \
		twice bats --tap tests/kernel/x86_64.bats
}

(($#)) || set -- unit fuzz live kernel
for part; do
	case $part in
	unit) unit ;;
	fuzz) fuzz ;;
	live) live ;;
	kernel) kernel ;;
	*) echo "usage: $0 [unit] [fuzz] [live] [kernel]" >&2 && exit 2 ;;
	esac
done
wait
awk '{ passed += $1; failed += $2 }
	END { print passed + 0, "passed,", failed + 0, "failed"; exit !passed || failed }' "$work/counts"

#!/usr/bin/env bash
# usage: run.sh short TARGET...
#        run.sh long SECONDS TARGET...
# Runs what `make fuzzers` has built, and speaks TAP. A short run is of the same mutants of the
# seeds every time. A long one is libFuzzer's search, which goes on from where the last one ended,
# and from any files that are put in build/fuzz/corpus/TARGET. To try an input that was found:
# build/fuzz/targets/TARGET FILE.
# shellcheck disable=SC2317 # The mode is the name of a function.
set -uo pipefail

build=${BUILD:-build}/fuzz
MUTANTS=2000
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C UBSAN_OPTIONS=print_stacktrace=1 LSAN_OPTIONS=print_suppressions=0

# usage: fuzz TARGET ARGUMENT...
fuzz() {
	mkdir -p "$build/found"
	"$build/targets/$1" -artifact_prefix="$build/found/$1-" -rss_limit_mb=2048 \
		-malloc_limit_mb=512 -max_len=16384 "${@:2}"
}

short() {
	mkdir "$work/$1" && "$build/mutate" "$MUTANTS" "$work/$1" "$build/seeds/$1"/* &&
		fuzz "$1" -runs=0 -timeout=120 "$build/seeds/$1" "$work/$1"
}

long() {
	mkdir -p "$build/corpus/$1"
	fuzz "$1" -max_total_time="$seconds" -timeout=20 -len_control=20 "$build/corpus/$1" \
		"$build/seeds/$1"
}

case ${1-} in
short) mode=$1 && shift ;;
long) mode=$1 seconds=$2 && shift 2 ;;
*) sed -n '2,3s/^# //p' "$0" >&2 && exit 2 ;;
esac

echo "1..$#"
number=0 status=0 TIMEFORMAT='%0U s user, %0S s system'
for target; do
	if { time "$mode" "$target"; } >"$work/log" 2>&1; then
		echo "ok $((++number)) $target"
	else
		echo "not ok $((++number)) $target"
		grep -vE '^(#[0-9]|INFO:|\s+NEW_FUNC)' "$work/log" | head -n 80 | sed 's/^/# /'
		status=1
	fi
	echo "# $(grep '^#[0-9]' "$work/log" | tail -n1 | tr -d '#'); $(tail -n1 "$work/log")"
done
exit $status

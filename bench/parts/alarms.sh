# diff's false alarms. A program is recorded twenty times, unchanged, and every stretch of runs is
# dealt out to two sides, so the pairs overlap. One run a side cannot show how runs spread, and sides
# that do not take turns differ as the machine drifts: the limit is for three or more, in turns.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

run_unchanged() {
	metered "$bpfprof" record -q -e cpu-clock -o "$work/run.$round" -- "$@"
}

marks() {
	jq '[.. | .significant? | select(.)] | length' "$lap/ours.out"
}

# usage: count_alarms RUNS_A_SIDE turns|halves: notes the share of pairs in which anything is marked.
count_alarms() {
	local size=$1 flags=(--old --new) first run pairs=0 marked=0 files side=ours
	for ((first = 0; first + 2 * size <= runs; first++)); do
		files=()
		for ((run = 0; run < 2 * size; run++)); do
			files+=("${flags[$([[ $2 == turns ]] && echo $((run % 2)) || echo $((run / size)))]}")
			files+=("$work/run.$((first + run))")
		done
		metered "$bpfprof" diff --json "${files[@]}"
		pairs=$((pairs + 1))
		marked=$((marked + ($(marks) > 0)))
	done
	note "$1_$2" % "100 * $marked / $pairs"
}

# usage: alarm_rows NAME COMMAND...
alarm_rows() {
	local runs=$((ROUNDS * 4 < 10 ? 10 : ROUNDS * 4)) size
	ROUNDS=$runs PATIENCE=9999 race ours run_unchanged "${@:2}"
	count_alarms 1 turns
	count_alarms 5 halves
	for size in 3 5; do
		count_alarms $size turns
	done
	# A diff that marks nothing has no false alarms either.
	side=ours metered "$bpfprof" diff --json --old "$work"/run.[0-2] --new "$work"/other.[0-2]
	expect 'another program is marked' "$(marks)"
	limit_row "False alarms of diff, $1, 3 runs a side (with 1: $(figure ours.1_turns))" ours.3_turns 1
	limit_row "False alarms of diff, $1, 5 runs a side (not in turns: $(figure ours.5_halves))" \
		ours.5_turns 1
}

bench_alarms() {
	local run
	for run in 0 1 2; do
		"$bpfprof" record -q -e cpu-clock -o "$work/other.$run" -- "$maze" 0.3
	done
	alarm_rows sqlite3 sqlite3 :memory: '.read bench/inputs/query.sql'
	alarm_rows g++ g++ -O2 -S -o /dev/null bench/inputs/templates.cc
	alarm_rows xz xz -3 -c "$(realpath /usr/bin/python3)"
}

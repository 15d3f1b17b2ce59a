# diff: its time beside perf diff's, and its false alarms on repeated runs of unchanged programs.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

DIFF_RUNS=${DIFF_RUNS:-30}

# usage: diff_alarms RUNS_A_SIDE turns|blocks
# Deals every stretch of runs out to two sides, in turns or as its two halves. Prints in how many
# anything is marked, and how many fail a gate of 5%.
diff_alarms() {
	local size=$1 flags=(--old --new) first run side pairs=0 marked=0 failed=0 sides status
	for ((first = 0; first + 2 * size <= DIFF_RUNS; first++)); do
		sides=() status=0
		for ((run = 0; run < 2 * size; run++)); do
			[[ $2 == turns ]] && side=$((run % 2)) || side=$((run / size))
			sides+=("${flags[side]}" "$work/run.$((first + run))")
		done
		"$BUILD/bpfprof" diff --json --fail-above 5 "${sides[@]}" >"$work/json" 2>"$work/err" ||
			status=$?
		((status == 0 || status == 3)) || { cat "$work/err" >&2 && return 1; }
		pairs=$((pairs + 1)) failed=$((failed + (status == 3)))
		marked=$((marked + $(jq '[.. | .significant? | select(.)] | length | [., 1] | min' "$work/json")))
	done
	printf ' %d and %d of %d |' $marked $failed $pairs
}

# usage: diff_repeats NAME COMMAND...
diff_repeats() {
	local run size totals=()
	for ((run = 0; run < DIFF_RUNS; run++)); do
		"$BUILD/bpfprof" record -q -e cpu-clock -o "$work/run.$run" -- "${@:2}" >/dev/null
		totals+=("$("$BUILD/bpfprof" report -q -i "$work/run.$run" --json | jq '.events[0].period / 1e9')")
	done
	mapfile -t totals < <(printf '%s\n' "${totals[@]}" | sort -g)
	printf '| %s | %.2f to %.2f s |' "$1" "${totals[0]}" "${totals[-1]}"
	for size in 1 3 5; do
		diff_alarms $size turns
	done
	diff_alarms 5 blocks
	echo
}

bench_diff() {
	local file
	file=$(million_samples)
	hyperfine -N --warmup 1 --runs 5 --export-json "$work/times" \
		"$BUILD/bpfprof diff $file $file" "perf diff $file $file" >/dev/null 2>&1
	heading 'diff of two files of a million samples' 'perf diff'
	compare 'elapsed' "$(jq '.results[0].median' "$work/times")" \
		"$(jq '.results[1].median' "$work/times")" s 0.2

	printf '\n| Unchanged pairs marked, and failing --fail-above 5 | CPU time of a run |'
	printf ' 1 run a side | 3, in turns | 5, in turns | 5, then 5 |\n|---|---|---|---|---|---|\n'
	diff_repeats sqlite3 sqlite3 :memory: '.read bench/inputs/query.sql'
	diff_repeats g++ g++ -O2 -S -o /dev/null bench/inputs/templates.cc
	diff_repeats xz xz -3 -c "$(realpath /usr/bin/python3)"
}

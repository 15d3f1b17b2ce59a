# export: folded text beside perf script, and the other formats beside folded text.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

# usage: export_cost COMMAND...
# Prints the median of its seconds, and its peak memory in MiB.
export_cost() {
	local round times=() seconds memory
	for ((round = 0; round < ROUNDS; round++)); do
		/usr/bin/time -o "$work/cost" -f '%e %M' "$@" >/dev/null 2>&1
		read -r seconds memory <"$work/cost"
		times+=("$seconds")
	done
	echo "$(median "${times[@]}") $((memory / 1024))"
}

bench_export() {
	local file format seconds memory folded
	file=$(million_samples)
	read -r folded memory < <(export_cost "$BUILD/bpfprof" export -i "$file" --format folded)
	read -r seconds _ < <(export_cost perf script -i "$file")
	heading 'export of a million samples' 'perf script'
	compare "folded, in $memory MiB" "$folded" "$seconds" s 0.1

	heading 'The other formats' 'folded'
	for format in svg html pprof; do
		read -r seconds memory < <(export_cost "$BUILD/bpfprof" export -i "$file" --format $format)
		compare "$format, in $memory MiB" "$seconds" "$folded" s 2
	done
}

# How much of its time a program loses to being sampled. A virtual machine's speed drifts by more than
# that, so the maze, on varied stacks of 32 frames, sums the gaps in a loop that reads the clock. That
# is all the time in interrupts; it leaves out the cache misses that follow, and the recorder's own
# process, which has another CPU. The floor is an empty BPF program on the same event.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

run_slowed() {
	local hz=$1 seconds share gaps recorder
	seconds=$(scaled 1)
	case $side in
	ours) recorder=("$bpfprof" record -q -e cpu-clock -F "$hz" -o "$work/data" --) ;;
	floor) recorder=("$BUILD/bench/floor" "$hz") ;;
	perf) recorder=("${perf_record[@]}" -g -F "$hz" -o "$work/perf.data" --) ;;
	esac
	metered "${recorder[@]}" "$maze" -f 32 -g "$seconds"
	read -r share gaps <"$lap/$side.out"
	note lost % "$share"
	note gaps '' "$gaps / $seconds"
}

bench_slowdown() {
	local hz each
	for hz in 999 9999; do
		ROUNDS=$((ROUNDS * 3)) PATIENCE=$((PATIENCE * 3)) race 'ours floor perf' run_slowed $hz
		alike <(folded_text "$work/data" | folded_leaves) \
			<(folded_text "$work/perf.data" | folded_leaves)
		near 'gaps a second, with the floor' "$(median ours.gaps)" "$(median floor.gaps)"
		for each in ours perf; do
			derive $each.added % '$1 - $2' $each.lost floor.lost
		done
		row "Slowdown at $hz Hz, above the floor of $(figure floor.lost)" ours.added \
			'perf record -g' perf.added 0.5
	done
}

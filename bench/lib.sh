# What the benchmarks share. Sourced by run.sh.
# shellcheck shell=bash

ROUNDS=${ROUNDS:-3}
started=()

# Runs a command in the background, in a process group of its own, until stop_all.
start() {
	setsid "$@" >/dev/null 2>&1 &
	started+=($!)
}

start_on_every_cpu() {
	local cpu
	for ((cpu = 0; cpu < $(nproc); cpu++)); do
		start "$@"
	done
}

stop_all() {
	local pid
	for pid in "${started[@]}"; do
		kill -- "-$pid" 2>/dev/null || true
		wait "$pid" 2>/dev/null || true
	done
	started=()
}

calc() {
	awk "BEGIN { printf \"%.6g\", $1 }"
}

median() {
	printf '%s\n' "$@" | sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

heading() {
	printf '\n| %s | bpfprof | %s | Ratio | Target |\n|---|---|---|---|---|\n' "$1" "$2"
}

# usage: compare WHAT OURS THEIRS UNIT TARGET
compare() {
	awk -v what="$1" -v ours="$2" -v theirs="$3" -v unit="$4" -v target="$5" 'BEGIN {
		printf "| %s | %.3g %s | %.4g %s | %.2g | %s%s |\n", what, ours, unit, theirs, unit,
			ours / theirs, target, ours / theirs <= target ? "" : ", **missed**"
	}'
}

# The sum of a field over the descriptors of a process whose information has a line that matches.
fd_sum() {
	local pid=$1 line=$2 field=$3
	grep -l "$line" /proc/"$pid"/fdinfo/* | xargs cat |
		awk -v field="$field:" '$1 == field { sum += $2 } END { printf "%.0f", sum }'
}

# Microseconds for each run of a profiler's perf_event program, by the kernel's own statistics.
handler_time() {
	local perf_event='^prog_type:.7$' pid time runs

	"$BUILD/bench/with_bpf_stats" "$@" >/dev/null 2>&1 &
	pid=$!
	until grep -qs "$perf_event" /proc/$pid/fdinfo/*; do
		kill -0 $pid
		sleep 0.1
	done
	sleep 1
	time=$(fd_sum $pid "$perf_event" run_time_ns) runs=$(fd_sum $pid "$perf_event" run_cnt)
	sleep 3
	calc "($(fd_sum $pid "$perf_event" run_time_ns) - $time) / 1000 / \
		($(fd_sum $pid "$perf_event" run_cnt) - $runs)"
	kill $pid
	wait $pid || true
}

# usage: compare_handlers WHAT FRAMES TARGET COMMAND...
# bpfprof on the command, beside bpftrace on a loop under so many frame pointers.
compare_handlers() {
	local what=$1 frames=$2 target=$3 ours=() theirs=() round
	shift 3
	for ((round = 0; round < ROUNDS; round++)); do
		start_on_every_cpu "$@"
		ours+=("$(handler_time "$BUILD/bpfprof" record -F 999 -a -o /dev/null)")
		stop_all
		start_on_every_cpu "$BUILD/bench/deep" "$frames"
		theirs+=("$(handler_time bpftrace -e \
			'profile:hz:999 { @[ustack, kstack, comm] = count(); }')")
		stop_all
	done
	compare "$what" "$(median "${ours[@]}")" "$(median "${theirs[@]}")" µs "$target"
}

# Prints the path of a perf.data of a million samples, over 20 frames deep and mostly distinct.
# It is recorded once, which takes about a minute.
million_samples() {
	local file=$BUILD/bench/million.perf.data
	[[ $file -nt $BUILD/bench/maze ]] ||
		perf record -q -N --no-bpf-event -e cpu-clock -c 40000 -g -m 8192 -o "$file" \
			-- "$BUILD/bench/maze" 41 >&2
	echo "$file"
}

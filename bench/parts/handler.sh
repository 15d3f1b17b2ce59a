# What a sample costs in the handler, by the kernel's statistics of BPF programs, for 2 s at 999 Hz
# with the program on every CPU. bpftrace cannot walk a stock program, so there it samples the maze on
# one path, as deep as our mean user stack: the best case for its caches. A further row, without a
# target, has what it costs on the program itself.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# The time and the runs of the perf_event programs of a process. No fork, which would be sampled.
handler_totals() {
	local file key value type
	handler_time=0 handler_runs=0
	for file in /proc/"$1"/fdinfo/*; do
		type=
		while read -r key value; do
			case $key:$type in
			prog_type::*) type=$value ;;
			run_time_ns::7) handler_time=$((handler_time + value)) ;;
			run_cnt::7) handler_runs=$((handler_runs + value)) ;;
			esac
		done 2>/dev/null <"$file" || true
	done
}

# usage: time_handler PROFILER...: from the end of its first quarter to the last look before it ends.
time_handler() {
	local pid handler_time handler_runs time=0 runs=0 first_time first_runs=0 never
	local warm_runs=$(($(calc "int(999 * $seconds / 4)") * $(nproc)))
	"$BUILD/bench/with_bpf_stats" "$@" >"$lap/$side.out" 2>"$lap/$side.err" &
	pid=$!
	exec {never}<> <(:)
	while kill -0 $pid 2>/dev/null; do
		handler_totals $pid
		((handler_runs < runs)) || time=$handler_time runs=$handler_runs
		((first_runs >= warm_runs)) || first_time=$time first_runs=$runs
		read -rt 0.1 -u $never || true
	done
	exec {never}<&-
	if ! wait $pid || ((runs == first_runs)); then
		echo "$side failed, or ended before its handler was timed" | cat - "$lap/$side.err" >&2
		return 1
	fi
	note handler µs "($time - $first_time) / ($runs - $first_runs) / 1000"
}

# The user stacks of the last run, as folded text.
handler_stacks() {
	if [[ $side == ours ]]; then
		folded_text "$work/data" | sed -E 's/;[^;]*_\[k\]//g' | grep ';'
	else
		awk '/^@\[/ { stack = ""; in_user = 1 }
			/^, / { in_user = 0 }
			/^    / && in_user { sub(/\+[0-9]+$/, "", $1); stack = ";" $1 stack }
			/, maze\]: / && stack { print "maze" stack, $NF }' "$lap/$side.out"
	fi
}

# usage: time_bpftrace SECONDS [MORE_SCRIPT]
# By default it drops all but 4,096 stacks, and reads the symbols again for each.
time_bpftrace() {
	time_handler env BPFTRACE_MAP_KEYS_MAX=65536 BPFTRACE_CACHE_USER_SYMBOLS=1 \
		bpftrace -e "profile:hz:999 { @[ustack, kstack, comm] = count(); }
			interval:ms:$(calc "$1 * 1000") { exit(); } ${2:-}"
}

# usage: run_handler COMMAND...: keeps the stacks that start with $only.
run_handler() {
	local seconds
	seconds=$(scaled 2)
	start_on_every_cpu "$@"
	if [[ $side == ours ]]; then
		time_handler "$bpfprof" record -q -e cpu-clock -F 999 -a --duration "$seconds" -o "$work/data"
	else
		time_bpftrace "$seconds"
	fi
	stop_all
	handler_stacks | grep "^${only:-}" >"$lap/$side.folded"
	note frames '' "$(awk '{ all += $NF; frames += $NF * gsub(/;/, "") } END { print frames / all }' \
		"$lap/$side.folded")"
}

# At one address in every process, since bpftrace's cache of symbols takes that for granted.
run_handler_on_maze() {
	only='maze;' run_handler setarch -R "$maze" "$@"
}

run_handler_on_stock() {
	if [[ $side == ours ]]; then
		run_handler bench/workload.sh "$1"
		note whole % "$(ledger "$work/data" '100 * .complete_stacks / .recorded')"
	elif [[ $side == broken ]]; then
		start_on_every_cpu bench/workload.sh "$1"
		seconds=$(scaled 2) time_bpftrace "$(scaled 2)" 'END { clear(@); }'
		stop_all
	else
		run_handler_on_maze -p 1 -f "$(calc "int($(median ours.frames) + 0.5)")" 999
	fi
}

# usage: maze_handler_row FRAMES KIND MAZE_OPTION...
maze_handler_row() {
	race 'ours bpftrace' run_handler_on_maze -f "$1" "${@:3}" 999
	alike <(folded_leaves <"$lap/ours.folded") <(folded_leaves <"$lap/bpftrace.folded")
	# Frame pointers do not lead to the outermost two.
	near frames "$(calc "$(median ours.frames) - 2")" "$(median bpftrace.frames)"
	row "Handler, $1 frames, $2 stacks" ours.handler bpftrace bpftrace.handler \
		"$(calc "$1 < 32 ? 1 : 0.5")"
}

stock_handler_row() {
	ROUNDS=$(((ROUNDS + 1) / 2)) race 'ours bpftrace broken' run_handler_on_stock "$1"
	near frames "$(median ours.frames)" "$(median bpftrace.frames)"
	expect "$(figure ours.whole) whole" "$(median ours.whole) >= 99"
	row "Handler, $1" ours.handler 'bpftrace, as deep' bpftrace.handler 1
	answer='no: its stacks are broken'
	row "Handler, $1" ours.handler 'bpftrace, on the program' broken.handler
}

bench_handler() {
	local frames name
	for frames in ${FRAMES-8 32 128}; do
		maze_handler_row "$frames" hot -p 1
		maze_handler_row "$frames" varied
	done
	for name in ${WORKLOADS-$(bench/workload.sh)}; do
		stock_handler_row "$name"
	done
}

#!/usr/bin/env bash
# usage: run.sh [handler] [startup] [footprint] [stock] [NAME...], for bench/parts/NAME.sh
# Measures bpfprof beside its peers, and prints Markdown. Needs root, and a quiet machine.
# docs/performance.md has the method. WORKLOADS picks among those of workload.sh.
set -euo pipefail
cd "$(dirname "$0")/.."
BUILD=${BUILD:-build}
# shellcheck source=bench/lib.sh
. bench/lib.sh
work=$(mktemp -d)
trap 'stop_all; rm -rf "$work"' EXIT

bench_handler() {
	heading 'Handler, for each sample' bpftrace
	compare_handlers '32 frames' 32 0.5 "$BUILD/bench/deep" 32
}

# usage: compare_startup WHAT [HYPERFINE_OPTION...]
compare_startup() {
	hyperfine -N --warmup 2 --runs 20 --export-json "$work/times" "${@:2}" \
		"$BUILD/bpfprof -- true" "perf record --no-bpf-event -o $work/perf.data -- true" \
		>/dev/null 2>&1
	compare "$1" "$(jq '.results[0].median * 1000' "$work/times")" \
		"$(jq '.results[1].median * 1000' "$work/times")" ms 0.5
}

bench_startup() {
	heading 'Profiling true, start to finish' perf
	compare_startup 'runs 0.3 s apart' --prepare 'sleep 0.3'
	compare_startup 'runs back to back'
}

bench_footprint() {
	local seconds=30 pid maps user system resident
	start_on_every_cpu bench/workload.sh python3 $((seconds + 5))
	/usr/bin/time -o "$work/time" -f '%U %S %M' \
		"$BUILD/bpfprof" -F 999 -a --duration $seconds --json >"$work/json" 2>/dev/null &
	sleep 5
	pid=$(pgrep -P $!)
	maps=$(fd_sum "$pid" '^map_type:' memlock)
	wait $!
	stop_all
	read -r user system resident <"$work/time"
	heading "The whole machine, busy, for $seconds s" Limit
	compare 'memory, with kernel maps' "$(calc "($resident * 1024 + $maps) / 1e6")" 64 MB 1
	compare 'CPU time, of one core' "$(calc "($user + $system) * 100 / $seconds")" 1 % 1
	compare 'samples finished in userspace' \
		"$(jq '.events[0].ledger | .spilled * 100 / .recorded' "$work/json")" 1 % 1
}

# The CPU seconds of a command, and of all that it waits for.
cpu_time() {
	/usr/bin/time -o "$work/outer" -f '%U + %S' "$@" >"$work/out" 2>"$work/err"
	calc "$(tail -n 1 "$work/outer")"
}

# usage: cpu_time_within SECONDS COMMAND...: likewise, but of no more than so many seconds.
cpu_time_within() {
	local deadline=$((SECONDS + $1))
	shift
	start /usr/bin/time -o "$work/outer" -f '%U + %S' "$@"
	while kill -0 "${started[0]}" 2>/dev/null && ((SECONDS < deadline)); do
		sleep 0.2
	done
	if kill -0 "${started[0]}" 2>/dev/null; then
		ps -o cputimes= -s "${started[0]}" | awk '{ sum += $1 } END { print sum }'
	else
		calc "$(tail -n 1 "$work/outer")"
	fi
	stop_all
}

# usage: record_time WORKLOAD RECORDER...: the recorder's CPU seconds, less the workload's.
record_time() {
	local name=$1 outer
	shift
	outer=$(cpu_time "$@" -- /usr/bin/time -o "$work/inner" -f '%U + %S' bench/workload.sh "$name" 10)
	calc "$outer - ($(cat "$work/inner"))"
}

# The share of perf's stacks that reach the code that starts a thread, in percent.
perf_complete() {
	perf script -i "$work/perf.data" -F ip,sym --no-inline 2>/dev/null | awk -v RS= '
		{ all++ }
		/__libc_start|start_thread|_dl_start/ { whole++ }
		END { printf "%.1f%%", 100 * whole / all }'
}

measure_stock() {
	local name=$1 ours theirs with_inlines handler with_fp frames
	local perf_report=(perf report -i "$work/perf.data" --stdio --no-children)

	ours=$(record_time "$name" "$BUILD/bpfprof" record --stats -o "$work/data")
	handler=$(awk '/handler runs/ { runs = $3 } /handler, per run/ { print runs * $4 / 1e6 }' "$work/err")
	ours=$(calc "$ours + $handler + $(cpu_time "$BUILD/bpfprof" report -i "$work/data" -g)")
	frames=$("$BUILD/bpfprof" export -i "$work/data" --format folded --no-inline | awk '
		{ frames += $NF * (gsub(/;/, "") - gsub(/_\[k\]/, "")); samples += $NF }
		END { printf "%.0f", frames / samples }')

	record_time "$name" perf record -N -F 999 -g -o "$work/perf.data" >/dev/null
	with_fp=$(perf_complete)
	theirs=$(record_time "$name" perf record -N -F 999 --call-graph dwarf -o "$work/perf.data")
	# With inlined frames, as perf has them by default and we always do, it can take minutes.
	with_inlines=$(calc "$theirs + $(cpu_time_within 10 "${perf_report[@]}")")
	theirs=$(calc "$theirs + $(cpu_time "${perf_report[@]}" --no-inline)")

	"$BUILD/bpfprof" report -i "$work/data" --json --percent-limit 100 -q | jq -r \
		--arg name "$name" --arg rest "$with_fp | $(perf_complete)" '
		def share(part): "\(part / .recorded * 10000 | floor / 100)%";
		.events[0].ledger | "| \($name) | \(share(.complete_stacks)) | \(share(.spilled)) | \($rest) |"
		' >>"$work/complete"
	compare "$name" "$ours" "$with_inlines" s 0.1 >>"$work/cpu"
	compare "$name" "$ours" "$theirs" s 0.1 >>"$work/cpu-no-inline"
	compare "$name" "$(calc "$(stat -c %s "$work/data") / 1e6")" \
		"$(calc "$(stat -c %s "$work/perf.data") / 1e6")" MB 0.01 >>"$work/size"
	compare_handlers "$name, $frames frames" "$frames" 1 bench/workload.sh "$name" 60 >>"$work/handler"
}

bench_stock() {
	local name
	for name in ${WORKLOADS:-$(bench/workload.sh)}; do
		measure_stock "$name"
	done
	printf '\n| Complete stacks | bpfprof | Finished in userspace | perf -g | perf dwarf |\n'
	printf '|---|---|---|---|---|\n'
	cat "$work/complete"
	heading 'Handler, for each sample' 'bpftrace, as deep'
	cat "$work/handler"
	heading 'CPU time, record to chain report' 'perf dwarf, stopped after 10 s'
	cat "$work/cpu"
	heading 'CPU time, record to chain report' 'perf dwarf, --no-inline'
	cat "$work/cpu-no-inline"
	heading 'Size of the recording' 'perf dwarf'
	cat "$work/size"
}

parts=(handler startup footprint stock)
for part in bench/parts/*.sh; do
	# shellcheck source=/dev/null
	. "$part"
	parts+=("$(basename "$part" .sh)")
done
(($#)) || set -- "${parts[@]}"
for part; do
	"bench_$part"
done

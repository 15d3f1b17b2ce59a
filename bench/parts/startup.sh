# What a run costs when there is next to nothing to do. For a while after a BPF program has left a
# tracepoint, the kernel makes the next one wait, so runs are timed both apart and back to back.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# usage: run_true apart|OTHER
run_true() {
	local command=("$bpfprof" -- true)
	[[ $side == ours ]] || command=(perf record --no-bpf-event -o "$work/perf.data" -- true)
	if [[ $1 == apart ]]; then
		sleep 0.3
	else
		metered "${command[@]}"
	fi
	timed "${command[@]}"
}

bench_startup() {
	local pause
	for pause in apart 'back to back'; do
		ROUNDS=$((ROUNDS * 4)) race 'ours perf' run_true "$pause"
		expect 'both sampled' "$(grep -c 'true exited with status 0' "$lap/ours.err") && \
			$(grep -c 'Captured and wrote' "$lap/perf.err")"
		row "Profiling true, runs $pause" ours.wall 'perf record' perf.wall 0.33
	done
	need tiny.perf.data
	ROUNDS=$((ROUNDS * 4)) race 'ours perf' timed_tool report -i "$INPUTS/tiny.perf.data" \
		--stdio -n --no-children -g graph
	same_rows ours perf
	row 'Report with chains, 50 samples' ours.wall 'perf report' perf.wall 0.2
}

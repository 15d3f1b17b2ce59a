# The share of a stock program's stacks that are cut short, in two seconds. One of perf's is whole if
# it reaches the start-up code of libc or the loader.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

run_stacks() {
	if [[ $side == ours ]]; then
		metered "$bpfprof" record -e cpu-clock -F 999 -o "$work/data" -- "${load[@]}"
		note samples '' "$(ledger "$work/data" .recorded)"
		note cut % "$(ledger "$work/data" '100 - 100 * .complete_stacks / .recorded')"
		return
	fi
	local samples whole
	metered "${perf_record[@]}" -F 999 --call-graph "${side#perf_}" -o "$work/perf.data" -- "${load[@]}"
	metered perf script -i "$work/perf.data" -F comm,ip,sym --no-inline
	read -r samples whole < <(awk -v RS= '/__libc_start|start_thread|_dl_start/ { whole++ }
		END { print NR, whole + 0 }' "$lap/$side.out")
	note samples '' "$samples"
	note cut % "100 - 100 * $whole / $samples"
}

bench_stacks() {
	local name load
	for name in ${WORKLOADS:-$(bench/workload.sh)}; do
		workload_for "$(scaled 2)" "$name"
		ROUNDS=$(((ROUNDS + 2) / 3)) race 'ours perf_fp perf_dwarf' run_stacks
		near samples "$(median ours.samples)" "$(median perf_dwarf.samples)"
		limit_row "Stacks cut short, $name (perf -g: $(figure perf_fp.cut); dwarf: $(figure \
			perf_dwarf.cut))" ours.cut 1
	done
}

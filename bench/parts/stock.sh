# From ten seconds of a stock program to a report with chains: the CPU time of the recorder, less the
# program's, plus that of the report. Ours includes the handler and inlined frames. perf's leaves out
# what it spends in the interrupt. By default it asks addr2line for inlined frames, which can take
# minutes, so that report is stopped after 10 s, and there is also one without them.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

run_stock() {
	local cpu recording
	local report=(report -i "$work/$side.data" --stdio -n --no-children -s 'dso,symbol' -g graph)
	if [[ $side == ours ]]; then
		recorded "$bpfprof" record -e cpu-clock -F 999 --stats -o "$work/$side.data" --
		recording=$(calc "$cpu + $(stated 'handler runs') * $(stated 'handler, per run') / 1e6")
	else
		recorded "${perf_record[@]}" -F 999 --call-graph dwarf -o "$work/$side.data" --
		recording=$cpu
	fi
	note_size "$work/$side.data"
	if [[ $side == perf ]]; then
		side=perf_inline metered -t 10 perf "${report[@]}"
		side=perf_inline note total s "$recording + $cpu"
		report+=(--no-inline)
	fi
	metered "$tool" "${report[@]}"
	note total s "$recording + $cpu"
	rm -f "$work/$side.data"*
}

# Shares by binary: in a stripped one, the two name functions differently.
binaries_of() {
	report_rows "$1" | sed -E 's/ \[.\] .*//' | tally
}

bench_stock() {
	local name load
	for name in ${WORKLOADS:-python3 sqlite3 g++ make}; do
		workload_for "$(scaled 10)" "$name"
		race 'ours perf' run_stock
		alike <(binaries_of ours) <(binaries_of perf)
		row "CPU time from record to chains, $name" ours.total 'perf, dwarf' perf_inline.total 0.1
		row "CPU time from record to chains, $name" ours.total 'perf, dwarf, --no-inline' \
			perf.total 0.1
		row "Size of the recording, $name" ours.size 'perf, dwarf' perf.size 0.01
	done
}

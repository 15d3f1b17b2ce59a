# A tracepoint that is hit two million times: the CPU time from recording to a report with chains,
# less that of the bare program.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

run_tracepoint() {
	local cpu recording event=syscalls:sys_enter_read
	case $side in
	bare)
		metered "${load[@]}"
		note total s "$cpu"
		return
		;;
	ours) metered "$bpfprof" record -e $event -o "$work/$side.data" -- "${load[@]}" ;;
	# perf mounts tracefs, and leaves it there.
	perf) metered unshare --mount perf record -N --no-bpf-event -g -m 8192 -e $event \
		-o "$work/$side.data" -- "${load[@]}" ;;
	esac
	recording=$cpu
	note_size "$work/$side.data"
	metered "$tool" report -i "$work/$side.data" --stdio -n --no-children -g graph -s comm,dso,symbol
	note total s "$recording + $cpu"
	rm -f "$work/$side.data"*
}

bench_events() {
	local each load=(dd if=/dev/zero of=/dev/null bs=1 count="$(scaled 2000000)")
	race 'ours perf bare' run_tracepoint
	near hits "$(report_rows ours | total)" "$(report_rows perf | total)" 0.001
	for each in ours perf; do
		derive $each.added s '$1 - $2' $each.total bare.total
	done
	row 'A tracepoint, CPU time from record to chains' ours.added 'perf record -g' perf.added 0.5
	row 'A tracepoint, size of the recording' ours.size 'perf record -g' perf.size 0.01
}

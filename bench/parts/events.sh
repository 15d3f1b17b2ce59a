# A tracepoint that is hit two million times, from recording to a report with chains.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

bench_events() {
	local load=(dd if=/dev/zero of=/dev/null bs=1 count=2000000) event=syscalls:sys_enter_read
	local bare ours theirs
	# perf mounts tracefs, and leaves it there.
	local perf=(unshare --mount perf)

	bare=$(cpu_time "${load[@]}")
	ours=$(calc "$(cpu_time "$BUILD/bpfprof" record -e $event -o "$work/data" -- "${load[@]}") + \
		$(cpu_time "$BUILD/bpfprof" report -i "$work/data" --stdio -g) - $bare")
	theirs=$(calc "$(cpu_time "${perf[@]}" record -N -g -e $event -o "$work/perf.data" -- "${load[@]}") + \
		$(cpu_time perf report -i "$work/perf.data" --stdio --no-children -s comm,dso,symbol) - $bare")
	heading 'Two million system calls, by a tracepoint' 'perf -g'
	compare 'CPU time, less that of the workload' "$ours" "$theirs" s 0.5
	compare 'size of the recording' "$(calc "$(stat -c %s "$work/data") / 1e6")" \
		"$(calc "$(stat -c %s "$work/perf.data") / 1e6")" MB 0.01
}

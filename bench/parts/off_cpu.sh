# What --off-cpu costs a program that switches 100,000 times a second.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

# Time off the CPU by both stacks. bpftrace cannot keep a stack for later but in a map.
# shellcheck disable=SC2016 # These are bpftrace's variables.
off_cpu_script='tracepoint:sched:sched_switch {
	if (comm == "rally") { @since[tid] = nsecs; @kernel[tid] = kstack; @user[tid] = ustack; }
	$next = (uint64)args->next_pid; $since = @since[$next];
	if ($since) { @waited[@kernel[$next], @user[$next]] = sum(nsecs - $since); }
}'

bench_off_cpu() {
	local switches=500000 bare=() ours=() theirs=() ours_all=() theirs_all=() round
	local load=(/usr/bin/time -o "$work/inner" -f %U+%S "$BUILD/bench/rally" "$switches")
	# bpftrace needs tracefs.
	local with_tracefs=(unshare --mount sh -c 'mount -t tracefs none /sys/kernel/tracing; exec "$@"' sh)

	for ((round = 0; round < ROUNDS; round++)); do
		bare+=("$(cpu_time "${load[@]}")")
		ours_all+=("$(cpu_time "$BUILD/bpfprof" record --off-cpu -o "$work/data" -- "${load[@]}")")
		ours+=("$(calc "$(<"$work/inner")")")
		rm "$work/inner"
		theirs_all+=("$(cpu_time "${with_tracefs[@]}" bpftrace -e "$off_cpu_script" -c "${load[*]}")")
		grep -q '^@waited' "$work/out"
		theirs+=("$(calc "$(<"$work/inner")")")
	done
	bare=("$(median "${bare[@]}")")
	heading "Blocked time, at $(calc "int($switches / ${bare[0]} / 1000)"),000 switches a second" bpftrace
	compare 'added to each switch' "$(calc "($(median "${ours[@]}") - ${bare[0]}) * 1e6 / $switches")" \
		"$(calc "($(median "${theirs[@]}") - ${bare[0]}) * 1e6 / $switches")" µs 1
	compare 'CPU time, less that of the workload' "$(calc "$(median "${ours_all[@]}") - ${bare[0]}")" \
		"$(calc "$(median "${theirs_all[@]}") - ${bare[0]}")" s 1
}

# What --off-cpu costs rally.c, which switches 100,000 times a second, beside a bpftrace script that
# sums the blocked time by the same two stacks.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# bpftrace cannot keep a stack for later but in a map.
off_cpu_script='tracepoint:sched:sched_switch {
	if (comm == "rally") { @since[tid] = nsecs; @kernel[tid] = kstack; @user[tid] = ustack; }
	$next = (uint64)args->next_pid; $since = @since[$next];
	if ($since) { @waited[@kernel[$next], @user[$next]] = sum(nsecs - $since); }
}'

# Each of the two players waits while the other plays, so they are blocked for as long as they run.
run_rally() {
	local cpu load_cpu blocked=0
	case $side in
	bare) recorded env ;;
	ours)
		recorded "$bpfprof" record --off-cpu -o "$work/data" --
		blocked=$("$bpfprof" report -q -i "$work/data" --event off-cpu --comms rally --json |
			jq '[.events[0].entries[].period] | add')
		;;
	bpftrace)
		# It needs tracefs, and takes the command as one word.
		recorded unshare --mount sh -c 'mount -t tracefs none /sys/kernel/tracing &&
			exec bpftrace -e "$0" -c "$*"' "$off_cpu_script"
		blocked=$(sed -n '/^@waited/,$ s/^\]: //p' "$lap/$side.out" | total)
		;;
	esac
	note load s "$load_cpu"
	note all s "$cpu + $load_cpu"
	note blocked % "100 * $blocked / 1e9 / $(cut -d ' ' -f 1 "$lap/load")"
}

bench_off_cpu() {
	local switches each load
	switches=$(scaled 300000)
	load=("$BUILD/bench/rally" "$switches")
	race 'ours bpftrace bare' run_rally
	near 'percent of the run blocked' "$(median ours.blocked)" "$(median bpftrace.blocked)"
	for each in ours bpftrace; do
		derive $each.switch µs "(\$1 - \$2) * 1e6 / $switches" $each.load bare.load
		derive $each.added s '$1 - $2' $each.all bare.all
	done
	row 'Blocked time, added to each switch' ours.switch bpftrace bpftrace.switch 1
	row "Blocked time, CPU time less the program's" ours.added bpftrace bpftrace.added 1
}

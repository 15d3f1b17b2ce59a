# record --rotate at 99 Hz for ten minutes, with Python on every CPU and ten new processes a second.
# Resident memory is read every 5 s, and the readings of the two halves are the two sides' rounds.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# usage: watch_memory PID_FILE SECONDS
watch_memory() {
	local side resident
	SECONDS=0
	while sleep "$(calc "$2 / 120")" && (($(calc "$SECONDS < 0.95 * $2"))); do
		(($(calc "$SECONDS < $2 / 2"))) && side=early || side=late
		resident=$(awk '$1 == "VmRSS:" { print $2 }' "/proc/$(<"$1")/status")
		note resident MB "$resident * 1024 / 1e6"
	done
}

run_always_on() {
	local cpu watcher
	watch_memory "$work/pid" "$1" &
	watcher=$!
	metered sh -c 'echo $$ >"$0"; exec "$@"' "$work/pid" "$bpfprof" record -q -e cpu-clock -a -F 99 \
		--rotate "$(calc "$1 / 10")s" --keep 5 --duration "$1" -o "$work/series"
	wait $watcher
	note share % "100 * $cpu / $1"
}

bench_always_on() {
	local seconds
	seconds=$(scaled 600)
	mkdir "$work/series"
	start_on_every_cpu bench/workload.sh python3
	start bash -c 'while :; do sleep 0.1; done'
	ROUNDS=1 race ours run_always_on "$seconds"
	near 'samples, in the five files kept and due' \
		"$("$bpfprof" report -q --json "$work"/series/* | jq '.events[0].samples')" \
		"$(calc "99 * $seconds / 2 * $(nproc)")" 0.3
	limit_row 'Always on, CPU time, of one core' ours.share 0.5
	row 'Always on, memory in the second half' late.resident 'the first half' early.resident 1.1
}

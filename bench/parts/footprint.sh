# The bare form on the whole machine at 999 Hz for 30 s, with Python on every CPU. The CPU time is all
# of the process's, start-up and report included; the memory is its peak, with the kernel's maps.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

run_footprint() {
	local cpu
	metered "$bpfprof" -e cpu-clock -F 999 -a --duration "$1" --stats -o "$work/data"
	note memory MB "$(stated_memory)"
	note share % "100 * $cpu / $1"
	note spilled % "$(ledger "$work/data" '100 * .spilled / .recorded')"
}

bench_footprint() {
	local seconds
	seconds=$(scaled 30)
	start_on_every_cpu bench/workload.sh python3
	race ours run_footprint "$seconds"
	near 'samples, recorded and due' "$(ledger "$work/data" .recorded)" \
		"$(calc "999 * $seconds * $(nproc)")" 0.05
	limit_row 'A busy machine, memory' ours.memory 64
	limit_row 'A busy machine, CPU time, of one core' ours.share 1
	limit_row 'A busy machine, samples finished in userspace' ours.spilled 1
}

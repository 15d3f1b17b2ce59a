# What the parts that sample share: loads in the background, and a recorder's own cost.
# shellcheck shell=bash disable=SC2154,SC2034 # run.sh sources all these files into one shell.

started=()
perf_record=(perf record -q -N --no-bpf-event -e cpu-clock)

# Runs a command in the background, in a process group of its own, until stop_all.
start() {
	setsid "$@" >/dev/null 2>&1 &
	started+=($!)
}

start_on_every_cpu() {
	local cpu
	for ((cpu = 0; cpu < $(nproc); cpu++)); do
		start "$@"
	done
}

stop_all() {
	local pid
	for pid in "${started[@]}"; do
		kill -- "-$pid" 2>/dev/null || true
		wait "$pid" 2>/dev/null || true
	done
	started=()
}

# usage: workload_for SECONDS NAME: sets $load to a command that takes just that long.
workload_for() {
	# shellcheck disable=SC2016 # For the inner shell.
	load=(sh -c '"$@"; [ $? = 124 ]' sh "$meter" -t "$1" /dev/null bench/workload.sh "$2")
}

# usage: recorded RECORDER...
# Records $load, and sets $load_cpu to its CPU time, and $cpu to that of the recorder alone.
recorded() {
	metered "$@" "$meter" "$lap/load" "${load[@]}"
	read -r _ load_cpu _ <"$lap/load"
	cpu=$(calc "$cpu - $load_cpu")
}

# usage: stated LABEL: a figure from bpfprof's --stats.
stated() {
	sed -nE "s/^ *$1  +([0-9.]+).*/\1/p" "$lap/$side.err" | grep .
}

# In MB, with the kernel's maps. A meter cannot tell a recorder's peak from that of its command.
stated_memory() {
	calc "($(stated 'peak resident memory') + $(stated 'kernel maps and rings')) * 1.048576"
}

# usage: note_size FILE
note_size() {
	note size MB "$(stat -c %s "$1") / 1e6"
}

#!/usr/bin/env bats
# bpfprof under load: see docs/reliability.md. Run it with `make soak`.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh and jq.

load ../live/helpers
load ../live/faults

MAX_RATE=/proc/sys/kernel/perf_event_max_sample_rate

# usage: share PERCENT, of the soak's seconds.
share() {
	echo $((SOAK_SECONDS * $1 / 100 + 1))
}

tell() {
	echo "#   $*" >&3
}

# All the storms, as descendants of $STORMS.
start_storms() {
	# shellcheck disable=SC2034 # bats reads it.
	BATS_TEST_RETRIES=0
	compile storm ../soak/storm.c
	compile_turns
	start nice sh -c 'for kind in forks execs threads plugins; do ./storm $kind & done
		echo $$ >storming; wait' >rounds 2>harm
	STORMS=$PID
	eventually test -s storming
}

# Each has run all along, with right results.
end_storms() {
	local storms
	read -ra storms <<<"$(<"/proc/$STORMS/task/$STORMS/children")"
	kill "${storms[@]}"
	finish "$STORMS"
	[[ ! -s harm && $(grep -c '^[1-9]' rounds) == 4 ]] || fail "$(cat harm rounds)"
	tell "$(sort -k2 rounds | paste -sd, | sed 's/,/, /g')"
}

# usage: assert_sound FILE. The ledger balances, and no sample has another library's name.
assert_sound() {
	analyse "$1" 2>warnings
	refute_said 'damaged' warnings
	assert_stacks ';check_sum$' 1
	refute_stacks 'call_red;blue|call_blue;red'
	tell "$1: $(json '.ledger | "\(.recorded) recorded, \(.complete_stacks) complete, lost \(
		.lost | with_entries(select(.value > 0)) | tojson)"'), $(
		json 'samples(.dso == "[unknown]")') unknown"
}

# usage: usage_of PID. Its resident KiB, and its open files.
usage_of() {
	local files=("/proc/$1/fd/"*)
	echo "$(awk '$1 == "VmRSS:" { print $2 }' "/proc/$1/status") ${#files[@]}"
}

# usage: assert_flat FILE, with such lines. The last third peaks little higher than all before it.
assert_flat() {
	local memory files late_memory late_files
	read -r memory files late_memory late_files < <(awk -v lines="$(wc -l <"$1")" '
		{ for (i = 1; i <= 2; i++) { at = i + 2 * (NR > lines * 2 / 3); if ($i > peak[at]) peak[at] = $i } }
		END { print peak[1], peak[2], peak[3], peak[4] }' "$1")
	tell "$1: $((memory / 1024)) then $((late_memory / 1024)) MiB, $files then $late_files files"
	((late_memory <= memory * 115 / 100 && late_files <= files + 8)) || fail "$(xargs <"$1")"
}

@test "storms, under several profilers at once: memory and open files stay flat" {
	local name end
	local -A profilers
	start_storms
	start_recording -p "$STORMS" -o record.data
	profilers[record]=$PID
	start_recording -p "$STORMS" -o waits.data --off-cpu
	profilers[waits]=$PID
	start "$BPFPROF" top --stdio -e cpu-clock -p "$STORMS" >top.text 2>top.stderr
	profilers[top]=$PID
	for ((end = SECONDS + $(share 50); SECONDS < end; )); do
		sleep 0.5
		for name in "${!profilers[@]}"; do
			usage_of "${profilers[$name]}" >>"$name"
		done
	done
	end_storms
	for name in "${!profilers[@]}"; do
		finish "${profilers[$name]}"
	done
	assert_sound record.data
	assert_json '.ledger.lost.no_room == 0'
	assert_sound waits.data
	assert_said check_sum top.text
	for name in "${!profilers[@]}"; do
		assert_flat "$name"
	done
}

@test "the highest rate" {
	local rate
	rate=$(<$MAX_RATE)
	start_storms
	bpfprof record -e cpu-clock -p "$STORMS" -F max --duration "$(share 4)" -o max.data 2>stderr
	end_storms
	assert_sound max.data
	tell "the kernel's limit was $rate Hz, and is $(<$MAX_RATE) Hz"
}

@test "the smallest buffers: what finds no room is counted" {
	programs deep
	start_storms
	start nice ./deep 1000 $((SOAK_SECONDS * 1000)) maze
	"$CRAMPED" record -e cpu-clock -p "$STORMS,$PID" -F 5000 --table-memory 1 \
		--duration "$(share 12)" -o cramped.data 2>stderr
	end_storms
	assert_sound cramped.data
	assert_json '.ledger | .lost.no_room > 0 or .complete_stacks < .recorded'
}

@test "stopped and continued" {
	local end stops=0
	start_storms
	start_recording -p "$STORMS" -F 5000 --interval 0.1 -o stopped.data
	RANDOM=1
	for ((end = SECONDS + $(share 12); SECONDS < end; stops++)); do
		kill -STOP "$PROFILER"
		pause_up_to 2000
		kill -CONT "$PROFILER"
		pause_up_to 500
	done
	end_storms
	finish "$PROFILER"
	assert_sound stopped.data
	tell "$stops stops"
}

@test "however it dies, its drains read, and nothing stays in the kernel" {
	local end deaths=0 signals=(KILL TERM SEGV ABRT HUP)
	local modes=('-F 999' --off-cpu '-e sched:sched_process_fork,sched:sched_process_exit' --stats)
	ulimit -c 0
	start_storms
	RANDOM=2
	for ((end = SECONDS + $(share 15); SECONDS < end; deaths++)); do
		rm -f killed.data
		# shellcheck disable=SC2086 # Several words.
		start_recording -p "$STORMS" --interval 0.02 -o killed.data ${modes[deaths % 4]}
		pause_up_to 400
		kernel_objects "$PROFILER" >held
		kill "-${signals[deaths % 5]}" "$PROFILER"
		eventually has_exited "$PROFILER" 2>/dev/null
		assert_said '^link' held
		eventually have_left_kernel held
		cat held >>all
		[[ ! -e killed.data ]] || analyse killed.data 2>warnings
		[[ ! -e killed.data ]] || refute_said 'chunks are missing' warnings
	done
	end_storms
	tell "$deaths deaths, $(wc -l <all) programs, maps and links"
}

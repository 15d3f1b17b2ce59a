# The browser on a million samples, and `top` on a busy machine.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

# What is typed, and what it is called. Each starts from what the one before has left.
browser_keys=(
	j 'down a line'
	$'\eOF' 'the last line'
	$'\eOH' 'the first line'
	+ 'unfold the hottest row'
	+ 'fold it'
	m 'the menu'
	q 'close it'
	a 'annotate'
	q 'back'
	$'/room_01\n' 'search'
	$'/\n' 'end the search'
	d 'zoom to a binary'
	d 'and out'
	t 'zoom to a thread'
	F 'relative shares'
	t 'and out'
	k 'zoom to the kernel'
	k 'and out'
	$'L1\n' 'a limit'
	$'L\n' 'none'
	H 'hierarchy'
	H 'flat'
	E 'unfold all'
	C 'fold all'
	'<' 'callers'
	q 'back'
	'>' 'callees'
	q 'back'
	g 'the flame graph'
	j 'move in it'
	q 'back'
	c 'children'
	c 'no children'
	$'ssym\n' 'other sort keys'
)

# usage: top_cpu_time COMMAND...: its CPU seconds in a minute on a terminal.
top_cpu_time() {
	"$BUILD/bench/typist" 'no such text' -- /usr/bin/time -o "$work/time" -f '%U + %S' \
		timeout --foreground -s INT 60 "$@" >/dev/null || true
	calc "$(tail -n 1 "$work/time")"
}

bench_browser() {
	local file keys=() ours=() theirs=() round i first last name
	file=$(million_samples)
	for ((i = 0; i < ${#browser_keys[@]}; i += 2)); do
		keys+=("${browser_keys[i]}")
	done
	for ((round = 0; round < ROUNDS; round++)); do
		ours+=("$("$BUILD/bench/typist" Overhead -- "$BUILD/bpfprof" report -i "$file")")
		theirs+=("$("$BUILD/bench/typist" Overhead -- perf report --no-children -i "$file")")
	done
	heading 'The browser, on a million samples' 'perf report --no-children'
	compare 'the first screen' "$(calc "$(median "${ours[@]}") / 1000")" \
		"$(calc "$(median "${theirs[@]}") / 1000")" s 0.1

	"$BUILD/bench/typist" Overhead "${keys[@]}" -- "$BUILD/bpfprof" report -i "$file" >"$work/keys"
	printf '\n| Key | Answered (target: 50 ms) | Finished |\n|---|---|---|\n'
	i=1
	while read -r first last; do
		printf '| %s | %s ms | %s ms |\n' "${browser_keys[i]}" "$first" "$last"
		i=$((i + 2))
	done < <(tail -n +2 "$work/keys")

	heading 'CPU time of top in a minute, at 999 Hz' 'perf top -g'
	for name in ${WORKLOADS:-python3 sqlite3 g++}; do
		start_on_every_cpu bench/workload.sh "$name" 130
		compare "$name" "$(top_cpu_time "$BUILD/bpfprof" top -F 999)" \
			"$(top_cpu_time perf top -g -F 999)" s 0.5
		stop_all
	done
}

# The browser on a million samples, on a terminal. A key is answered when the first byte comes back;
# longer work goes on behind a progress line.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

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

# usage: run_first_screen FILE SHARE. The typist waits for the hottest row's share, as perf has it.
run_first_screen() {
	metered "$BUILD/bench/typist" "$2" -- "$tool" report --no-children -i "$1"
	note first_screen s "$(<"$lap/$side.out") / 1000"
}

run_keys() {
	local keys=() i answered finished
	for ((i = 0; i < ${#browser_keys[@]}; i += 2)); do
		keys+=("${browser_keys[i]}")
	done
	metered "$BUILD/bench/typist" Overhead "${keys[@]}" -- "$bpfprof" report -i "$1"
	for ((i = 1; i < ${#browser_keys[@]}; i += 2)); do
		read -r answered finished
		echo "$answered $finished ${browser_keys[i]}"
	done < <(tail -n +2 "$lap/$side.out") >"$lap/keys"
	note answered s "$(sort -g "$lap/keys" | awk 'END { print $1 / 1000 }')"
}

bench_browser() {
	local file=$INPUTS/wide.perf.data share slowest
	need wide.perf.data
	share=$(perf report -i "$file" --stdio --no-children -g none 2>/dev/null |
		awk '/^ +[0-9]/ && !n++ { print $1 }')
	race 'ours perf' run_first_screen "$file" "$share"
	answer="both show ${share:?}"
	row 'First screen of wide' ours.first_screen 'perf report' perf.first_screen 0.1

	race ours run_keys "$file"
	slowest=$(sort -gk 2 "$lap/keys" | tail -n 1 | cut -d ' ' -f 2- | sed 's/ / ms: /')
	near 'keys, typed and answered' $((${#browser_keys[@]} / 2)) "$(grep -c '^[0-9]' "$lap/keys")" 0
	limit_row "The slowest answer to a key in wide (the slowest to finish, in $slowest)" \
		ours.answered 0.05
}

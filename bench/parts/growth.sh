# bpfprof beside itself, with ten times as much of one thing. Live, the time is the CPU time of the
# recorder and of a report with chains, and the memory is the higher of their peaks. Each row checks
# that the report has about ten times as many of that thing.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# usage: run_grown THING SORT_KEYS RECORD_OPTIONS MAZE_ARGUMENTS SMALL
# In the options and arguments, N stands for SMALL or ten times that, and 1/N for its inverse.
run_grown() {
	local size=$5 options load cpu memory recording recorder_memory
	[[ $side == small ]] || size=$(calc "$size * 10")
	read -ra options <<<"${3//1\/N/$(calc "1 / $size")}"
	read -ra load <<<"${4//N/$size}"
	load=("$maze" "${load[@]}")
	recorded "$bpfprof" record -e cpu-clock --stats -o "$work/data" "${options[@]//N/$size}" --
	recording=$cpu recorder_memory=$(stated_memory)
	note recorder_memory MB "$recorder_memory"
	metered "$bpfprof" report -i "$work/data" --stdio -n -g graph -s "$2" --time-quantum 1ms
	note time s "$recording + $cpu"
	note memory MB "$memory > $recorder_memory ? $memory : $recorder_memory"
	note count '' "$(if [[ $2 == symbol ]]; then "count_$1"; else count_rows; fi)"
}

count_samples() { ledger "$work/data" .recorded; }
count_stacks() { folded_text "$work/data" | grep -cE '(;room_[0-7]+){22} '; }
# The others are sorted by what is counted. Sorted by time, a drain is a row.
count_rows() { report_rows "$side" | wc -l; }

expect_tenfold() {
	local small large
	small=$(median small.count) large=$(median large.count)
	expect "$large and $small $1" "$large > 7 * $small && $large < 13 * $small"
}

# usage: growth_rows, as run_grown
growth_rows() {
	ROUNDS=$(((ROUNDS + 1) / 2)) race 'large small' run_grown "$@"
	expect_tenfold "$1"
	row "Ten times the $1, record and report" large.time ourselves small.time 12
	row "Ten times the $1, memory" large.memory ourselves small.memory 12
}

run_grown_file() {
	local -A profiles=([small]=tenth [large]=wide)
	run_report "${profiles[$side]}" "$@"
	note count '' "$(sed -nE 's/^# Samples: ([0-9]+) .*/\1/p' "$lap/$side.out")"
}

file_growth_rows() {
	race 'large small' run_grown_file "$@"
	expect_tenfold samples
	row "Ten times the samples and stacks, report $*" large.wall ourselves small.wall 12
	row "Ten times the samples and stacks, report $*, memory" large.memory ourselves small.memory 12
}

bench_growth() {
	local seconds
	need {wide,tenth}.perf.data
	file_growth_rows -g graph
	file_growth_rows --children -g graph

	seconds=$(scaled 3)
	growth_rows samples symbol '-F N' "-p 100 $seconds" 2500
	growth_rows stacks symbol '-F 25000' "-p N $seconds" "$(scaled 2000)"
	growth_rows threads pid '-F 9999' "-t N $seconds" "$(scaled 1000)"
	growth_rows processes process '-F 9999' "-c N $seconds" "$(scaled 500)"
	growth_rows drains time '-F 9999 --interval 1/N' "-p 1 $seconds" 5

	race 'large small' run_grown samples symbol '--interval 0.1' '-p 100 N' "$(scaled 1.2)"
	expect_tenfold samples
	row 'The same stacks for ten times as long, memory of record' large.recorder_memory ourselves \
		small.recorder_memory 1
}

# The CPU time of top on a terminal for 14 s at 999 Hz, start-up included, with the program on every CPU.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

run_top() {
	local options=(-e cpu-clock -F 999)
	[[ $side == ours ]] || options+=(-g)
	metered "$BUILD/bench/typist" "$1" --to-the-end -- "$meter" "$lap/top" \
		timeout --foreground --preserve-status -s INT "$(scaled 14)" "$tool" top "${options[@]}"
	note cpu s "$(cut -d ' ' -f 2 "$lap/top")"
}

# usage: top_row WORKLOAD HOT_NAME. The typist fails unless the screen shows that name.
top_row() {
	start_on_every_cpu bench/workload.sh "$1"
	race 'ours perf' run_top "$2"
	stop_all
	answer="both show $2"
	row "CPU time of top, $1" ours.cpu 'perf top -g' perf.cpu 0.5
}

bench_top() {
	top_row python3 _PyEval_EvalFrame
	top_row g++ cc1plus
}

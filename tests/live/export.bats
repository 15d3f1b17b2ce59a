#!/usr/bin/env bats
# The formats of `export`, and pprof's as the real pprof reads it.

load helpers

pprof() {
	HOME=$PWD go tool pprof "$@"
}

# usage: their_rows FILE [FLAG...]
# Prints NAME VALUE for each function with a cost of its own, sorted.
their_rows() {
	pprof -top -noinlines -nodefraction=0 -nodecount=100000 "${@:2}" "$1" | tee top |
		sed -nE 's/^ *([1-9][0-9]*)(ns)? +[^ ]+% +[^ ]+% +[^ ]+ +[^ ]+% +(.*)/\3 \1/p' | sort
}

# usage: our_rows EVENT samples|period
our_rows() {
	jq -r ".events[$1].entries | group_by(.keys.symbol)[] |
		\"\(.[0].keys.symbol) \(map(.$2) | add)\"" report.json | sort
}

@test "pprof has our totals and rows, for every event" {
	programs shares
	record -e cpu-clock,page-faults -- ./shares 200
	report --sort symbol
	bpfprof export -o out.pb.gz
	diff <(our_rows 0 period) <(their_rows out.pb.gz -unit=ns)
	assert_said "of $(json .period)ns total" top
	assert_said '^File: shares$' top
	assert_said '^Duration: ' top
	diff <(our_rows 0 samples) <(their_rows out.pb.gz -sample_index=samples)
	diff <(our_rows 1 period) <(their_rows out.pb.gz -sample_index=page-faults)
	diff <(our_rows 1 samples) <(their_rows out.pb.gz -sample_index=page-faults_samples)

	bpfprof export -o out.pb.gz --event page-faults
	diff <(our_rows 1 period) <(their_rows out.pb.gz)
	report --sort symbol --through left
	bpfprof export --format pprof --through left >part
	diff <(our_rows 0 period) <(their_rows part -unit=ns)
}

@test "pprof gets build ids, lines, inlined frames and labels" {
	compile inlined inlined.c -g -O2 -Wl,--build-id=0xfeedf00d
	record -- ./inlined
	report --sort pid
	bpfprof export -o out.pb.gz
	bpfprof export -o outer.pb.gz --no-inline
	rm inlined

	pprof -raw out.pb.gz >raw
	assert_said '^samples/count cpu-clock/nanoseconds\[dflt\]$' raw
	assert_said '/inlined feedf00d \[FN\]\[FL\]\[LN\]\[IN\]$' raw
	assert_said ' host .*/inlined\.c:18 ' raw
	assert_said 'thread:\[inlined\]' raw
	assert_said "tid:\[$(json '.entries[0].keys.pid | split(":")[0] | tonumber')\]" raw
	pprof -traces out.pb.gz | tr -s ' \n' ' ' >traces
	assert_said 'innermost \(inline\) between \(inline\) host calling \(inline\) main ' traces
	pprof -traces outer.pb.gz | tr -s ' \n' ' ' >traces
	assert_said ' host main ' traces
	refute_said innermost traces
}

@test "pprof leaves names as they are, and reads a profile of nothing" {
	printf '%s\n' 'app;main;std::map<int, int>::at(int const&) 3' $'app;bad\xff 2' >in.folded
	bpfprof export -i in.folded -o out.pprof
	[[ $(their_rows out.pprof) == $'bad\\xff 2\nstd::map<int, int>::at(int const&) 3' ]]
	bpfprof export -i in.folded -o out.pprof --comms nobody
	pprof -raw out.pprof >raw
	assert_said '^samples/count' raw
}

@test "the name of the output gives the format, unless --format does" {
	echo 'app;main 1' >in
	bpfprof export -i in -o a.folded
	cmp in a.folded
	bpfprof export -i in -o a.HTML
	assert_said '^<!doctype html>' a.HTML
	bpfprof export -i in -o a.svg
	assert_said '<title>main \(1 sample, 100.00%\)' a.svg
	bpfprof export -i in -o a.pb.gz
	gzip -t a.pb.gz
	bpfprof export -i in -o b.svg --format folded
	cmp in b.svg
	assert_status 2 bpfprof export -i in -o a.png
	assert_said 'add --format folded, html, svg or pprof'
	for format in folded html svg pprof; do
		assert_status 1 bpfprof export -i in --format $format -o /dev/full
		bpfprof export -i in --format $format --comms nobody >empty
	done
}

@test "diff writes a page or its table to a file, and still gates" {
	echo 'app;main 1000' >old
	echo 'app;main 2000' >new
	assert_status 3 bpfprof diff old new --format html --output page --fail-above 5
	assert_said '^<!doctype html>' page
	bpfprof diff old new --output table
	bpfprof diff old new | cmp - table
	assert_status 2 bpfprof diff old new --output a.svg
	assert_status 2 bpfprof diff old new --output a.html --json
	assert_status 2 bpfprof diff old new --format html --output new
	assert_status 2 bpfprof diff old new -o a.html
	assert_said 'with --output'
}

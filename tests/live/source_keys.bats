#!/usr/bin/env bats
# The keys srcline, srcfile, inlined and time, on what bpfprof samples itself.
# shellcheck disable=SC2016,SC2034 # The variables are jq's, and the helpers'.

load helpers

@test "lines and inlined functions, live and after the binary is gone" {
	compile inlined inlined.c -O2 -g
	bpfprof -e cpu-clock -o saved --json -s symbol,inlined,srcfile,srcline -- ./inlined >report.json 2>stderr
	assert_json '.entries[0] | (.samples | about(200)) and .keys ==
		{symbol: "host", inlined: "innermost", srcfile: "inlined.c", srcline: "inlined.c:8"}'
	mv report.json live.json
	bpfprof record -e cpu-clock -- ./inlined 2>stderr
	rm inlined
	RECORDING=saved report -s symbol,inlined,srcfile,srcline
	cmp live.json report.json

	# With children, each call counts on its own line.
	RECORDING=bpfprof.data report -s srcline --children
	assert_json '[.entries[] | select(.children_samples > 100).keys.srcline | select(test("^inlined"))] |
		sort == ["inlined.c:13", "inlined.c:18", "inlined.c:23", "inlined.c:29", "inlined.c:8"]'
}

@test "without debug information, a line is a place in its function" {
	programs shares
	bpfprof -e cpu-clock --json -s srcline -- ./shares 100 >report.json 2>stderr
	assert_json 'samples(.srcline | test("^(heavy|light)\\+[0-9]+$")) | about(100)'
}

@test "time tells a program's phases apart, live and in a recording" {
	programs shares
	bpfprof -e cpu-clock -o saved --json -s time,symbol --time-quantum 50ms -- ./shares 500 \
		>report.json 2>stderr
	times='def times(name): [.entries[].keys | select(.symbol == name).time | tonumber];'
	assert_json "$times"'times("heavy") as $early | times("light") as $late |
		($early | length) >= 3 and ($early | max) <= ($late | min)'
	turn=$(json "$times"'times("light") | min')

	RECORDING=saved
	report -s symbol --time "0,$turn"
	assert_json 'samples(.symbol == "heavy") > 100 and samples(.symbol == "light") == 0'
	before=$(json .samples)
	report -s symbol --time "$turn,"
	assert_json '(samples(.symbol == "light") | about(150)) and .samples + '"$before"' == .ledger.recorded'

	assert_status 0 bpfprof report -i saved --time 0.1,0.101
	assert_said 'too coarse for this view; record with a shorter --interval'
}

# diff through the command line: on folded text, on recordings, and beside perf diff.

load helpers

# usage: compare ARGUMENT...
# Writes the diff to report.json, where the assertions look.
compare() {
	bpfprof diff --json "$@" >report.json 2>stderr
}

# usage: fold FILE PARSE WRITE [LINE...]
fold() {
	printf '%s\n' "app;main;parse $2" "app;main;write_out $3" "${@:4}" >"$1"
}

# usage: perf_record FILE EVENTS ARGUMENT...
perf_record() {
	perf record -q -N --no-bpf-event -o "$1" -e "$2" ./two_costs "${@:3}"
}

marked() {
	json '[.entries[] | select(.significant) | .keys.symbol] | sort | join(" ")'
}

@test "the table has both totals, costs and marks" {
	fold old 600 300 'app;main;gone 100'
	fold new 300 310 'app;main;fresh 5'
	bpfprof diff old new --sort symbol >stdout
	diff -u - stdout <<-'END'
		# Event 'samples', per run
		# Old total: 1000 samples in old
		# New total: 615 samples (-38.5%, significant) in new
		# * marks a change that sampling noise cannot explain
		#
		#      Old       New    Change   Percent        Mark  Symbol
		# ........  ........  ........  ........  ..........  .............
		#
		       600       300      -300    -50.0%           *  [.] parse
		       100         0      -100   -100.0%  vanished *  [.] gone
		       300       310       +10     +3.3%              [.] write_out
		         0         5        +5                   new  [.] fresh
	END
}

@test "--fail-above takes a significant rise of the total or of any row" {
	fold old 1000 1000
	fold row 1400 600
	fold noise 1060 1000
	assert_status 3 bpfprof diff old row --fail-above 19
	assert_said 'regression in row: .*parse grew by 20.0%'
	assert_said parse stdout
	assert_status 0 bpfprof diff old row --fail-above 21%
	assert_status 0 bpfprof diff old row
	assert_status 3 bpfprof diff old row --fail-above 19 --percent-limit 100 --json
	assert_status 0 bpfprof diff old row --fail-above 0 --symbols write_out
	assert_status 0 bpfprof diff old noise --fail-above 0
	assert_status 3 bpfprof diff old noise row --fail-above 0

	seq -f 'app;f%g 20' 100 >old
	seq -f 'app;f%g 25' 100 >new
	assert_status 3 bpfprof diff old new --fail-above 10
	assert_said 'the total grew by 25.0%'
	assert_status 0 bpfprof diff new old --fail-above 0
}

@test "the spread of several runs is noise" {
	fold old.1 4000 4000 && fold old.2 7900 7900 && fold old.3 5000 5000
	fold new.1 7500 7500 && fold new.2 4400 4400 && fold new.3 7000 7000
	assert_status 3 bpfprof diff old.1 new.1 --fail-above 5
	compare --old=old.{1..3} --new=new.{1..3} --fail-above 0
	assert_json '.samples == [11267, 12600] and ([.. | .significant? | select(.)] == [])'

	fold new.1 22500 7500 && fold new.2 13200 4400 && fold new.3 21000 7000
	compare --old=old.{1..3} --new=new.{1..3}
	[[ $(marked) == parse ]]
}

@test "each further file adds to every list" {
	fold a 100 100 && fold b 100 400 && fold c 50 100 'app;main;extra 200'
	compare a b - -c ratio <c
	assert_json '.period == [200, 500, 350]'
	assert_json '.entries[0] | .keys.symbol == "write_out" and .samples == [100, 400, 100]
		and .significant and [.changes[] | .significant, .ratio] == [true, 4, false, 1]'
	assert_json '[.entries[2].changes[].presence] == ["absent", "new"]'
}

@test "wrong calls say what is wrong" {
	fold a 1 1
	while IFS='|' read -r arguments words; do
		# shellcheck disable=SC2086
		assert_status 2 bpfprof diff $arguments
		assert_said "$words"
	done <<-'END'
		--old a|the new side has no run
		a --old a --new a|'a' is on neither side
		- -|standard input
		a a -o 2|give 0 to 1
		a a a --time 0,1:1,2|there are 3 files
		a a -c cycles|wdiff:A,B
		a a -c wdiff:1|wdiff:A,B
		a a -c wdiff:1,x|'x'
		a a --fail-above -1|'-1'
		a a --event cycles|no event 'cycles'
	END
	assert_status 1 bpfprof diff a missing --fail-above 1
	assert_said 'cannot read missing'
	assert_status 1 bpfprof diff
	assert_said 'cannot read bpfprof.data.old'
}

@test "two builds under two names, at two rates" {
	compile before two_costs.c
	compile after two_costs.c -O0
	bpfprof record -q -e cpu-clock -- ./before 400 200
	bpfprof record -q -e cpu-clock -F 2500 -- ./after 100 200 100
	compare
	assert_said 'pairing after with before'
	assert_json '.per_second == false and .unit == "ns"'
	assert_json '.entries[0] | .keys == {dso: "before", symbol: "parse"} and .significant
		and .period[0] > 2 * .period[1] and .period[1] > 0'
	assert_json '.entries[] | select(.keys.symbol == "extra") |
		.significant and .changes[0].presence == "new"'
	assert_json '.entries[] | select(.keys.symbol == "write_out") |
		.period[1] < 1.8 * .period[0] and .samples[1] > .samples[0]'

	compare -C after -d after --sort +comm --children --hierarchy
	assert_json '.entries[] | select(.keys.dso == "before") | .entries[] |
		select(.keys.symbol == "main") | .entries | length == 1 and
		.[0].keys.comm == "before" and all(.[0].children_samples[]; . > 100)'
}

@test "timed runs compare per second" {
	programs two_costs
	start ./two_costs 100000 0
	bpfprof record -q -e cpu-clock -p "$PID" --duration 0.2 -o short
	bpfprof record -q -e cpu-clock -p "$PID" --duration 0.5 -o long
	compare short long
	assert_json '.per_second and ([[.runs[][0] | .period * 1e9 / .duration_ns], .cost] |
		transpose | all(.[0] - .[1] | fabs < 1))'
}

@test "events pair by name, and one that an input lacks is left out" {
	programs two_costs
	perf_record a cpu-clock,page-faults 20 0
	perf_record b page-faults,minor-faults,cpu-clock 20 0
	bpfprof record -q -e minor-faults -o c -- ./two_costs 20 0
	compare a b
	[[ $(jq -c '[.events[] | .name, .unit]' report.json) == '["cpu-clock","ns","page-faults","events"]' ]]
	assert_said "leaving out 'minor-faults' of b"
	compare b a --event page-faults
	assert_json '.name == "page-faults"'
	assert_status 1 bpfprof diff a c
	assert_said 'record both with the same -e'
}

@test "a recording equals its own folded text, with inlined functions or without" {
	compile inlined inlined.c -g -O2
	bpfprof record -q -e cpu-clock -- ./inlined 100
	for inline in --inline --no-inline; do
		bpfprof export --format folded $inline -o folded
		for view in --no-children --children --sort=comm,symbol; do
			compare bpfprof.data folded $view
			assert_json '.unit == "samples" and .samples[0] > 20 and all(.entries[]; .cost[0] == .cost[1])'
		done
	done
	assert_said 'folded is folded text'
	assert_status 2 bpfprof diff folded bpfprof.data --sort dso
	assert_said "has no 'dso'"
}

@test "a binary that gives no names on one side is compared whole" {
	programs two_costs
	perf_record a cpu-clock 50 50
	compile two_costs two_costs.c -O0
	perf_record b cpu-clock 50 50
	PERF_BUILDID_DIR=$PWD/none compare a b --dsos two_costs
	assert_said 'no names for .*two_costs'
	assert_json '[.entries[] | .keys.symbol, .changes[0].presence] == ["two_costs+0x?", "kept"]'
}

@test "--time takes a range for each file, and the key counts from each one's start" {
	programs two_costs
	perf_record a cpu-clock 100 100
	perf_record b cpu-clock 100 100
	compare a b --sort time --time-quantum 100s
	assert_json '[.entries[] | .keys.time, .changes[0].presence] == ["0.000000", "kept"]'
	compare a a --time 0%-50%:50%-100%
	assert_json '.samples[0] + .samples[1] == '"$(bpfprof report -i a --json | jq '.events[0].samples')"
	assert_json 'INDEX(.entries[]; .keys.symbol) | .parse.samples[1] == 0 or .write_out.samples[0] == 0'
}

# bats test_tags=slow
@test "a perf.data file from elsewhere equals itself by every key" {
	local file key corpus=$TESTS/../../shared/corpus
	[[ -d $corpus ]] || skip 'no corpus'
	for key in $(bpfprof diff --help | sed '1,/^Sort keys:/d'); do
		file=$corpus/perf.data.raw_callgraph_branch-3.4
		[[ $key != *weight ]] || file=$corpus/perf.data.weight_struct
		compare "$file" "$file" --sort "$key,symbol" --hierarchy --children --fail-above 0
		assert_json '.entries != [] and all(.. | .cost? | arrays; .[0] == .[1] and .[0] > 0)'
	done
}

# usage: cells COMMAND...
# The numbers and names of the rows of two_costs, in order.
cells() {
	"$@" -t '|' -S parse,write_out,extra -s symbol a.perf b.perf c.perf 2>/dev/null | grep -F '[.]' |
		sed -E 's/\|(new|vanished)? ?\*?\|/|/g' | tr -s '|% ' ' ' | sed -E 's/^ | $//g'
}

@test "perf's columns are those of perf diff" {
	programs two_costs
	perf_record a.perf cpu-clock 200 50
	perf_record b.perf cpu-clock 20 100 50
	perf_record c.perf cpu-clock 200 20 100
	for options in '-c delta' '-c delta-abs' '-c delta -o 2' '-c delta -o 0' '-c ratio' \
		'-c ratio -o 2' '-c wdiff:2,3' '-c ratio -p'; do
		# shellcheck disable=SC2086
		diff -u <(cells perf diff $options) <(cells bpfprof diff $options | tee ours)
		(($(wc -l <ours) == 3))
	done
}

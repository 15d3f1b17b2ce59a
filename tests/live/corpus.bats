#!/usr/bin/env bats
# Other people's perf.data files, which are in a folder beside the repository or in $CORPUS.

load helpers
load perf

CORPUS=${CORPUS:-$TESTS/../../shared/corpus}

# usage: for_each_file FUNCTION, which is given the path, the counts, and whether perf 6.1 reads it.
for_each_file() {
	[[ -f $CORPUS/manifest.tsv ]] || skip "there is no corpus"
	local file counts readable files=0
	while IFS=$'\t' read -r -u 5 file _ _ _ _ _ counts readable _; do
		echo "$file"
		"$1" "$CORPUS/$file" "$counts" "$readable"
		((++files))
	done 5< <(tail -n +2 "$CORPUS/manifest.tsv")
	((files > 0))
}

has_its_counts() {
	bpfprof report -i "$1" --json --no-branch-stack >report.json 2>stderr
	refute_said 'cut short|damaged'
	diff <(echo "$2") <(jq -r '[.events[] | "\(.name)=\(.samples)"] | join("; ")' report.json)
	jq -e 'all(.events[]; .samples == ([.entries[].samples] | add))' report.json
}

@test "every file has the samples of its manifest" {
	for_each_file has_its_counts
}

has_no_names() {
	bpfprof report -i "$1" -q --children --no-branch-stack -s symbol >table 2>stderr
	[[ -s table ]]
	grep -vE '\+0x[0-9a-f]+$|\[unknown\]$' table >named || true
	refute_said . named
}

@test "no file gets a name from this machine's binaries" {
	for_each_file has_no_names
}

has_perfs_tables() {
	[[ $3 == yes ]] || return 0
	local keys=pid,comm,dso
	# perf overlooks the kernel's mapping in this one.
	[[ $1 != *display_bitmaps* ]] || keys=pid,comm
	assert_as_perf "$1" --no-branch-stack --no-itrace -s $keys
}

# bats test_tags=slow
@test "threads and binaries are as perf has them" {
	for_each_file has_perfs_tables
}

@test "branches and weights are as perf has them" {
	[[ -f $CORPUS/manifest.tsv ]] || skip "there is no corpus"
	# Some of its records are empty, and perf takes address zero for the kernel's.
	ROWS='\.so|chrome$' assert_as_perf "$CORPUS/perf.data.raw_callgraph_branch-3.4" -s comm,dso_from,dso_to
	for file in branch_stack_hw_index branch_stack_spec; do
		assert_as_perf "$CORPUS/perf.data.$file" -s comm,dso_from,dso_to
	done
	assert_as_perf "$CORPUS/perf.data.weight_struct" -s local_weight,weight
}

@test "lost samples, and a trace that is left out, are told of" {
	[[ -f $CORPUS/manifest.tsv ]] || skip "there is no corpus"
	assert_status 0 bpfprof report -i "$CORPUS/perf.data.lost_samples-4.4"
	assert_said 'samples were lost'
	assert_status 0 bpfprof report -i "$CORPUS/perf.data.intel_pt-4.14"
	assert_said 'holds a processor trace'
}

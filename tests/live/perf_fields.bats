#!/usr/bin/env bats
# What only some hardware records, in files that tests/programs/perf_file.h makes up.

load helpers
load perf

# usage: generate KIND [little|big] [file|pipe]
generate() {
	[[ -x perf_file ]] || programs perf_file
	./perf_file "$1" "${2:-little}" "${3:-file}" >perf.data
	printf 'ffffffff8100%s\n' '0000 T _text' '1000 T enter' '2000 t leave' '3000 T _etext' >kallsyms
}

same() {
	assert_as_perf perf.data --kallsyms kallsyms "$@"
}

# perf repeats the rows that differ in a branch's flags, so add those up. Shares would be rounded twice.
same_sums() {
	# shellcheck disable=SC2016 # For awk.
	local sum='{ n = $2; $1 = $2 = ""; sum[$0] += n } END { for (row in sum) print sum[row], row }'
	perf_rows perf.data "$@" | awk "$sum" | sort >theirs
	[[ -s theirs ]]
	our_rows perf.data "$@" | awk "$sum" | sort | diff theirs -
}

@test "every transaction flag, with and without an abort code" {
	for order in little big; do
		generate transaction $order
		same -s transaction
		(($(wc -l <theirs) == 600))
		same -s transaction,symbol
	done
	assert_said $'\tTX SYNC RETRY :7f\t' theirs
}

@test "weights, plain and in a struct" {
	for kind in transaction weight-struct; do
		generate $kind
		same -s local_weight
		(($(wc -l <theirs) == 9))
		same -s weight
		same -s dso,local_weight --hierarchy
		same -s symbol,local_weight,weight
		mv theirs little
		generate $kind big
		our_rows perf.data --kallsyms kallsyms -s symbol,local_weight,weight | diff little -
	done
}

@test "branches and their flags" {
	for kind in 'branches little' 'indexed-branches little' 'branches big'; do
		# shellcheck disable=SC2086 # Two words.
		generate $kind
		same -b -s comm,dso_from,dso_to,symbol_from,symbol_to
		same -s symbol --no-branch-stack
		# perf also merges a few that differ in this one.
		our_rows perf.data -s mispredict | cut -f2,3 | diff - <(printf '388\tY\n408\tN/A\n704\tN\n')
		same_sums -b -s symbol_to,abort,in_tx
	done
	bpfprof report -i perf.data >text
	assert_said '^# Branches: 1500 ' text
	assert_said 'Command +Source Shared Object +Source Symbol +Target Symbol' text
}

@test "branch records that are a call stack are chains, and not branches" {
	generate call-stack
	# perf also has each kernel address a second time, as the user's.
	ROWS='\] [a-z]+$' same -s symbol --children --no-branch-stack
	bpfprof export -i perf.data --kallsyms kallsyms --format folded -o folded
	assert_stacks '^worker;third;second;first;third;second$' 40 40
	assert_stacks '^worker;second;first;enter_\[k\]$' 10 10
}

@test "guests have columns of their own" {
	generate guests
	RECORDING=perf.data report -s comm --show-cpu-utilization
	assert_json '.entries[0] | [.sys, .usr, .guest_sys, .guest_usr] == [68337, 275370, 86428, 172850]'
	bpfprof report -i perf.data -s dso --show-cpu-utilization >text
	assert_said 'sys +usr +guest sys +guest usr' text
	assert_said '^ +14.33% +0.00% +0.00% +14.33% +0.00% +\[guest.kernel.kallsyms\]$' text
	# An address in a guest is none of the host's.
	assert_said '^ +28.67% +0.00% +0.00% +0.00% +28.67% +\[unknown\]$' text
}

@test "either byte order, in a file or a pipe" {
	generate chains
	same -s comm,dso,symbol --children
	for form in 'little pipe' 'big file' 'big pipe'; do
		# shellcheck disable=SC2086 # Two words.
		generate chains $form
		our_rows perf.data --kallsyms kallsyms -s comm,dso,symbol --children | diff theirs -
	done
}

@test "--kallsyms follows a kernel that has moved since" {
	generate chains
	our_rows perf.data --kallsyms kallsyms -s symbol >before
	assert_said '\[k\] leave$' before
	sed 's/^ffffffff81/ffffffff9a/; s/$/\r/' kallsyms >moved
	our_rows perf.data --kallsyms moved -s symbol | diff before -
	assert_status 1 bpfprof report -i perf.data --kallsyms absent
	assert_said 'absent: No such file'
}

@test "keys of what the samples lack" {
	generate chains
	assert_status 1 bpfprof report -i perf.data -s symbol_from
	assert_said 'no branch records; record with -b'
	assert_status 0 bpfprof report -i perf.data -s transaction,weight
	assert_said 'no transaction; record with --transaction'
	assert_said 'no weight; record with -W'
}

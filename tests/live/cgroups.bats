#!/usr/bin/env bats
# Cgroups as targets and as keys, in whichever versions the machine has mounted.

load helpers

ID=$(printf '0123456789abcdef%.0s' 1 2 3 4)

# usage: make_cgroups TYPE[,OPTION] PATH...
# Under a new cgroup, whose path is $TOP and whose folder is $FOLDER.
make_cgroups() {
	local mount path
	mount=$(findmnt -fno TARGET -t "${1%,*}" -O "rw${1#"${1%,*}"}") || skip "no $1 is mounted"
	FOLDER=$(mktemp -d "$mount/bpfprof-test.XXXXXX")
	TOP=/${FOLDER##*/}
	at_teardown "eventually find '$FOLDER' -depth -type d -delete"
	for path in "${@:2}"; do
		mkdir -p "$FOLDER/$path"
	done
}

# usage: in_cgroup PATH STEP...
# Prints a command that takes the steps there.
in_cgroup() {
	echo "(echo 0 >'$FOLDER/$1/cgroup.procs'; exec ./steps ${*:2})"
}

picks_a_cgroup_and_its_descendants() {
	make_cgroups "$1" wanted/below other
	programs steps
	for name in "$TOP/wanted" "${TOP#/}/wanted" "$FOLDER/wanted"; do
		record -G "$name" -- sh -c "$(in_cgroup wanted alpha=60)
			$(in_cgroup wanted/below beta=60); $(in_cgroup other gamma=60)"
		report -s cgroup,symbol
		assert_json "samples(. == {cgroup: \"$TOP/wanted\", symbol: \"spin_alpha\"}) | about(60)"
		assert_json "samples(. == {cgroup: \"$TOP/wanted/below\", symbol: \"spin_beta\"}) | about(60)"
		assert_json "samples(.cgroup | startswith(\"$TOP/wanted\") | not) == 0"
		assert_stacks '^steps;_start;.*;spin_beta$' 40
	done
}

@test "-G with version 2" {
	picks_a_cgroup_and_its_descendants cgroup2
}

@test "-G with version 1" {
	picks_a_cgroup_and_its_descendants cgroup,cpu
}

@test "a process that moves is in each cgroup in its turn, though they are gone by the drain" {
	make_cgroups cgroup2 first second
	programs steps
	record --interval 60 -- sh -c "$(in_cgroup first tell=pid alpha=60 tell=moving await=moved beta=60) &
		./steps await=moving; cat pid >'$FOLDER/second/cgroup.procs'; touch moved; wait
		rmdir '$FOLDER/first' '$FOLDER/second'"
	report -s cgroup,symbol
	assert_json "samples(. == {cgroup: \"$TOP/first\", symbol: \"spin_alpha\"}) | about(60)"
	assert_json "samples(. == {cgroup: \"$TOP/second\", symbol: \"spin_beta\"}) | about(60)"
	assert_json 'samples(.cgroup == "[unknown]") == 0'
}

@test "a container goes by its id" {
	make_cgroups cgroup2 "docker-$ID.scope/inner" plain
	programs steps
	script="$(in_cgroup "docker-$ID.scope/inner" alpha=60); $(in_cgroup plain beta=60)"
	record -- sh -c "$script"
	report -s container,symbol
	assert_json "samples(. == {container: \"$ID\", symbol: \"spin_alpha\"}) | about(60)"
	assert_json 'samples(. == {container: "[none]", symbol: "spin_beta"}) | about(60)'
	record -G "${ID:0:12}" -- sh -c "$script"
	assert_due ';spin_alpha$' 60
	refute_stacks spin_beta
}

@test "without BPF too" {
	make_cgroups cgroup2 wanted
	programs steps
	start sh -c "$(in_cgroup wanted tell=begun await=go fork alpha=100 end wait tell=over await=never)"
	eventually test -s begun
	bpfprof --no-bpf -e cpu-clock -G "$TOP" -s cgroup,symbol --json -- ./steps tell=go beta=50 await=over >report.json
	assert_json "samples(. == {cgroup: \"$TOP/wanted\", symbol: \"spin_alpha\"}) | about(100)"
	assert_json 'samples(.symbol == "spin_beta") == 0'
}

@test "from perf.data" {
	make_cgroups cgroup2 wanted
	! grep -q perf_event /proc/self/cgroup || skip "perf's controller is of version 1"
	programs steps
	perf record -q -N --no-bpf-event -e cpu-clock -F 999 --all-cgroups -- sh -c "$(in_cgroup wanted alpha=100)"
	analyse perf.data
	report -s cgroup,symbol
	assert_json "samples(. == {cgroup: \"$TOP/wanted\", symbol: \"spin_alpha\"}) | about(100)"
}

@test "a cgroup that is not there" {
	make_cgroups cgroup2
	assert_status 1 bpfprof record -G "$TOP/missing" -- touch ran
	assert_said "no cgroup or container $TOP/missing"
	assert_status 1 bpfprof record -G "$PWD" -- touch ran
	[[ ! -e ran ]]
}

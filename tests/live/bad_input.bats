#!/usr/bin/env bats
# Each mistake gets one line with its remedy, the documented status, and costs no recording.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh and jq.

load helpers

EARLIER=$BATS_TEST_DIRNAME/../data/version-1.data

# usage: refused STATUS REGEX COMMAND...
refused() {
	cp "$EARLIER" bpfprof.data
	assert_status "$1" "${@:3}"
	[[ $(wc -l <stderr) == 1 && ! -s stdout ]] || fail "not one line, and nothing else: ${*:3}"
	assert_said "^bpfprof: .*$2"
	assert_said '; [a-z]'
	cmp "$EARLIER" bpfprof.data
	[[ $(echo bpfprof.data*) == bpfprof.data && ! -e ran ]]
}

@test "an unknown option" {
	refused 2 "'--frobnicate'.*--help" bpfprof record --frobnicate -- touch ran
	refused 2 "'-Y'" bpfprof -Y
	refused 2 "'-F' needs a value" bpfprof record -F
	refused 2 "'extra'" bpfprof doctor extra
}

@test "perf's commands are not taken for programs" {
	refused 2 "no command 'stat'" bpfprof stat -- touch ran
	[[ $(bpfprof help record) == "$(bpfprof record --help)" ]]
	[[ $(bpfprof help touch ran) == "$(bpfprof --help)" && ! -e ran ]]
	[[ $(bpfprof version) == "$(bpfprof --version)" ]]
}

@test "a pattern that would take all memory" {
	refused 2 'over 65,536' bpfprof report --through 'a++++++++++++++++++++++++++++'
	refused 2 'over 65,536' bpfprof report --parent '((a{1,200}){200}){200}'
	bpfprof report --stdio --through '^(pa.*)+$|(a)+|(b{2,9})+|\+\+\+' | grep -q parse
}

@test "an unknown sort key" {
	refused 2 "'colour'.*comm.*symbol" bpfprof -o bpfprof.data --sort comm,colour -- touch ran
	refused 2 "'colour'" bpfprof report --sort colour
}

@test "an unknown event" {
	refused 2 "'bananas'.*cpu-clock" bpfprof record -e bananas -- touch ran
	refused 2 "':z'" bpfprof record -e cpu-clock:z -- touch ran
	refused 2 "'sched:bananas'.*bpfprof list" bpfprof record -e cs,sched:bananas -- touch ran
	refused 2 'sched:sched_switch:u would have no samples' bpfprof record -e sched:sched_switch:u
	refused 2 'no frequency' bpfprof record -e sched:sched_switch/freq=9/ -- touch ran
	refused 2 'too many; name at most 1024' bpfprof record -e '*:*' -- touch ran
	refused 2 "-j: .*'twig'" bpfprof record -j twig -- touch ran
	refused 2 "'cycles'.*cpu-clock" bpfprof report --event cycles
}

@test "a value that makes no sense" {
	refused 2 "-F: '0'" bpfprof record -F 0 -- touch ran
	refused 2 "--duration: 'soon'" bpfprof record --duration soon
	refused 2 "-p: 'me'" bpfprof record -p me
	refused 2 "'\(' is not a regular expression" bpfprof report --parent '('
	refused 2 "'sideways'" bpfprof report -g graph,sideways
	refused 2 "'gif'" bpfprof export --format gif
}

@test "a target that does not exist" {
	# Pids stay below this number.
	refused 1 'no running process 4194304' bpfprof record -p 4194304 -- touch ran
	refused 1 'no running thread 4194304' bpfprof record -t 4194304
	refused 1 "no user 'no such user'" bpfprof record -u 'no such user'
	refused 1 'CPU 65535' bpfprof record -C 65535
}

@test "a command that does not start" {
	touch plain
	refused 1 'cannot run ./missing: No such file' bpfprof record -- ./missing
	refused 1 'cannot run ./plain: Permission denied' bpfprof record -- ./plain
}

@test "a missing privilege" {
	cp "$BPFPROF" profiler
	chmod 777 . profiler
	refused 1 'sudo' setpriv --reuid 65534 --regid 65534 --clear-groups \
		./profiler record -e sched:sched_switch -- touch ran
}

@test "a place that cannot be written" {
	mkdir folder
	refused 1 'cannot write missing/out.*-o' bpfprof record -o missing/out -- touch ran
	refused 1 'cannot write folder.*-o' bpfprof record -o folder -- touch ran
	refused 1 'Read-only.*-o' unshare --mount sh -ec 'mount -t tmpfs -o ro none folder
		"$BPFPROF" record -o folder/out -- touch ran'
	refused 2 'the recording itself' bpfprof export --format folded -o bpfprof.data
	refused 2 'the recording itself' bpfprof export --format folded -i '*.data' -o bpfprof.data
	refused 2 'the recording itself' bpfprof diff "$EARLIER" '*.data' --output bpfprof.data
	refused 2 'the recording itself' \
		sh -c '"$BPFPROF" export --format folded -i - -o bpfprof.data <bpfprof.data'
}

# usage: on_small_disk SCRIPT
# `disk` is 64 KiB, with an earlier recording. What is left on it is copied to `left`.
on_small_disk() {
	mkdir disk
	unshare --mount sh -c "mount -t tmpfs -o size=64k none disk && cp bpfprof.data disk/out &&
		{ $1; }; status=\$?; cp -r disk left; exit \$status"
}

@test "a disk that is full" {
	refused 1 'No space left.*make room' on_small_disk 'cat /dev/zero >disk/filler 2>/dev/null
		"$BPFPROF" record -o disk/out -- touch ran'
	cmp "$EARLIER" left/out
	[[ $(echo left/*) == 'left/filler left/out' ]]
}

@test "a disk that fills during the run keeps the earlier recording and the earlier drains" {
	programs deep
	refused 1 'No space left.*make room' on_small_disk \
		'"$BPFPROF" record -q --interval 0.02 -o disk/out -- ./deep 200 20000 maze'
	cmp "$EARLIER" left/out.old
	analyse left/out
	assert_stacks ';bottom$' 10
}

@test "a report that cannot be written" {
	refused 1 'standard output: No space left' sh -c '"$BPFPROF" report --stdio >/dev/full'
	refused 1 'standard output: No space left' sh -c '"$BPFPROF" list sw >/dev/full'
}

@test "a file that is not a recording" {
	touch empty
	head -c 10 "$EARLIER" >stub
	refused 1 'not a bpfprof recording' bpfprof report -i /bin/true
	refused 1 'empty: it is empty' bpfprof report -i empty
	refused 1 'stub: .*header' bpfprof export --format folded -i stub
	refused 1 'missing: No such file' bpfprof report -i missing
	refused 1 'it is a folder' bpfprof report -i .
}

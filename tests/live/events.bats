#!/usr/bin/env bats
# Several events at once, tracepoints, and the list of them.

load helpers
load ../hardware/helpers

GETPPID=syscalls:sys_enter_getppid

# usage: assert_hits REGEX HITS
# A kernel that preempts a handler skips other tasks' hits meanwhile, and counts them.
assert_hits() {
	assert_stacks "$1" $(($2 - $(json .ledger.unsampled))) "$2"
}

@test "several events, each with its own rate, table and ledger" {
	programs steps
	record -e 'cpu-clock/period=2000000,name=slow/,{page-faults/period=1/,cpu-clock}:u' \
		-e minor-faults/period=10/ --stats -- ./steps alpha=200 faults=1000 kernel=50
	[[ $(jq -r '[.events[].name] | join(" ")' report.json) == \
		'slow page-faults/period=1/:u cpu-clock:u minor-faults/period=10/' ]]
	[[ $(grep -c '^Ledger of ' stderr) == 4 ]]
	choose slow
	assert_due ';spin_alpha$' 100
	assert_due 'sys_read_\[k\]' 25
	choose cpu-clock:u
	assert_due ';spin_alpha$' 200
	refute_stacks '_\[k\]'
	choose page-faults/period=1/:u
	assert_stacks ';touch_pages$' 1000 1005
	choose minor-faults/period=10/
	assert_due ';touch_pages$' 100
}

@test "an event that is named twice is sampled once" {
	programs steps
	record -e page-faults,page-faults -e page-faults -c 1 -- ./steps faults=1000
	[[ $(jq '.events | length' report.json) == 1 ]]
	assert_stacks ';touch_pages$' 1000 1005
}

@test "a tracepoint counts every hit of the target, with its stack, and mounts nothing" {
	programs calls
	start ./calls naps=1 left=1000000000
	unshare --mount sh -c "umount -qa -t tracefs
		'$BPFPROF' record -e $GETPPID -F 99 -- sh -c './calls left=700 right=300; cat /proc/mounts'" \
		>mounts 2>stderr
	analyse
	assert_said "sampling $GETPPID every time"
	assert_json '.period == .samples'
	assert_hits '^calls;_start;.*;main;left;[^;]*getppid$' 700
	assert_hits '^calls;_start;.*;main;right;[^;]*getppid$' 300
	assert_said sysfs mounts
	refute_said tracefs mounts
}

@test "a tracepoint in the kernel has both stacks" {
	programs calls
	record -e sched:sched_switch -- ./calls naps=50
	assert_stacks '^calls;_start;.*;main;naps;.*;do_nanosleep_\[k\];.*schedule_\[k\]' 25 100
}

@test "-c and period= thin out a tracepoint" {
	programs calls
	taskset -pc "$(first_cpu)" $BASHPID
	record -e "$GETPPID,syscalls:sys_exit_getppid/period=100/" -c 10 -- ./calls left=1000
	assert_hits ';left;' 100
	assert_json '.period == .samples * 10'
	choose syscalls:sys_exit_getppid/period=100/
	assert_hits ';left;' 10
}

@test "a tracepoint keeps to -C and -D" {
	(($(first_cpu) != $(last_cpu))) || skip "it takes two CPUs"
	programs calls
	record -e $GETPPID -C "$(last_cpu)" -- sh -c \
		"taskset -c $(first_cpu) ./calls left=100; taskset -c $(last_cpu) ./calls right=200"
	refute_stacks ';main;left;'
	assert_hits '^calls;.*;main;right;' 200
	record -e $GETPPID -D 100000 -- ./calls left=100
	assert_json '.ledger.handler_runs == 0'
}

@test "a glob names several tracepoints" {
	programs calls
	record -e 'syscalls:sys_e*_getppid,sched:sched_process_*' -- ./calls left=10
	choose syscalls:sys_exit_getppid
	assert_hits ';left;' 10
	choose sched:sched_process_exec
	assert_hits '^calls;' 1
}

@test "the trace key has the fields, however long, and as text" {
	local long
	long=$(printf '%0200d/%0200d' 1 2)
	programs calls
	mkdir -p "$long"
	cp calls "$long/"$'a\e[31m'
	record -e sched:sched_process_exec,syscalls:sys_enter_lseek -- \
		sh -c "./calls seeks=3 seeks=2; ./$long/a*"
	choose sched:sched_process_exec --sort trace
	assert_json 'samples(.trace | test("^filename=./calls pid=[0-9]+ old_pid=[0-9]+$")) == 1'
	assert_json "samples(.trace | startswith(\"filename=./$long/a\\u001b[31m pid=\")) == 1"
	choose syscalls:sys_enter_lseek --sort trace
	assert_json '[.entries[] | select(.keys.trace | startswith("fd: 0xffffffff, "))
		| .samples] == [2, 2, 1] or .ledger.unsampled > 0'
	bpfprof report --stdio --sort trace >text
	refute_said $'\e' text
}

@test "fields that point into the kernel have names" {
	bpfprof -e kmem:kmalloc --sort trace --json -- sh -c 'ls / | cat' >output 2>stderr
	sed -n '/^{/,$p' output >report.json
	assert_json 'percent(.trace | test("^call_site=[a-z_][a-zA-Z0-9_.]+\\+0x[0-9a-f]+ ptr=")) > 50'
}

@test "the scheduler's statistics count nanoseconds" {
	programs steps
	record -e sched:sched_stat_runtime -- ./steps alpha=100
	assert_json '.period > 5e7 and .period > 1000 * .samples'
}

@test "perf sees the hits that we sample" {
	programs calls
	# perf mounts tracefs, and leaves it there.
	record -e $GETPPID -- unshare --mount perf stat -x, -o counted -e $GETPPID ./calls left=500
	assert_hits '^calls;.*;main;left;' 500
	(($(grep -o '^[0-9]*' counted) >= 500 - $(json .ledger.unsampled)))
}

@test "a stack that does not fit in the spill ring is said to have had no room" {
	programs calls steps
	start_recording -e $GETPPID -- \
		sh -c './steps tell=ready await=go && ./calls left=20000 && touch called'
	./steps await=ready
	kill -STOP "$PROFILER"
	touch go
	./steps await=called
	kill -CONT "$PROFILER"
	finish_recording
	choose $GETPPID
	assert_json '.ledger | .complete_stacks > 1000 and .incomplete_stacks.no_room > 1000'
	assert_json '.ledger | .complete_stacks + .incomplete_stacks.no_room == .recorded'
}

@test "drains go on through a burst that does not end" {
	programs calls
	start "$BPFPROF" record -e $GETPPID --interval 0.05 -- ./calls left=100000000000 2>stderr
	eventually has_drained ';main;left;'
}

@test "handlers that interrupt each other mix up nothing" {
	programs calls
	record -e "$GETPPID,cpu-clock,irq_vectors:local_timer_entry" -F 10000 --interval 0.01 -- \
		./calls left=100000 right=100000 left=100000
	assert_json '.ledger.lost.no_room == 0'
	assert_hits '^calls;.*getppid$' 300000
	refute_stacks '_\[k\]|;(left|right);(.*;)?(main|left|right);'
	assert_json '.ledger | .complete_stacks + .incomplete_stacks.no_room == .recorded'
	choose cpu-clock
	assert_json '.ledger.lost.no_room == 0'
	assert_stacks ';main;left;' 20
	refute_stacks ';(left|right|[^;]*getppid);(.*;)?(main|left|right)(;|$)'
	choose irq_vectors:local_timer_entry
	refute_stacks ';(left|right|[^;]*getppid);(.*;)?(main|left|right)(;|$)'
}

@test "list has what can be sampled, by kind, word or glob" {
	bpfprof list >listed
	assert_said '^  cpu-clock +\[Software event\]$' listed
	assert_said '^  sched:sched_switch +\[Tracepoint event\]$' listed
	[[ $(bpfprof list -q 'sched:*_switch' CPU-CL | xargs) == 'cpu-clock sched:sched_switch' ]]
	bpfprof list -q hw sw pmu >listed
	refute_said : listed
	while read -r event; do
		bpfprof record -q -e "$event" -- true
	done < <(head -n 3 listed && tail -n 2 listed)
	assert_status 1 bpfprof list bananas
	assert_said "no event like 'bananas'"
}

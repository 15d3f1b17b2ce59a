#!/usr/bin/env bats
# Sampling through perf's plain ring, by a user who has no more rights than that takes.
# shellcheck disable=SC2016 # An inner shell reads the variable.

load helpers

NOBODY=(setpriv --reuid 65534 --regid 65534 --clear-groups)

# usage: record_as CAPABILITIES ARGUMENT..., with those as setpriv spells them, or "".
record_as() {
	local capabilities=${1:--all}
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip 'perf_event_paranoid is not 2'
	shift
	[[ $1 == -e ]] || set -- -e cpu-clock "$@"
	"${NOBODY[@]}" --inh-caps "$capabilities" --ambient-caps "$capabilities" \
		./profiler record "$@" 2>stderr
	analyse
}

@test "no capability: whole stacks without frame pointers, and one line that says so" {
	open_folder
	compile shares shares.c -fomit-frame-pointer
	record_as '' -- ./shares 300
	assert_shares 300
	assert_stacks '^shares;_start;[^[]*;main;left;heavy$' 100
	assert_json '.ledger | .complete_stacks >= .recorded - 2 and .spilled == .recorded'
	refute_stacks '_\[k\]|^profiler'
	assert_said "^bpfprof: using perf's ring buffer.*user code only.*CAP_BPF and CAP_PERFMON are missing; .*sudo"
	(($(grep -c 'BPF' stderr) == 1))
}

@test "CAP_BPF alone is no more, and CAP_PERFMON alone adds the kernel" {
	open_folder
	programs steps
	record_as +bpf -- ./steps kernel=100 alpha=100
	assert_said 'user code only.*: CAP_PERFMON is missing'
	assert_due ';spin_alpha$' 100
	record_as +perfmon -- ./steps kernel=100
	assert_said 'no kernel names without CAP_SYSLOG.*: CAP_BPF is missing'
	assert_due ';main;.*read_zeroes;.*;\[unknown\]_\[k\]$' 100
	refute_stacks '[^]]_\[k\]'
	record_as +perfmon,+syslog -- ./steps kernel=100
	assert_due ';main;.*read_zeroes;.*sys_read_\[k\]' 100
}

@test "CAP_BPF with CAP_PERFMON is enough for BPF" {
	open_folder
	programs steps
	record_as +bpf,+perfmon -- ./steps kernel=100
	refute_said 'ring buffer'
	assert_due ';main;.*read_zeroes;.*sys_read_\[k\]' 100
	# Newer kernels show another user's mappings to CAP_PERFMON.
	start ./steps tell=begun alpha=60000
	eventually test -s begun
	record_as +bpf,+perfmon -p "$PID" --duration 0.3
	grep -q '1 process will have no names.*CAP_SYS_PTRACE' stderr || assert_stacks ';spin_alpha$' 1
}

@test "a stack deeper than the copy is incomplete, and has no invented frames" {
	open_folder
	compile frames frames.c -O2 -fomit-frame-pointer
	record_as '' -- sh -c './frames huge 100; ./frames signal 100'
	assert_stacks '^frames;\[incomplete\];([^;]+;)?work$' 50
	assert_json '.ledger.incomplete_stacks.unreadable >= 50'
	assert_stacks '^frames;_start;.*;main;in_signal;interrupted;[^;]+;handler;work$' 50
}

@test "a kernel stack that the kernel has cut hangs from no user frames" {
	programs steps
	echo 2 >limit
	unshare --mount sh -ec 'mount --bind limit /proc/sys/kernel/perf_event_max_stack
		"$BPFPROF" record --no-bpf -e cpu-clock -- ./steps kernel=100' 2>stderr
	analyse
	assert_due '^steps;\[incomplete\](;[^;]+_\[k\]){2}$' 100
	refute_stacks ';main;.*_\[k\];.*_\[k\]'
}

@test "threads, children, exec and names" {
	open_folder
	programs steps shares
	record_as '' -- ./steps thread name=worker alpha=100 end fork beta=100 exec ./shares 100
	assert_due '^worker;.*;spin_alpha$' 100
	assert_due '^steps;.*;spin_beta$' 100
	assert_due '^shares;.*;main;(left|right);' 100
	report -s cmdline
	assert_json 'samples(.cmdline == "./shares 100") | about(100)'
}

@test "a process that outlives its first thread stays one" {
	programs steps
	bpfprof record --no-bpf -e cpu-clock --interval 0.01 -- \
		./steps fork name=child beta=50 thread alpha=200 end leave end 2>stderr
	analyse
	assert_stacks ';spin_alpha$' 20
	report -s process
	assert_json '[.entries[] | select(.keys.process | endswith(":child"))] | length == 1'
}

@test "a running process of one's own, and not another's" {
	open_folder
	programs steps
	start "${NOBODY[@]}" ./steps thread tell=tid await=go alpha=100 end await=go beta=100 wait tell=over await=never
	eventually test -s tid
	record_as '' -t "$(<tid)" -- ./steps tell=go await=over
	assert_due '^steps;.*;spin_alpha$' 100
	refute_stacks spin_beta

	# The profile has ended with its thread, perhaps before the process got that far.
	eventually test -s over
	rm go over
	start "${NOBODY[@]}" ./steps tell=begun await=go fork gamma=100 end wait tell=over await=never
	eventually test -s begun
	record_as '' -a -- ./steps tell=go await=over
	assert_said 'only [0-9]+ of the [0-9]+ processes'
	assert_due '^steps;_start;.*;spin_gamma$' 100

	start ./steps await=never
	assert_status 1 "${NOBODY[@]}" ./profiler record -p "$PID"
	assert_said "cannot sample process $PID: it is another user's"
}

@test "several events, each sample of them, and a tracepoint's fields" {
	programs steps
	bpfprof record --no-bpf -e cpu-clock,page-faults/period=10/ -- ./steps alpha=100 faults=1000 2>stderr
	analyse
	assert_due ';spin_alpha$' 100
	jq -e '.events[1] | .period == 10 * .samples and
		(.samples + .ledger.lost.no_room | . >= 100 and . <= 120)' report.json
	bpfprof --no-bpf -e sched:sched_process_exit -s trace --json -- ./steps name=gone >report.json
	assert_json '.entries[0].keys.trace | startswith("comm=gone")'
}

@test "what a stopped profiler misses is in the ledger" {
	programs steps
	start "$BPFPROF" record --no-bpf -e cpu-clock -- ./steps await=go alpha=600 tell=over 2>stderr
	eventually grep -qs 'bpfprof: sampling' stderr
	kill -STOP "$PID"
	touch go
	eventually test -s over
	kill -CONT "$PID"
	finish "$PID"
	analyse
	assert_json '.ledger | .lost.no_room > 200 and (.handler_runs | about(600))'
	assert_said 'samples were lost'
}

@test "a delay, and the whole machine" {
	programs steps
	bpfprof record --no-bpf -e cpu-clock -D 60000 -- ./steps alpha=50 2>stderr
	analyse
	assert_json '.samples == 0'
	start ./steps tell=begun await=go beta=100 tell=over await=never
	eventually test -s begun
	bpfprof record --no-bpf -e cpu-clock -a -- ./steps tell=go await=over 2>stderr
	analyse
	report --pid "$PID"
	assert_json '(samples(.symbol == "spin_beta") + .ledger.lost.no_room) > 60'
}

@test "no BTF, or a filter on bpf, leaves the ring; a filter on events leaves nothing" {
	programs refuse shares
	./refuse bpf "$BPFPROF" record -e cpu-clock -- ./shares 100 2>stderr
	assert_said 'ring buffer.*: a seccomp filter refuses bpf; allow it'
	analyse
	assert_shares 100
	unshare --mount sh -ec 'mount -t tmpfs none /sys/kernel/btf; "$BPFPROF" record -- true' 2>stderr
	assert_said 'ring buffer.*: cannot read /sys/kernel/btf/vmlinux'
	assert_status 1 ./refuse perf_event_open "$BPFPROF" record -- touch ran
	assert_said '^bpfprof: cannot sample: a seccomp filter refuses perf_event_open; allow it'
	[[ ! -e ran ]]
}

@test "doctor" {
	open_folder
	programs refuse
	assert_status 0 bpfprof doctor
	for what in kernel BTF capabilities 'sampling with BPF' 'sampling without' 'kernel symbols'; do
		assert_said "^ok +$what  " stdout
	done
	for what in PMU 'precise events' 'branch records' TSX; do
		assert_said "^(ok|no) +$what  " stdout
	done
	(($(grep -c '^no' stdout) == $(grep -c '^ *-> ' stdout)))

	assert_status 1 ./refuse perf_event_open "$BPFPROF" doctor
	assert_said '^no +sampling without .*seccomp' stdout

	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip 'perf_event_paranoid is not 2'
	assert_status 0 "${NOBODY[@]}" ./profiler doctor
	assert_said '^no +capabilities +CAP_BPF and CAP_PERFMON are missing' stdout
	assert_said '^ok +sampling without .*user code only' stdout
	assert_said '^ +-> grant CAP_PERFMON, or run sudo sysctl' stdout
}

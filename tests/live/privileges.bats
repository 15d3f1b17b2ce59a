#!/usr/bin/env bats
# What bpfprof keeps of its rights, what a command gets of them, and whose the output is.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh.

load helpers
load screen

USER_4242=(setpriv --reuid 4242 --regid 4242 --clear-groups)
# What sudo does.
SUDO=(env SUDO_UID=4242 SUDO_GID=4343)

# usage: assert_holds PID NAMES. Each of its threads has those capabilities, and can get no more.
assert_holds() {
	local mask=0 name
	local -A bits=([chown]=0 [dac_override]=1 [dac_read_search]=2 [fowner]=3 [kill]=5 [ipc_lock]=14
		[sys_ptrace]=19 [sys_nice]=23 [perfmon]=38 [bpf]=39 [checkpoint_restore]=40)
	for name in $2; do
		mask=$((mask | 1 << bits[$name]))
	done
	mask=$((mask & 0x$(sed -n 's/^CapBnd:\s*//p' /proc/self/status)))
	cat "/proc/$1/task/"*/status | grep -E '^(Cap(Inh|Prm|Eff|Amb)|NoNewPrivs)' | sort -u >held
	printf 'CapAmb:\t%016x\nCapEff:\t%016x\nCapInh:\t%016x\nCapPrm:\t%016x\nNoNewPrivs:\t1\n' \
		0 $mask 0 $mask | diff - held
}

needs_usual_root() {
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip 'sampling takes CAP_SYS_ADMIN here'
}

# usage: lend CAPABILITIES, to ./profiler.
lend() {
	! findmnt -no OPTIONS -T . | grep -q nosuid || skip '/tmp is mounted nosuid'
	PATH=$PATH:/usr/sbin setcap "$1+ep" profiler
}

@test "once attached, no thread has a capability that is no longer needed" {
	local sampling='dac_read_search ipc_lock sys_ptrace sys_nice perfmon bpf checkpoint_restore'
	needs_usual_root
	start sleep 600
	start "$BPFPROF" top --stdio --interval 0.05 -e cpu-clock -p "$PID" >stdout
	eventually test -s stdout
	assert_holds "$PID" "$sampling"

	start "${SUDO[@]}" "$BPFPROF" record -e cpu-clock -- sleep 600 2>stderr
	eventually grep -q sampling stderr
	assert_holds "$PID" "$sampling dac_override fowner chown kill"
}

@test "root can still end a command that has become another user, and name its private code" {
	open_folder
	programs steps
	chown 4242 steps
	chmod 700 steps
	start_recording -- "${USER_4242[@]}" ./steps alpha=100 tell=pid await=never
	eventually test -e pid
	kill -TERM "$PROFILER"
	finish_recording
	has_exited "$(<pid)"
	assert_due ';main;run;spin_alpha$' 100
}

# usage: assert_inherits_nothing PROFILER WRAPPER...
assert_inherits_nothing() {
	local form look='ls /proc/self/fd; nice; ulimit -a; ulimit -aH; umask; env | grep -v ^_= | sort
		grep -E "^([UG]id|Groups|Cap|NoNewPrivs|Sig[BI]|Cpus_allowed|Seccomp)" /proc/self/status'
	look="exec >seen; $look; exit"
	ulimit -Sn 200
	ulimit -Sl 4096 || true
	# A file with privileges gets no larger stack, and none of the variables that libc distrusts.
	ulimit -Ss 8192 || true
	set -- "$1" env -i PATH="$PATH" ASAN_OPTIONS="$ASAN_OPTIONS" UBSAN_OPTIONS="$UBSAN_OPTIONS" "${@:2}"
	rm -f seen
	"${@:2}" bash -c "$look"
	mv seen expected
	for form in record 'top --stdio' '--no-bpf -o saved'; do
		# shellcheck disable=SC2086 # Several words.
		"${@:2}" "$1" $form -e cpu-clock -- bash -c "$look" >/dev/null 2>stderr
		[[ $form == --no-bpf* ]] || refute_said 'not BPF'
		diff expected seen
	done
}

@test "a command has root's rights under root, and none of our files, limits or signals" {
	assert_inherits_nothing "$BPFPROF" env --ignore-signal=HUP,CHLD --block-signal=USR1
}

@test "a command gets no ambient capability" {
	open_folder
	"${USER_4242[@]}" --inh-caps +bpf,+perfmon --ambient-caps +bpf,+perfmon \
		./profiler record -e cpu-clock -- grep '^Cap[IPEA]' /proc/self/status >stdout 2>stderr
	refute_said 'not BPF'
	(($(grep -c ':.0*$' stdout) == 4))
}

# bats test_tags=slow
@test "privileges that come with our file serve only for sampling" {
	local way
	needs_usual_root
	open_folder
	mkdir closed
	echo 'app;main;SECRET 1' >closed/folded
	chmod 600 closed/folded
	for way in 'lend cap_bpf,cap_perfmon,cap_dac_read_search,cap_dac_override' 'chmod ug+s profiler'; do
		cp --remove-destination "$BPFPROF" profiler
		$way
		assert_inherits_nothing ./profiler "${USER_4242[@]}"
		[[ $(stat -c %u:%g bpfprof.data) == 4242:4242 ]]
		assert_status 1 "${USER_4242[@]}" ./profiler report -i closed/folded
		assert_said 'Permission denied'
		assert_status 1 "${USER_4242[@]}" ./profiler --symbols file://closed/folded -- true
		assert_said 'Permission denied'
		assert_status 1 "${USER_4242[@]}" ./profiler record -o closed/out -- true
		assert_said 'cannot write closed/out: Permission denied'
	done
}

@test "under sudo, all output belongs to the caller" {
	programs steps
	# As a home folder is: root needs its capabilities there.
	install -d -o 4242 -m 1700 home
	cd home
	"${SUDO[@]}" "$BPFPROF" record -e cpu-clock -- true
	"${SUDO[@]}" "$BPFPROF" -e cpu-clock -o bpfprof.data -- ../steps alpha=50
	"${SUDO[@]}" "$BPFPROF" record -e cpu-clock -o series --rotate 20ms --keep 2 --duration 0.1 -- sleep 600
	"${SUDO[@]}" "$BPFPROF" export -o page.html
	"${SUDO[@]}" "$BPFPROF" diff --output table
	open_terminal 80 24 "${SUDO[*]} $BPFPROF report"
	expect spin_alpha
	press P
	eventually test -s bpfprof.hist.0
	[[ $(echo bpfprof.* series.* page.html table | wc -w) -ge 6 ]]
	[[ $(stat -c %u:%g bpfprof.* series.* page.html table | sort -u) == 4242:4343 ]]
	[[ $(stat -c %a bpfprof.data) == 600 ]]
}

@test "under sudo, a file that was there is not given away" {
	echo private >out
	mkfifo pipe
	"${SUDO[@]}" "$BPFPROF" record -o out -- true
	start cat pipe >/dev/null
	"${SUDO[@]}" "$BPFPROF" export -i out --format folded -o pipe
	[[ $(stat -c %u out out.old pipe | xargs) == '4242 0 0' ]]
}

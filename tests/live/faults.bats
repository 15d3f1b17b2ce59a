#!/usr/bin/env bats
# Whatever goes wrong, there is a clear message, and what was saved stays. bad_input.bats has the
# full disk. The sanitizers cannot run under a preloaded library or a limit on memory.
# shellcheck disable=SC2016,SC2030,SC2031 # Single quotes hold scripts for sh.

load helpers
load faults

EARLIER=$BATS_TEST_DIRNAME/../data/version-1.data

# usage: with_mishap MISHAP CHANCE ARGUMENT..., for bpfprof. Sets STATUS. See mishap.c.
with_mishap() {
	[[ -e mishap.so ]] || compile mishap.so mishap.c -shared -fPIC
	STATUS=0
	timeout -s KILL 120 env LD_PRELOAD=./mishap.so MISHAP="$1" MISHAP_AT="$2" "$BPFPROF" "${@:3}" \
		>stdout 2>stderr || STATUS=$?
}

# usage: spread COUNT. So many of the chances that there were, or all.
spread() {
	seq 1 $((($(<chances) + $1 - 1) / $1)) "$(<chances)"
}

@test "after kill -9 at any moment, both recordings read, and nothing stays in the kernel" {
	local round
	programs steps
	start ./steps alpha=60000
	RANDOM=9
	for round in {1..6}; do
		rm -f out out.old
		cp "$EARLIER" out
		# Every other one is killed as it starts.
		if ((round % 2)); then
			start "$BPFPROF" record -e cpu-clock -o out --interval 0.002 -p "${STARTED[0]}" 2>stderr
		else
			start_recording -o out --interval 0.002 -p "${STARTED[0]}" --off-cpu
		fi
		pause_up_to 150
		kernel_objects "$PID" >>held
		kill -KILL "$PID"
		assert_status 137 finish "$PID"
		cmp -s "$EARLIER" out && continue
		cmp "$EARLIER" out.old
		# Between the two renames, the new one still has its hidden name.
		[[ -e out ]] || continue
		analyse out 2>stderr
		assert_said 'cut short'
		refute_said 'chunks are missing'
	done
	assert_said '^link' held
	eventually have_left_kernel held
}

@test "a reader that goes away ends the recording and the command, with a message" {
	programs steps
	mkfifo pipe
	start sh -c 'exec <pipe; ./steps await=pid'
	assert_status 1 bpfprof record -e cpu-clock --interval 0.02 -o pipe -- ./steps tell=pid alpha=60000
	assert_said 'cannot write pipe: Broken pipe; its reader has gone'
	has_exited "$(<pid)"
}

@test "closed streams do not put messages in the recording" {
	sh -c 'exec <&- >&- 2>&-; exec "$BPFPROF" record -e cpu-clock -- sh -c "test ! -e /dev/fd/1"'
	analyse 2>stderr
	[[ ! -s stderr ]]
	assert_status 1 sh -c '"$BPFPROF" report --stdio >&-'
	assert_said 'cannot write standard output'
}

@test "an export that fails leaves the earlier file, and nothing else" {
	local command
	mkdir folder
	echo earlier >folder/out
	for command in 'export --format html -o' "diff $EARLIER --format html --output"; do
		assert_status 1 sh -c "ulimit -f 8; exec \"\$BPFPROF\" $command folder/out $EARLIER"
		assert_said 'cannot write folder/out: File too large; make room'
		[[ $(<folder/out) == earlier && $(ls -A folder) == out ]]
	done
}

# bats test_tags=slow
@test "a target that dies at any step of attaching" {
	local mode chance status
	for mode in --off-cpu --no-bpf; do
		# Among few processes, most of the chances are at the target's own files.
		declare -f with_mishap compile >script
		cat >>script <<-'END'
			sleep 600 &
			with_mishap "kill $!" "$1" record -e cpu-clock -p $! "${@:2}"
			exit "$STATUS"
		END
		TESTS=$TESTS unshare --pid --fork --mount-proc bash script 0 "$mode" --duration 0.001
		for chance in $(spread 8); do
			status=0
			TESTS=$TESTS unshare --pid --fork --mount-proc bash script "$chance" "$mode" || status=$?
			if ((status)); then
				((status == 1))
				assert_said '^bpfprof: .*(no running process|must be running)'
			else
				assert_said 'the target exited'
				analyse
			fi
		done
		rm script
	done
}

# bats test_tags=slow
@test "a binary that is cut short while it is read gives its own names, or none and the reason" {
	local chance
	compile whole inlined.c -O2 -g
	cp whole inlined
	perf record -q -N --no-bpf-event -e cpu-clock -F 999 -g -- ./inlined
	with_mishap 'cut inlined' 0 export perf.data --format folded
	cp stdout expected
	assert_said ';host;between;innermost ' expected
	for chance in $(spread 12); do
		cp -p whole inlined
		with_mishap 'cut inlined' "$chance" export perf.data --format folded
		((STATUS == 0))
		cmp -s expected stdout || assert_said 'warning: .*/inlined'
	done
}

# bats test_tags=slow
@test "split DWARF that is cut short while libdw has it mapped" {
	compile inlined.o inlined.c -c -O2 -g -gsplit-dwarf
	gcc -o inlined inlined.o
	with_mishap 'cut inlined.dwo' 1 record -e cpu-clock --interval 0.02 -- ./inlined
	((STATUS == 1))
	assert_said 'a file was cut short while it was read'
	analyse
	assert_stacks ';main;host$' 1
}

# bats test_tags=slow
@test "an allocation that fails, ours or a library's, ends the run with a message" {
	local command chance
	compile inlined inlined.c -O2 -g
	record -- ./inlined
	for command in 'annotate --stdio host' 'export --format html -o out' 'record --no-bpf -o out -- true'; do
		# shellcheck disable=SC2086 # Several words.
		with_mishap alloc 0 $command
		mv stdout expected
		rm -f refused
		for chance in $(spread 25); do
			echo earlier >out
			rm -f out.old
			# shellcheck disable=SC2086
			with_mishap alloc "$chance" $command
			# With threads, a run may take fewer than that one did.
			((STATUS == 0)) && cmp expected stdout && refute_said 'warning: .*(damaged|cut short)' && continue
			touch refused
			((STATUS == 1)) || fail "status $STATUS at allocation $chance of $command"
			assert_said '^bpfprof: out of memory; '
			[[ $(<out) == earlier ]] 2>/dev/null || [[ $(<out.old) == earlier ]]
		done
		[[ -e refused ]]
	done
}

# bats test_tags=slow
@test "under any limit on memory, a report is right or says why not" {
	local limit=1024 status=1
	awk 'BEGIN { for (i = 0; i < 20000; i++) print "app;main;f" i, i % 7 + 1 }' >folded
	bpfprof report -i folded --stdio >expected
	until (ulimit -v $limit && exec "$BPFPROF" --version) &>/dev/null; do
		limit=$((limit + 1024))
	done
	for ((; status; limit += 512)); do
		status=0
		(ulimit -v $limit && exec "$BPFPROF" report -i folded --stdio) >stdout 2>stderr || status=$?
		((status == 0)) || { ((status == 1)) && assert_said '^bpfprof: .*memory' && touch refused; }
	done
	[[ -e refused ]]
	cmp expected stdout
}

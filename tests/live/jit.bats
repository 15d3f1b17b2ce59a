#!/usr/bin/env bats
# Names for JIT code. Each process has a /tmp of its own, so no map is left behind, or met.
# shellcheck disable=SC2016 # The program sets $MAP and $CODE.

load helpers

# usage: "${APART[@]}" COMMAND...
# The test's folder stays where it is.
APART=(unshare --mount sh -c 'mount -t tmpfs none /tmp && mkdir -p "$PWD" &&
	mount --no-canonicalize --bind . "$PWD" && cd "$PWD" && exec "$@"' -)
FIRST=$'say=%lx 20 first\n' SECOND=$'say=%lx 20 second\n'

# usage: record_compiler [OPTION...] -- STEP...
record_compiler() {
	local options=()
	programs compiler
	chmod 755 .
	while [[ $1 != -- ]]; do
		options+=("$1")
		shift
	done
	bpfprof record -e cpu-clock "${options[@]}" -- "${APART[@]}" ./compiler "${@:2}" 2>stderr
	analyse
}

# usage: assert_under NAME MILLISECONDS
assert_under() {
	assert_due "^compiler;_start;.*;main;enter;$1;work" "$2"
}

# A step that waits until the recording has such a stack.
once_drained() {
	cp "$BPFPROF" profiler
	echo "sh=until ./profiler export --format folded 2>/dev/null | grep -q '$1'; do sleep 0.05; done"
}

@test "a reused address has the name of its time, also within a drain and without BPF" {
	record_compiler --interval 30 -- "$FIRST" run=300 'sh=sleep 0.2' "$SECOND" 'sh=sleep 0.2' run=150
	assert_under first 300
	assert_under second 150
	assert_json 'samples(.dso == "[anon]") == 0'
	refute_said warning
	record_compiler --no-bpf -- "$FIRST" run=200 'sh=sleep 0.2' anew "$SECOND" run=100
	assert_under first 200
	assert_under second 100
}

@test "a map that comes at exit names what has been saved already" {
	record_compiler --interval 0.05 -- run=150 "$(once_drained 'JIT.*;work')" 'say=%lx 20 late'
	assert_under late 150
}

@test "CRLF, 0x, comments, nonsense, a line in two parts, and a deleted map" {
	record_compiler --interval 0.05 -- $'say=# names\r\n\r\nzz 1 bad\n%lx ffffffffffffffff wraps\n%lx 20\n' \
		'sh=head -c 200000 /dev/zero | tr "\0" 7 >>$MAP; echo " 20 long" >>$MAP' \
		'say=0x%lx 0x20 a half' run=100 $'say= and <more>\r\n' run=100 \
		"$(once_drained 'more>;work')" 'sh=rm $MAP' run=100
	assert_under 'a half and <more>' 300
}

@test "a child has its parent's names, until it gives its own" {
	record_compiler -- "$FIRST" 'sh=sleep 0.2' fork run=100 fork "$SECOND" run=200
	assert_under first 100
	assert_under second 200
}

@test "a stranger's file, a link, a FIFO and a stale file give no names, and say so" {
	local step why draft='echo $CODE 20 first >/tmp/draft'
	while IFS='|' read -r step why; do
		record_compiler -- "sh=$draft; $step" run=60
		assert_under '\[JIT\]\+0x[0-9a-f]+' 60
		assert_said "no names for JIT code: /tmp/perf-[0-9]+.map $why"
	done <<-'END'
		chown 4242 /tmp/draft; mv /tmp/draft $MAP|belongs to neither
		ln -s draft $MAP|is not a regular file
		ln /tmp/draft $MAP|is a link
		mkfifo $MAP|is not a regular file
		touch -d '1 minute ago' /tmp/draft; mv /tmp/draft $MAP|is that of an earlier process
	END
}

@test "root's private map is not for a user who has put a process at its pid" {
	programs compiler
	chmod 755 .
	start "${APART[@]}" ./compiler "$FIRST" 'sh=chmod 600 $MAP' user=4242 'sh=touch /tmp/ready' run=60000
	eventually test -e "/proc/$PID/root/tmp/ready"
	record -p "$PID" --duration 0.3
	refute_stacks ';first'
	assert_said "is closed to the process's user"
}

@test "in a container: its own pid, its own /tmp, its own user, and gone by the drain" {
	programs compiler
	record --interval 30 -- unshare --pid --fork "${APART[@]}" \
		./compiler user=4242 run=150 "$FIRST" run=150
	assert_under first 300
}

@test "perf.data: the map that is here, or the one under --symfs" {
	programs compiler
	cp "$BPFPROF" profiler
	mkdir -p root/tmp
	"${APART[@]}" sh -ec 'perf record -q -N --no-bpf-event -e cpu-clock -F 999 -g -- ./compiler "$1" run=150
		./profiler export perf.data -o folded --format folded
		cp /tmp/perf-*.map root/tmp' - "$FIRST"
	assert_due ';main;enter;first;work' 150
	bpfprof export perf.data --symfs root --format folded -o folded
	assert_due ';first;' 150
}

# bats test_tags=slow
@test "Node.js: through JavaScript and native code in turn; or the flag" {
	cp "$TESTS/programs/busy.js" .
	record -- "${APART[@]}" node --perf-basic-prof --interpreted-frames-native-stack ./busy.js 300
	assert_stacks '^node;_start;.*;[A-Za-z]+:.?outer [^;]*;.*JsonStringif.*;[A-Za-z]+:.?inner ' 150
	refute_said warning
	record -- "${APART[@]}" node ./busy.js 100
	assert_said 'run node with --perf-basic-prof'
	bpfprof report --stdio >/dev/null 2>stderr
	assert_said 'run node with --perf-basic-prof'
}

# bats test_tags=slow
@test "the JVM: from its thread's start into compiled methods; or the flags" {
	javac -J-XX:TieredStopAtLevel=1 -d . "$TESTS/programs/Busy.java"
	local java=("${APART[@]}" java)
	record -- "${java[@]}" -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions \
		-XX:+DumpPerfMapAtExit -XX:-Inline -Xbatch Busy 500
	assert_stacks '^java;[^[]*;JavaMain;.*;void Busy.outer\(\);void Busy.inner\(\)' 30
	refute_said warning
	record -- "${java[@]}" Busy 100
	assert_said 'run java with -XX:\+PreserveFramePointer .*-XX:\+DumpPerfMapAtExit'
}

# bats test_tags=slow
@test "Python 3.12: whole stacks through its trampolines, also after a fork; or the flag" {
	local python=${PYTHON_WITH_PERF:-python3.12}
	# It may be only a launcher, with nothing to launch.
	python=$("$python" -c 'import sys; print(sys.executable)' 2>/dev/null) ||
		skip 'no python3.12 in PATH, and no PYTHON_WITH_PERF'
	record -- "$python" -X perf "$TESTS/programs/busy.py" 200
	report --sort pid
	json '.entries[].keys.pid | split(":")[0] | "/tmp/perf-\(.).map"' | xargs rm -f
	assert_due '^python[^;]*;_start;.*;py::outer:[^;]*;([^:]*;)?py::inner:' 200
	assert_due '^python[^;]*;_start;.*;py::outer:.*;py::forked:.*;py::inner:' 200
	refute_said warning
	record -- "$python" "$TESTS/programs/busy.py" 30
	assert_said 'run python with -X perf'
}

#!/usr/bin/env bats
# arm64, whose emulated PMU is the one place where hardware events run without the hardware. It
# boots once and runs arm64.sh; the tests read its recordings with this machine's bpfprof.

load ../live/helpers
load ../hardware/helpers

START='_start;__libc_start_main[^;]*;[^;]+;main'
SIGNAL=';interrupted;[^;]+rt[^;]*;handler'

compile_frames() {
	compile "$1" frames.c -O2 -fomit-frame-pointer "${@:2}"
}

compile_programs() {
	local musl=$SYSROOT/usr/lib/aarch64-linux-musl name note
	local -x COMPILER=$SYSROOT/gcc
	for name in shares calls jit; do
		compile "$name" "$name.c"
	done
	compile_frames gcc -Wl,-z,lazy
	compile_frames signed -mbranch-protection=pac-ret+leaf+b-key+bti -no-pie \
		-Wl,-z,force-bti 2>/dev/null
	# Debian's start-up code has no landing pads, so the kernel must not insist on them.
	note=$(readelf -Wl signed | awk '$1 == "GNU_PROPERTY" { print $2 }')
	printf '\0' | dd of=signed bs=1 seek=$((note + 24)) conv=notrunc status=none
	compile_frames untabled -fno-asynchronous-unwind-tables -fno-unwind-tables
	compile_frames musl -static -nostdlib -isystem "$SYSROOT/usr/include/aarch64-linux-musl" \
		"$musl"/{crt1.o,libc.a} -lgcc "$musl/libc.a"
	COMPILER=clang compile clang frames.c -O2 --target=aarch64-linux-gnu --sysroot="$SYSROOT" \
		--gcc-toolchain="$SYSROOT/usr" -fuse-ld=lld
	HOME=$PWD GOCACHE=$PWD/go GOARCH=arm64 go build -o goroutine "$TESTS/programs/goroutine.go"
}

record_on_x86() {
	compile x86 shares.c
	perf record -q -N -e cpu-clock:u -F 999 --call-graph dwarf,256 -o x86.data ./x86 100
	echo "$PWD" >x86.path
}

setup_file() {
	local build
	build=$(realpath "${BUILD:-$TESTS/../build}")
	export SYSROOT=$build/sysroot-arm64 OUT=$BATS_FILE_TMPDIR/out
	mkdir "$BATS_FILE_TMPDIR/bin"
	cd "$BATS_FILE_TMPDIR/bin" || return
	compile_programs
	record_on_x86
	ARCH=arm64 CPUS=1 CPU=max,pauth-impdef=on,sve=off "$TESTS/kernel/guest.sh" \
		"${ARM64_KERNEL:-$build/linux-6.1-arm64}/vmlinuz" "$TESTS/kernel/arm64.sh" "$OUT" \
		"$build/arm64/bpfprof" "$SYSROOT"/usr/{bin/perf,lib/aarch64-linux-gnu/libcapstone.so.4} \
		./{shares,calls,jit,gcc,signed,untabled,musl,clang,goroutine,x86,x86.data,x86.path}
	cat "$OUT/log"
}

scene() {
	cp "$OUT/$1.stderr" stderr
	[[ $(<"$OUT/$1.status") == 0 ]]
	refute_said 'not BPF'
	analyse "$OUT/$1.data"
}

# usage: assert_only PROGRAM LEAF REGEX LEAST
# So many samples in that leaf have this stack, and no others are in it.
assert_only() {
	assert_stacks "^$1;$3$" "$4"
	assert_stacks "^$1;(.*;)?$2$" 0 "$(stacks "^$1;$3$")"
}

# usage: check PROGRAM KIND...
# Each of these kinds of frame has its samples, and no function has any under another caller.
check() {
	local -A below=(
		[alloca]='' [realigned]='' [huge]='(;huge){40}' [deep]='(;deep){1000}' [noreturn]=';last'
		[cold]=';unlikely' [callback]=';qsort_r;[^;]+;compare' [signal]=$SIGNAL
		[altstack]=";in_signal$SIGNAL")
	local kind all='[^;[]+;[^;]+;thread_main|[^;[]+;coroutine'
	for kind in "${@:2}"; do
		assert_stacks "^$1;$START;in_$kind${below[$kind]};work$" 15
		all+="|$START;in_$kind${below[$kind]}"
	done
	assert_only "$1" work "($all);work" 15
	assert_only "$1" inner "$START;in_calls;outer;inner" 3
	assert_only "$1" outer "$START;in_calls;outer" 3
	assert_only "$1" pthread_getconcurrency@plt "$START;in_plt;pthread_getconcurrency@plt" 1
}

# usage: assert_as_objdump JSON FILE FUNCTION
assert_as_objdump() {
	local bare='s#\s*(//|<).*##; s/\s+/ /g; s/^ //'
	aarch64-linux-gnu-objdump -d --no-show-raw-insn --disassemble="$3" "$2" |
		grep -P '^ +[0-9a-f]+:\t' | sed -E "$bare" >theirs
	jq -r '.instructions[] | "\(.address): \(.text)"' "$1" | sed -E "$bare" | diff - theirs
	jq -e '.samples > 0 and ([.instructions[].samples] | add) == .samples' "$1"
}

@test "arm64: the default event is hardware cycles, with the right shares" {
	scene shares
	assert_said 'sampling cycles at 999 Hz'
	assert_shares 400
	assert_json 'samples(.symbol == "heavy") / samples(.symbol == "light") | between(1.8; 3.2)'
	assert_said 'instructions +\[Hardware event\]' "$OUT/listed"
}

@test "arm64: nearly all stacks are whole, in the kernel and by spills" {
	scene frames
	assert_json '.ledger | .complete_stacks >= .recorded * 0.99'
	assert_json '.ledger | .spilled > 50 and .spilled < .recorded * 0.7'
	refute_stacks ';\$[xd]'
}

@test "arm64: gcc's frames, with no frame pointers" {
	scene frames
	check gcc alloca realigned huge deep noreturn cold callback signal altstack
}

@test "arm64: the kernel, the vDSO, lazy binding, threads and coroutines" {
	scene frames
	assert_stacks "^gcc;$START;in_kernel;getppid;el0t_64_sync_\[k\];.*_\[k\]$" 10
	assert_stacks "^gcc;$START;in_vdso;clock_gettime;__kernel_clock_gettime$" 5
	assert_stacks "^gcc;$START;in_plt;ld-linux[^;]*;ld-linux" 10
	assert_stacks '^gcc;[^;[]+;[^;]+;thread_main;work$' 15
	assert_stacks '^gcc;[^;[]+;coroutine;work$' 15
	assert_stacks "^gcc;$START;in_clone;pthread_create;[^;]+;__clone;" 3
	assert_stacks "^gcc;$START;in_vfork;__vfork;" 3
}

@test "arm64: signed return addresses, and stubs with landing pads" {
	assert_said ' paca ' "$OUT/features"
	scene frames
	check signed alloca huge signal deep
}

@test "arm64: clang's tables, which leave out prologues and epilogues" {
	scene frames
	check clang alloca huge signal
}

@test "arm64: with neither tables nor frame pointers, the code itself is read" {
	scene frames
	check untabled alloca huge signal
	assert_stacks '^musl;libc_start_main_stage2;main;in_deep(;deep){1000};work$' 15
	assert_stacks "^musl;libc_start_main_stage2;main;in_signal$SIGNAL;work$" 15
	assert_stacks '^musl;__clone;start;thread_main;work$' 15
}

@test "arm64: a frame pointer leads through anonymous code, and back to the tables" {
	scene frames
	assert_only jit work "$START;enter;\[JIT\][^;]*;work" 20
}

@test "arm64: Go" {
	scene frames
	assert_only goroutine main.leaf 'runtime.goexit[^;]*;main.main.func1;main.middle;main.leaf' 50
}

@test "arm64: a group of hardware events, a raw one, a clock and tracepoints" {
	scene events
	for event in cycles:u instructions:u r11 cpu-clock; do
		choose "$event"
		assert_stacks ';main;left;heavy(;|$)' 50
		assert_stacks ';main;right;light(;|$)' 30
	done
	choose cycles:u
	refute_stacks '_\[k\]'
	choose syscalls:sys_enter_getppid
	assert_stacks "^calls;$START;left;getppid$" 70 70
	choose sched:sched_switch
	assert_stacks ';main;naps;.*;do_nanosleep_\[k\];.*schedule_\[k\]' 5
}

@test "arm64: a precise event has both sides of its stacks" {
	assert_said '^ok +PMU ' "$OUT/examined"
	assert_said '^no +precise events .*no more precise' "$OUT/examined"
	scene precise
	assert_stacks "^gcc;$START;in_kernel;getppid;el0t_64_sync_\[k\];.*_\[k\]$" 10
}

@test "arm64: a fixed period of user instructions, whose interrupts come late" {
	scene period
	assert_json 'all(.entries[]; .period == .samples * 1000000)'
	# An instruction takes two nanoseconds. QEMU often raises this interrupt only in the next
	# system call, as hardware does now and then.
	assert_due ';main;left;heavy(;|$)' 75
	assert_due ';main;right;light(;|$)' 45
	refute_stacks '_\[k\]'
}

@test "arm64: perf's copies of the stack are walked" {
	cp "$OUT/perf.folded" folded
	assert_only signed work "$START;in_alloca;work" 10
	assert_only signed inner "$START;in_calls;outer;inner" 3
	assert_stacks "^signed;$START;in_kernel;getppid;.*_\[k\]$" 5
}

@test "arm64: annotation is objdump's, there and here" {
	assert_as_objdump "$OUT/heavy.json" "$BATS_FILE_TMPDIR/bin/shares" heavy
	jq -e 'any(.instructions[]; .text | test("^bl .* <cpu_microseconds>"))' "$OUT/heavy.json"
	jq -e '(.instructions | max_by(.samples).text) | test("^(subs|b.ne) ")' "$OUT/heavy.json"
	bpfprof annotate -i "$OUT/frames.data" --symfs "$BATS_FILE_TMPDIR" -d signed --json outer >outer.json
	assert_as_objdump outer.json "$BATS_FILE_TMPDIR/bin/signed" outer
	grep -q pacibsp outer.json
}

@test "arm64: each CPU names the other's code in a perf.data, and does not walk it" {
	bpfprof export -i "$OUT/perf.data" --symfs "$BATS_FILE_TMPDIR" --format folded -o folded
	assert_stacks '^signed;work$' 10
	refute_stacks ';(work|inner|outer);[^;]*[^]]$|;[^;]+;work$'
	cp "$OUT/x86.folded" folded
	assert_only x86 heavy heavy 20
	jq -e 'any(.instructions[]; .text | test("^call .* <cpu_microseconds>"))' "$OUT/x86.json"
}

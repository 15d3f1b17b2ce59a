#!/usr/bin/env bats
# Whole stacks, with no frame pointers: every kind of frame, from several compilers.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh.

load helpers

START='^frames;_start;__libc_start_main[^;]*;[^;]+;main'
ANY='(;[^;]+)*'

# usage: [COMPILER=gcc] build [FLAG...]
build() {
	compile frames frames.c -O2 -fomit-frame-pointer "$@"
}

# usage: record_whole COMMAND...
# Nearly all: some of a program's start-up and exit code has neither tables nor frame pointers.
record_whole() {
	record -- "$@"
	bpfprof export --format folded --no-inline -o folded
	assert_json '.ledger | .recorded - .complete_stacks <= 2 + .recorded / 100'
}

# usage: check KIND REGEX
# Most samples have this stack, and all that are in `work` do.
check() {
	echo "checking $1"
	record_whole ./frames "$1" 60
	assert_stacks "$2" 25
	(($(stacks ';work$') <= $(stacks "$2")))
}

check_own_frames() {
	check calls "$START;in_calls(;outer(;inner)?)?$"
	(($(stacks ';inner$') == $(stacks ';in_calls;outer;inner$')))
	(($(stacks ';outer$') == $(stacks ';main;in_calls;outer$')))
	check alloca "$START;in_alloca;work$"
	check realigned "$START;in_realigned;work$"
	check huge "$START;in_huge(;huge){40};work$"
	check deep "$START;in_deep(;deep){1000};work$"
	check noreturn "$START;in_noreturn;last;work$"
	check cold "$START;in_cold(\.cold)?;unlikely;work$"
}

check_libc_frames() {
	check kernel "$START;in_kernel$ANY;[^;]*_\[k\]$"
	check vdso "$START;in_vdso;[^;]*clock_gettime[^;]*;"
	check signal "$START;in_signal;interrupted;[^;]+;handler;work$"
	check altstack "$START;in_altstack;in_signal;interrupted;[^;]+;handler;work$"
	check callback "$START;in_callback$ANY;compare;work$"
	check thread '^frames;[^;[]+;[^;]+;thread_main;work$'
}

@test "gcc" {
	build
	check_own_frames
	check_libc_frames
	check cold ';in_cold\.cold;'
}

@test "clang and lld" {
	COMPILER=clang build -fuse-ld=lld
	check_own_frames
	check_libc_frames
}

@test "no optimisation, small code, and frame pointers" {
	for flag in -O0 -Os -fno-omit-frame-pointer; do
		build "$flag"
		check_own_frames
	done
}

@test "static glibc" {
	build -static
	check_libc_frames
}

@test "32-bit x86" {
	build -m32
	./frames calls 0 || skip 'this kernel does not run 32-bit programs'
	check_own_frames
	check_libc_frames
}

@test "musl, static and dynamic" {
	for flag in -static -pie; do
		COMPILER=musl-gcc build "$flag"
		for kind in deep signal; do
			record -- ./frames $kind 60
			assert_stacks "^frames;_start;[^;]+;main;in_$kind;.*;work$" 25
			refute_stacks 'incomplete.*;work$'
		done
		record -- ./frames thread 60
		assert_stacks '^frames;[^;[]+;thread_main;work$' 25
	done
}

@test "a frame pointer that would skip a caller is not followed" {
	COMPILER=musl-gcc build -static -fno-omit-frame-pointer
	record -- ./frames kernel 100
	assert_stacks '^frames;\[incomplete\];getppid' 40
	refute_stacks ';main;getppid'
}

@test "only .debug_frame, also in a debug file" {
	build -g -fno-asynchronous-unwind-tables
	check_own_frames
	objcopy --only-keep-debug --compress-debug-sections frames frames.debug
	objcopy --strip-all --add-gnu-debuglink=frames.debug frames
	check deep "$START;in_deep(;deep){1000};work$"
}

@test "PLT stubs and lazy binding, from each linker" {
	for linker in bfd lld mold; do
		build -fuse-ld=$linker -Wl,-z,lazy
		check plt "$START;in_plt(;[^;]+)?$"
		(($(stacks 'concurrency@plt$') == $(stacks ';main;in_plt;[^;]*concurrency@plt$')))
		LD_BIND_NOT=1 check plt "$START;in_plt;[^;]+"
		assert_stacks "$START;in_plt;[^;]+;_dl_fixup" 1
	done
}

@test "in clone and vfork, on both sides" {
	build
	check clone "$START;in_clone;"
	check vfork "$START;in_vfork;[^;]*vfork;"
}

@test "a coroutine's stack starts with itself" {
	for flag in -fomit-frame-pointer -fno-omit-frame-pointer; do
		build "$flag"
		check coroutine '^frames;__start_context;coroutine;work$'
	done
}

@test "C++ exceptions in flight" {
	COMPILER=g++ compile throws throws.cc -O2 -fomit-frame-pointer
	record -F 5000 -- ./throws
	bpfprof export --format folded --no-inline -o folded
	# While libgcc hands over to the handler, its frame says nothing true of its callers.
	assert_json '.ledger | .complete_stacks >= .recorded * 0.9'
	refute_stacks 'incomplete.*;(main|passer);|;passer;passer;_Unwind_Raise'
	assert_stacks '^throws;_start;.*;main;passer[^;]*;thrower[^;]*;__cxa_throw;_Unwind_RaiseException' 80
}

@test "libraries that take turns at one address" {
	compile turns turns.c -fomit-frame-pointer
	compile red.so plugin.c -shared -fPIC -Dwork=red -fomit-frame-pointer
	compile blue.so plugin.c -shared -fPIC -Dwork=blue -fno-omit-frame-pointer
	record_whole ./turns dlopen 20 "$PWD"
	assert_turns 100
}

@test "Go, with and without symbols" {
	for flags in '' '-s -w'; do
		HOME=$PWD GOCACHE=$BATS_FILE_TMPDIR/go go build -ldflags="$flags" -o goroutine "$TESTS/programs/goroutine.go"
		record -- ./goroutine
		assert_stacks '^goroutine;runtime.goexit[^;]*;(main.main.[^;]*;)?main.middle;main.leaf$' 100
		refute_stacks '(incomplete\]|main.main.[^;]*|goexit[^;]*);main.leaf$'
	done
}

@test "Rust, with its inlined functions" {
	rustc -O -g -o iterators "$TESTS/programs/iterators.rs"
	record -- ./iterators
	assert_stacks '^iterators;_start;.*;iterators::main;iterators::total;.*iterators::mix' 50
	assert_json '.ledger | .recorded - .complete_stacks <= 2 + .recorded / 100'
}

@test "OpenSSL's assembly" {
	record_whole openssl speed -seconds 1 -bytes 16384 -multi 1 sha256 rsa2048
	assert_json 'samples(.dso | startswith("libcrypto")) > 500'
}

@test "the first milliseconds of many short processes" {
	record_whole sh -c 'for i in $(seq 300); do /bin/true; done'
	assert_json '.ledger.spilled > 10'
}

@test "the page faults of loading many libraries" {
	record -e page-faults -c 5 -- clang --version
	assert_json '.ledger | .recorded > 200 and .complete_stacks + .incomplete_stacks.no_room >= .recorded * 0.99'
}

@test "a long-lived program is soon walked in the kernel alone" {
	build
	record_whole ./frames deep 1500
	assert_json '.ledger | .spilled < .recorded / 5'
}

@test "tables that are evicted come back" {
	record --table-memory 1 -- clang++ -O2 -S -o /dev/null -include regex "$TESTS/programs/throws.cc"
	assert_json '.ledger | .recorded > 100 and .complete_stacks >= .recorded * 0.98'
}

@test "without tables, frame pointers are followed" {
	build -fno-asynchronous-unwind-tables -fno-omit-frame-pointer
	check deep "$START;in_deep(;deep){1000};work$"

	# In a prologue or an epilogue, the frame pointer is the caller's.
	record -- ./frames calls 300
	assert_stacks 'incomplete\];(inner|outer)$' 5
	refute_stacks ';in_calls;inner$|;main;outer$'
}

@test "with neither, the stack is cut, and the ledger says where" {
	build -fno-asynchronous-unwind-tables
	record -- ./frames deep 100
	assert_stacks '^frames;\[incomplete\];work$' 50
	refute_stacks '[^]];work$'
	assert_json '[.ledger.incomplete_in[] | select((.path | endswith("/frames")) and
		.reason == "no_frame_pointer").samples] | add >= 50'
}

@test "a malformed .eh_frame costs that binary its stacks, and no more" {
	build
	cp frames sound
	offset=$(objdump -h frames | awk '$2 == ".eh_frame" { print $6 }')
	printf '\377\377\377\177' | dd of=frames bs=1 seek=$((16#$offset)) conv=notrunc status=none
	record -- sh -c './frames alloca 100; ./sound alloca 100'
	assert_stacks '^frames;\[incomplete\];work$' 50
	assert_stacks '^sound;_start;.*;main;in_alloca;work$' 50
	assert_json '.ledger.incomplete_stacks.malformed_table >= 50'
}

#!/usr/bin/env bats
# Names in libraries, in the vDSO, and in other languages.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh.

load helpers

@test "two libraries take turns at one address, by dlopen" {
	compile_turns
	record -- ./turns dlopen 15 .
	assert_turns 100
}

@test "two libraries take turns at one address, by MAP_FIXED" {
	compile_turns
	record -- ./turns mmap 15 .
	assert_turns 100
}

@test "the vDSO" {
	programs steps
	record -- ./steps vdso=200
	assert_json 'samples(.dso == "[vdso]" and (.symbol | endswith("clock_gettime"))) > 20'
}

@test "C++ is demangled" {
	COMPILER=g++ compile mangled mangled.cc
	record -- ./mangled
	assert_due ';main;\(anonymous namespace\)::draw;shapes::Grid<double, 3>::fill$' 100
}

rust_with() {
	rustc -C opt-level=1 -C force-frame-pointers=yes "$@" "$TESTS/programs/mangled.rs"
	record -- ./mangled
	assert_due ';mangled::shapes::fill$' 100
}

@test "Rust is demangled, without its hash" {
	rust_with
}

@test "Rust's v0 scheme is demangled" {
	rust_with -C symbol-mangling-version=v0
}

@test "a name with control characters reaches no terminal" {
	programs steps
	record -- ./steps name=$'a;b\n\e[31m\xff' alpha=100
	assert_due '^a:b\\x0a\\x1b\[31m\\xff;.*;spin_alpha$' 100
	assert_json 'samples(.comm == "a;b\n\u001b[31m\\xff") | about(100)'
}

@test "a file system can be unmounted once its programs have exited" {
	programs shares
	mkdir mounted
	unshare --mount "$BPFPROF" record -e cpu-clock --interval 0.05 -- sh -c 'mount -t tmpfs none mounted &&
		cp shares mounted && mounted/shares 100 &&
		for _ in $(seq 100); do umount mounted 2>/dev/null && exit; sleep 0.05; done; false'
	analyse
	assert_due ';main;left;heavy$' 50
}

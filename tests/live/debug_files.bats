#!/usr/bin/env bats
# Names for stripped programs.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh and jq.

load helpers

# Leaves `shares` stripped, and its symbols in shares.debug.
split_shares() {
	compile shares shares.c -g "$@"
	objcopy --only-keep-debug shares shares.debug
	strip shares
}

# The names in shares.debug are not used: each function is known only by where it starts.
assert_nameless() {
	local name
	local -A at
	for name in heavy light left right; do
		at[$name]=$(nm "${1:-shares.debug}" | sed -n "s/^0*\(.*\) t $name$/shares\\\\+0x\1/p")
	done
	assert_due ";${at[left]};${at[heavy]}$" 100
	assert_due ";${at[right]};${at[light]}$" 60
	refute_stacks ';(heavy|light|stale)(;|$)'
}

# Records with the folder `debug` in place of /usr/lib/debug, for bpfprof alone.
record_with_debug_root() {
	unshare --mount sh -ec 'mount --bind debug /usr/lib/debug
		"$BPFPROF" record -e cpu-clock -- ./shares 200'
	analyse
}

@test "stripped code is DSO+0xSTART, one row for each function" {
	split_shares
	record -- ./shares 200
	assert_nameless
}

@test "START is the address, also where that is not the file offset" {
	split_shares -no-pie -fuse-ld=lld
	record -- ./shares 200
	assert_nameless
}

@test "a debuglink leads to a file beside the program" {
	split_shares -Wl,--build-id=none
	objcopy --add-gnu-debuglink=shares.debug shares
	record -- ./shares 200
	assert_shares 200
}

@test "a debuglink leads to a file in .debug, with compressed sections" {
	split_shares
	mkdir .debug
	objcopy --compress-debug-sections=zlib shares.debug .debug/shares.debug
	readelf -tW .debug/shares.debug 2>&1 | grep -q COMPRESSED
	rm shares.debug
	objcopy --add-gnu-debuglink=.debug/shares.debug shares
	record -- ./shares 200
	assert_shares 200
}

@test "a stale debug file gives no names, even with the same build id" {
	split_shares -Wl,--build-id=0x0123456789abcdef
	objcopy --add-gnu-debuglink=shares.debug shares
	mv shares.debug own.debug
	compile shares.debug shares.c -g -Wl,--build-id=0x0123456789abcdef -Dheavy=stale
	record -- ./shares 200
	assert_nameless own.debug
}

@test "a build id leads to a file under /usr/lib/debug" {
	split_shares -Wl,--build-id=0x0123456789abcdef
	install -D shares.debug debug/.build-id/01/23456789abcdef.debug
	record_with_debug_root
	assert_shares 200
}

@test "a file that is filed under another's build id gives no names" {
	split_shares -Wl,--build-id=0x0123456789abcdef
	mkdir -p debug/.build-id/01
	compile debug/.build-id/01/23456789abcdef.debug shares.c -Wl,--build-id -Dheavy=stale
	record_with_debug_root
	assert_nameless
}

@test "MiniDebugInfo gives names" {
	split_shares
	strip --strip-debug shares.debug
	xz shares.debug
	objcopy --add-section .gnu_debugdata=shares.debug.xz shares
	record -- ./shares 200
	assert_shares 200
}

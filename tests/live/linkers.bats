#!/usr/bin/env bats
# Names in what each linker makes.

load helpers

names_with() {
	compile shares shares.c "$@"
	record -- ./shares 150
	assert_shares 150
	assert_json 'samples(.symbol == "heavy" and .dso == "shares") | about(105)'
}

stubs_with() {
	compile stubs stubs.c -fno-builtin "$@"
	record -e page-faults -c 1 -- ./stubs
	assert_json 'samples(.symbol == "labs@plt" and .dso == "stubs") >= 90'
	refute_stacks ';(abs|llabs)@plt'
}

@test "ld: PIE" {
	names_with -fuse-ld=bfd -fPIE -pie
}

@test "ld: not PIE" {
	names_with -fuse-ld=bfd -fno-PIE -no-pie
}

@test "ld: static" {
	names_with -fuse-ld=bfd -static
}

@test "ld: PLT stubs" {
	stubs_with -fuse-ld=bfd
}

@test "lld: PIE" {
	names_with -fuse-ld=lld -fPIE -pie
}

@test "lld: not PIE" {
	names_with -fuse-ld=lld -fno-PIE -no-pie
}

@test "lld: static" {
	names_with -fuse-ld=lld -static
}

@test "lld: PLT stubs" {
	stubs_with -fuse-ld=lld
}

@test "mold: PIE" {
	names_with -fuse-ld=mold -fPIE -pie
}

@test "mold: not PIE" {
	names_with -fuse-ld=mold -fno-PIE -no-pie
}

@test "mold: static" {
	names_with -fuse-ld=mold -static
}

@test "mold: PLT stubs" {
	stubs_with -fuse-ld=mold
}

@test "ld: PLT stubs for indirect branch tracking, bound at once" {
	stubs_with -fcf-protection -Wl,-z,ibtplt,-z,now
}

#!/usr/bin/env bats
# Each setting of the kernel and each set of capabilities gives the right result, or the right message.

load ../live/helpers
load helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile steps steps.c
	boot rights.sh ./steps "$(command -v setpriv)"
}

has_user_code() {
	assert_stacks '^steps;_start;.*;main;.*spin_alpha$' 10
}

has_kernel_names() {
	assert_stacks '^steps;_start;.*;read_zeroes;.*sys_read_\[k\]' 10
}

has_no_kernel_names() {
	assert_stacks '^steps;_start;.*;read_zeroes;.*\[unknown\]_\[k\]$' 10
	refute_stacks '[^]]_\[k\]'
	assert_said 'no kernel names without CAP_SYSLOG'
}

@test "paranoid -1 and 0: the machine, with the kernel" {
	for level in -1 0; do
		scene "paranoid$level"
		assert_said 'ring buffer and not BPF \(stacks up to 64 KB\)'
		has_user_code
		has_kernel_names
	done
}

@test "paranoid 1: one's own processes, with the kernel" {
	scene paranoid1
	assert_said 'only 1 of the [0-9]+ processes'
	has_user_code
	has_kernel_names
}

@test "paranoid 2: their user code" {
	scene paranoid2
	assert_said 'user code only, only 1 of the'
	has_user_code
	refute_stacks '_\[k\]'
}

@test "paranoid 3: only CAP_SYS_ADMIN" {
	for name in paranoid3 paranoid3-capable; do
		refused_scene $name 'perf_event_paranoid is 3.*sysctl kernel.perf_event_paranoid=2'
	done
	assert_said '^no +sampling with BPF .*perf_event_paranoid is 3' "$BATS_FILE_TMPDIR/out/paranoid3.doctor"
	scene paranoid3-admin
	refute_said 'ring buffer'
	has_kernel_names
}

@test "each set of capabilities" {
	scene none
	assert_said 'user code only.*CAP_BPF and CAP_PERFMON are missing'
	has_user_code
	scene bpf
	assert_said 'user code only.*CAP_PERFMON is missing'
	has_user_code
	scene perfmon
	assert_said 'CAP_BPF is missing'
	has_no_kernel_names
	scene both
	refute_said 'ring buffer'
	has_user_code
	has_kernel_names
}

@test "kptr_restrict" {
	for name in restricted hidden; do
		scene $name
		has_no_kernel_names
	done
	for name in restricted-syslog hidden-both; do
		scene $name
		has_kernel_names
	done
}

@test "limits that cannot be raised" {
	refused_scene few-files 'ulimit -n'
	refused_scene little-memory 'ulimit -l'
}

@test "lockdown" {
	scene lockdown
	assert_said 'ring buffer.*lockdown for confidentiality'
	has_user_code
}

#!/usr/bin/env bats
# Whole stacks, and the reports that are made of them.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh and jq.

load helpers

@test "known shares and call graphs come out" {
	programs shares
	record -- ./shares 500
	assert_shares 500
	assert_json 'percent(.symbol == "heavy") | between(60; 78)'
	assert_json 'percent(.symbol == "light") | between(22; 38)'
	report --children -s symbol
	assert_json '.period as $all | .entries[] | select(.keys.symbol == "right") |
		.children_period / $all | between(0.4; 0.6)'
}

@test "the bare form prints a hierarchy with chains under its leaves" {
	programs shares
	assert_status 0 bpfprof --callchain --hierarchy -- ./shares 200
	assert_said '^ +100.00%  shares$' stdout
	assert_said '^ +[0-9.]+%  \[\.\] heavy$' stdout
	assert_said '\|--[0-9.]+%--left$' stdout
	assert_said '--[0-9.]+%--right$' stdout
}

@test "a stack of 1,000 frames is intact" {
	programs deep
	record -- ./deep 1000 200
	assert_due ';main;(zig;){1000}bottom$' 200
	assert_json '.ledger.incomplete_stacks.too_deep == 0'
}

@test "a stack of 2,000 frames keeps its innermost 1,024, and is marked" {
	programs deep
	record -- ./deep 2000 200
	assert_due '^deep;\[incomplete\];(zig;){1023}bottom$' 200
	refute_stacks ';main;.*;bottom$'
	assert_json ".ledger.incomplete_stacks.too_deep >= $(stacks ';bottom$')"
}

@test "the kernel's stack stands on the user's" {
	programs steps
	record -- ./steps kernel=150 alpha=50
	assert_due ';main;run;([^;]*[^]];)+entry_SYSCALL[^;]*_\[k\];.*sys_read_\[k\];' 150
	refute_stacks '_\[k\];(.*;)?[^;]*[^]]$'
	assert_json 'samples(.dso == "[kernel.kallsyms]") | about(150)'
	report -s comm --show-cpu-utilization
	assert_json '.entries[0] | .sys + .usr == .period and (.sys / .period | between(0.6; 0.9))'
	report -s parent --parent sys_read -x
	assert_json 'samples(.parent | endswith("sys_read")) | about(150)'
}

@test "a 32-bit program has its stacks" {
	compile shares shares.c -m32
	record -- ./shares 200
	assert_shares 200
}

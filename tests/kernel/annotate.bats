#!/usr/bin/env bats
# The kernel's own code, from the /proc/kcore of a guest.

load ../live/helpers

setup_file() {
	KERNEL=$(realpath "${GUEST_KERNEL:-$TESTS/../build/linux-6.1}")
	export KERNEL OUT=$BATS_FILE_TMPDIR/out
	cd "$BATS_FILE_TMPDIR" || return
	compile in_bpf in_bpf.c
	compile in_module in_module.c
	CPUS=1 "$TESTS/kernel/guest.sh" "$KERNEL/vmlinuz" "$TESTS/kernel/annotate.sh" out "$BPFPROF" \
		./in_bpf ./in_module "$KERNEL"/*.ko
	cat out/log
}

# usage: assert_whole NAME FILTER
# The annotation has all the samples that the report has for its function.
assert_whole() {
	analyse "$OUT/bpfprof.data"
	jq -e "([.instructions[].samples] | add) == $(json "samples(.symbol == $(jq .symbol "$OUT/$1.json"))")
		and .samples > 0 and all(.instructions[]; .text != \"(bad)\") and ($2)" "$OUT/$1.json"
}

@test "kcore: a function of the kernel, at its address and with its calls named" {
	assert_whole core ".instructions[0].address == \"$(cut -d' ' -f1 "$OUT/symbol")\" and
		any(.instructions[]; .text | test(\"^call .* <chacha_permute>\"))"
}

@test "kcore: a module's function has the instructions that objdump finds in its file" {
	assert_whole module '.dso == "[wp512]"'
	objdump -d --no-show-raw-insn --disassemble=wp512_process_buffer "$KERNEL/wp512.ko" |
		grep -cP ':\txor ' >theirs
	jq -e "[.instructions[] | select(.text | startswith(\"xor \"))] | length == $(<theirs)" "$OUT/module.json"
}

@test "kcore: a BPF program, while it is loaded" {
	assert_whole bpf '[.instructions[] | select(.text | startswith("imul"))] | length > 100'
	assert_said 'load the same build of it again' "$OUT/unloaded"
}

@test "another machine's kernel is refused, with what is needed" {
	assert_status 1 bpfprof annotate -i "$OUT/bpfprof.data" chacha_block_generic --symfs .
	assert_said 'no vmlinux was found, and another kernel is running; .* name its vmlinux with -k'
	assert_status 1 bpfprof annotate -i "$OUT/bpfprof.data" chacha_block_generic -k "$BPFPROF"
	assert_said 'is not the kernel that was profiled'
}

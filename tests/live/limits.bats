#!/usr/bin/env bats
# Small inputs that claim to be huge, or never end, cost little time and memory.
# The sanitizers cannot start under a limit to memory.
# bats file_tags=slow

load helpers

RECORDING=$BATS_TEST_DIRNAME/../data/version-1.data

# With half a gigabyte, and ten seconds of CPU time.
confined() (
	ulimit -v 524288 -t 10
	MALLOC_ARENA_MAX=1 exec "$BPFPROF" "$@"
)

# usage: refused REGEX ARGUMENT...
refused() {
	assert_status 1 confined "${@:2}"
	assert_said "$1"
}

@test "text that never ends" {
	refused 'line 1 is not' report -i - < <(yes)
	refused 'line 2 .* longer than 64 MiB' report -i - < <(echo 'a;b 1' && tr '\0' x </dev/zero)
	refused 'not a bpfprof recording' report -i /dev/zero
	refused 'cannot read /dev/zero: File too large' report -i "$RECORDING" -S file:///dev/zero
}

@test "folded text goes through a pipe, however much there is" {
	local name
	printf -v name '%01000d' 0
	confined export --format folded -i - < <(yes "app;$name 2" | head -n 600000) >merged
	[[ $(<merged) == "app;$name 1200000" ]]
}

@test "files that are mostly a hole" {
	head -c -50 "$RECORDING" >recording
	yes 'a;b 1' | head -n 1000 >folded
	programs perf_file
	./perf_file chains little file >perf.data
	# Its records are said to be a terabyte.
	printf '\0\0\0\0\0\1' | dd of=perf.data bs=1 seek=48 conv=notrunc status=none
	truncate -s 100G recording folded perf.data

	assert_status 0 confined report --json -i recording
	assert_said 'cut short'
	[[ $(jq '.events[0].samples' stdout) == 100 ]]
	refused 'line 1001 .* NUL byte' report -i folded
	assert_status 0 confined report --json -i perf.data
	assert_said 'cut short'
	[[ $(jq '.events[0].samples' stdout) == 600 ]]
}

@test "perf.data that inflates without end" {
	programs perf_file
	./perf_file chains little pipe >perf.data
	{
		# A compressed record with the start of a zstd frame. Each block after it is 128 KiB
		# of the byte 8, which reads as records of an unknown type.
		printf 'Q\0\0\0\0\0\16\0\x28\xb5\x2f\xfd\0\x58'
		for _ in {1..100}; do
			printf 'Q\0\0\0\0\0\x48\x9c'
			printf '\2\0\x10\x08%.0s' {1..10000}
		done
	} >>perf.data
	refused 'inflates to more than 4,096 times its size' report -i perf.data
}

# Reports on the perf.data that ./perf_file writes of itself.
report_on_self() {
	./perf_file chains little file >perf.data
	assert_status 0 confined report --json --symfs / --kallsyms /dev/null -s symbol,srcline -i perf.data
}

@test "a debug section that inflates too far is left out" {
	compile perf_file perf_file.c -g
	truncate -s 80M zeroes
	objcopy --add-section .debug_ranges=zeroes perf_file padded
	for method in zlib zlib-gnu; do
		objcopy --compress-debug-sections=$method padded perf_file
		report_on_self
		assert_said 'perf_file: its sections claim more than 256 times its size'
	done
}

@test "a symbol table that is a hole is left out" {
	local table number
	programs perf_file
	table=$(readelf -h perf_file | awk '/Start of section headers/ { print $5 }')
	number=$(readelf -SW perf_file | sed -n 's/^ *\[ *\([0-9]*\)\] .symtab.*/\1/p')
	# Its size becomes 384 MiB.
	printf '\0\0\0\x18' | dd of=perf_file bs=1 seek=$((table + 64 * number + 32)) conv=notrunc status=none
	truncate -s 1G perf_file
	report_on_self
	assert_said 'perf_file: its sections claim more than 256 times its size'
}

@test "MiniDebugInfo that inflates too far is left out" {
	programs perf_file
	mv perf_file symbols
	for size in 1M 80M; do
		truncate -s $size symbols
		xz -0 <symbols >symbols.xz
		objcopy --strip-all --add-section .gnu_debugdata=symbols.xz symbols perf_file
		report_on_self
		jq 'any(.. | strings; . == "second")' stdout >>named
	done
	[[ $(xargs <named) == 'true false' ]]
}

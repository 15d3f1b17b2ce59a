#!/usr/bin/env bats
# Inlined functions as frames, from each kind of DWARF; and debug files from debuginfod.

load helpers

WITH=';main;calling;host;between;innermost$'

check() {
	record -- ./inlined
	assert_due "$WITH" 200
}

@test "gcc and clang, DWARF 4 and 5, whole and split" {
	for COMPILER in gcc clang; do
		for flags in '-gdwarf-4' '-gdwarf-5' '-gdwarf-5 -gz' '-gdwarf-4 -gsplit-dwarf' '-gdwarf-5 -gsplit-dwarf'; do
			echo "$COMPILER $flags"
			# shellcheck disable=SC2086 # Several flags.
			compile inlined.o inlined.c -c -O2 $flags
			"$COMPILER" -o inlined inlined.o
			check
		done
	done
}

@test "DWARF that is compressed with zstd" {
	compile inlined inlined.c -O2 -g
	objcopy --compress-debug-sections=zstd inlined
	readelf -tW inlined | grep -q ZSTD
	check
}

@test "a lambda, which gcc describes inside a type inside another function" {
	COMPILER=g++ compile lambda lambda.cc -O2 -g
	record -- ./lambda
	assert_due 'lambda.*;innermost$' 200
}

@test "what dwz has moved to a shared file; never another file of that name" {
	compile inlined inlined.c -O2 -g
	cp inlined twin
	dwz -m shared.debug -r inlined twin
	check

	compile other deep.c -O2 -g
	cp other twin
	dwz -m shared.debug -r other twin
	record -- ./inlined
	assert_due ';main;host$' 200
}

@test "rows are real functions, chains have the inlined ones, and --no-inline drops those" {
	compile inlined inlined.c -O2 -g
	check
	rm inlined
	assert_json '.entries[0].keys.symbol == "host"'
	report --children
	assert_json 'any(.entries[]; .keys.symbol == "between" and .samples == 0 and .children_samples > 100)'
	bpfprof report -g >text
	assert_said '^ +between \(inlined\)$' text
	bpfprof export --format folded --no-inline -o folded
	assert_due ';main;host$' 200
}

# Leaves a stripped program here, and its debug file on a server on the loopback.
serve() {
	local port=$((20000 + RANDOM % 10000))
	mkdir served
	compile inlined inlined.c -O2 -g
	objcopy --only-keep-debug inlined served/inlined.debug
	strip inlined
	DEBUGINFOD_URLS='' start debuginfod -p $port -d :memory: -F served >server.log 2>&1
	SERVER=http://127.0.0.1:$port
	export no_proxy=127.0.0.1 DEBUGINFOD_CACHE_PATH=$PWD/cache
	eventually is_served
}

is_served() {
	rm -rf cache
	DEBUGINFOD_URLS=$SERVER debuginfod-find debuginfo ./inlined >/dev/null 2>&1 && rm -r cache
}

@test "debuginfod gives names to a recording, and only when it is asked for" {
	serve
	record -- ./inlined
	refute_stacks 'host'
	[[ ! -e cache ]]

	DEBUGINFOD_URLS=$SERVER bpfprof export --format folded -o folded 2>stderr
	assert_due "$WITH" 200
	assert_said 'debuginfod for the debug file of .*/inlined$'
}

@test "names that were downloaded when recording stay in the file" {
	serve
	DEBUGINFOD_URLS=$SERVER bpfprof record -e cpu-clock -- ./inlined
	rm -r cache inlined
	analyse
	assert_due "$WITH" 200
}

#!/usr/bin/env bats
# A saved profile gets names from the binary that ran, wherever that is now, or none.

load helpers
load perf

# The same code under other names, so that a mix-up would show.
build() {
	compile shares shares.c -g "$@"
	compile other shares.c -g -Dheavy=wrong -Dlight=amiss "$@"
}

read_back() {
	bpfprof export --format folded -o folded "$@" 2>stderr
	refute_stacks 'wrong|amiss'
}

assert_named() {
	read_back "$@"
	assert_stacks ';main;left;heavy$' 5
	refute_said 'no names for /.*/shares'
}

# usage: assert_nameless REASON [OPTION...]
assert_nameless() {
	read_back "${@:2}"
	assert_stacks ';shares\+0x[0-9a-f]+$' 10
	assert_said "no names for /.*/shares: .*$1"
}

@test "with a build id: the same build anywhere, and no other" {
	build
	perf_record -g -- ./shares 60
	mv shares kept
	assert_nameless 'it is not there'
	cp other shares
	assert_nameless 'another build id'
	mv kept shares
	assert_named

	mkdir -p "root/$PWD" flat
	cp other "root/$PWD/shares"
	assert_nameless 'another build id' --symfs root
	cp shares "root/$PWD"
	mv shares flat
	assert_named --symfs root
	assert_named --symfs flat
	assert_status 1 bpfprof report --symfs absent
}

@test "perf's copy stands in, unless it has changed too" {
	build
	perf record -q --no-bpf-event -e cpu-clock:u -g -- ./shares 60
	rm shares
	cp other shares
	assert_named
	assert_said 'shares is gone, or has changed .* the copy that perf kept'
	cp other "$(echo .debug/"$PWD"/shares/*/elf)"
	assert_nameless 'another build id'
}

@test "without a build id: only the very file, unchanged" {
	build -Wl,--build-id=none
	cp -p shares kept
	perf_record -g -- ./shares 60
	perf_record -g -o - -- ./shares 60 >pipe
	for file in perf.data pipe; do
		assert_named -i $file
	done
	cp other shares
	for file in perf.data pipe; do
		assert_nameless 'has changed' -i $file
	done
	touch -r kept other
	mv other shares
	assert_nameless 'has changed'

	mkdir -p "root/$PWD"
	mv kept "root/$PWD/shares"
	assert_named --symfs root
}

@test "a binary that is replaced while perf runs, which notes the new one's build id" {
	build
	perf_record -g -- sh -c './shares 60; mv other shares; ./shares 60'
	bpfprof export --format folded -o folded 2>stderr
	assert_said 'no names for /.*/shares: it was replaced while perf ran'
	assert_due ';shares\+0x[0-9a-f]+$' 60
	assert_due ';(wrong|amiss)$' 60

	build
	perf_record -g --buildid-mmap -- sh -c './shares 60; mv other shares; ./shares 60'
	bpfprof export --format folded -o folded 2>stderr
	assert_due ';shares\+0x[0-9a-f]+$' 60
	assert_due ';(wrong|amiss)$' 60
}

@test "a binary that is written over well after it ran, while perf still does" {
	build -Wl,--build-id=none
	perf_record -g -o - -- sh -c './shares 60; cp other shares' >pipe
	# The file's time says when perf was done; here, as soon as can be.
	touch -r shares pipe
	assert_nameless 'has changed' -i pipe
}

@test "--symfs gives a recording of a stripped binary its names, lines and inlined functions" {
	compile whole inlined.c -O2 -g
	strip -o inlined whole
	record -- ./inlined
	refute_stacks host
	id=$(readelf -n whole | sed -n 's/.*Build ID: //p')
	mkdir -p "binary/$PWD" "debug/$PWD" "rebuilt/$PWD" "by-id/usr/lib/debug/.build-id/${id:0:2}"
	cp whole "binary/$PWD/inlined"
	objcopy --only-keep-debug whole "debug/$PWD/inlined"
	cp "debug/$PWD/inlined" "by-id/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	compile "rebuilt/$PWD/inlined" inlined.c -O2 -g -Dhost=wrong
	rm inlined

	for root in binary debug by-id; do
		read_back --symfs $root
		assert_due ';main;calling;host;between;innermost$' 200
		report --symfs $root -s srcline
		assert_json '.entries[0].keys.srcline == "inlined.c:8"'
	done
	read_back --symfs rebuilt
	refute_stacks host
}

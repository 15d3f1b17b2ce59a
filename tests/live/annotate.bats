#!/usr/bin/env bats
# Annotation as text and JSON, beside objdump, addr2line and perf.

load helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile annotated annotated.c -g
	bpfprof record -q -e cpu-clock -- ./annotated
}

use_recording() {
	cp "$BATS_FILE_TMPDIR/bpfprof.data" .
	PROGRAM=$BATS_FILE_TMPDIR/annotated
}

# Builds and records a copy of the source that the test may change.
record_copy() {
	[[ -e annotated.c ]] || cp "$TESTS/programs/annotated.c" .
	gcc -O1 -g -I "$TESTS/programs" -o annotated annotated.c "$@"
	bpfprof record -q -e cpu-clock -- ./annotated
}

annotate() {
	bpfprof annotate --json "$@" >annotation.json
}

assert_annotation() {
	[[ $(jq "$1" annotation.json) == true ]] || fail "not true: $1" "$(head -c 2000 annotation.json)"
}

line_of() {
	grep -n "/\* $1 \*/" "$TESTS/programs/annotated.c" | cut -d: -f1
}

# usage: assert_as_objdump FILE [OPTION...]
# The annotation has objdump's instructions, from its first address to its end.
assert_as_objdump() {
	local first last size
	read -r first last size < <(jq -r '.instructions | "\(.[0].address) \(.[-1].address) \(.[-1].size)"' annotation.json)
	objdump -dz --no-show-raw-insn --start-address="0x$first" --stop-address=$((0x$last + size)) "$@" |
		sed -nE 's/^ *([0-9a-f]+):\t/\1 /p' >theirs
	jq -r '.instructions[] | "\(.address) \(.text)"' annotation.json >ours
	diff <(cut -d' ' -f1 theirs) <(cut -d' ' -f1 ours)
	assert_annotation '.samples > 0 and .samples == ([.instructions[].samples] | add)'
}

# After that: also its very words, but for the labels and for a displacement of zero.
assert_same_words() {
	local plain='s/ *[<#].*//; s/([ ,])0x0\(/\1(/; s/\+0x0\]/]/'
	diff <(sed -E "$plain" theirs) <(sed -E "$plain" ours)
}

@test "the hottest function has objdump's instructions, and the report's samples" {
	use_recording
	analyse
	annotate
	assert_annotation ".symbol == \"sums\" and .dso == \"annotated\" and .samples == $(json 'samples(.symbol == "sums")')"
	assert_as_objdump "$PROGRAM"
	assert_same_words
	diff <(objdump -d --no-show-raw-insn --disassemble=sums "$PROGRAM" | grep -cP '^ +[0-9a-f]+:\t') <(wc -l <ours)
	annotate sums -M intel
	assert_as_objdump "$PROGRAM" -M intel
	assert_same_words
}

@test "lines are addr2line's, and their totals are their instructions'" {
	use_recording
	annotate sums
	diff <(jq -r '.instructions[].address' annotation.json | addr2line -e "$PROGRAM" | cut -d' ' -f1) \
		<(jq -r '.instructions[] | "\(.file):\(.line)"' annotation.json)
	# shellcheck disable=SC2016
	assert_annotation '.instructions as $all | all(.lines[]; .line as $line |
		.samples == ([$all[] | select(.line == $line).samples] | add // 0))'
	assert_annotation "[.instructions[] | select(.line == $(line_of STIR)).inlined | map([.symbol, .line])] |
		unique == [[[\"stir\", $(line_of CALL)]]]"
	assert_annotation "(.lines | map({key: (.line | tostring), value: .}) | from_entries) |
		.[\"$(line_of CALL)\"].total_samples == .[\"$(line_of CALL)\"].samples + .[\"$(line_of STIR)\"].samples"

	local total
	total=$(jq ".lines[] | select(.line == $(line_of CALL)).total_samples" annotation.json)
	annotate sums --no-inline
	assert_annotation "all(.instructions[]; .inlined == null) and any(.lines[]; .line == $(line_of CALL) and .samples == $total)"
}

@test "text has the hottest lines first, then source, labels, names and arrows" {
	use_recording
	assert_status 0 bpfprof annotate
	[[ ! -s stderr ]]
	annotate
	grep -A1 '^Hottest lines$' stdout >hottest
	assert_said "%  annotated.c:$(jq '.lines | sort_by(-.period)[0].line' annotation.json)  " hottest
	assert_said "annotated.c:$(line_of STIR)  \[inlined stir\]  return value / divisor" stdout
	assert_said 'call +[0-9a-f]+ <callee>$' stdout
	assert_said 'call +[0-9a-f]+ <strlen@plt>$' stdout
	assert_said '\(%rip\).*# [0-9a-f]+ <divisor>$' stdout

	local target
	target=$(jq -r 'first(.instructions[] | select(.text | startswith("jne"))).target' annotation.json)
	assert_said "┌→ +$target:" stdout
	assert_said "└─ +[0-9a-f]+:  jne +$target <\+0x" stdout
	refute_said $'[\e\t]' stdout
}

@test "perf's flags choose the numbers and what is shown" {
	use_recording
	annotate callee
	local address samples period
	read -r address samples period < <(jq -r '.instructions | max_by(.samples) | "\(.address) \(.samples) \(.period)"' annotation.json)
	assert_status 0 bpfprof annotate -n -l -s callee --stdio2
	assert_said "^ *$samples .* $address:" stdout
	assert_status 0 bpfprof annotate callee --show-total-period --no-source -q
	assert_said "^ *$period .* $address:" stdout
	refute_said '^#|^ {8}.*annotated.c' stdout
	assert_status 0 bpfprof annotate callee -P --asm-raw --stdio-color always
	assert_said "  $TESTS/programs/annotated.c:" stdout
	assert_said ':  c3 +ret' stdout
	assert_said $'\e\\[31m' stdout
	analyse
	assert_status 0 bpfprof annotate callee --percent-type global-hits
	assert_said "^ *$(awk "BEGIN { printf \"%.2f\", 100 * $samples / $(json .samples) }")% .* $address:" stdout
	assert_status 2 bpfprof annotate -M mips
	assert_status 2 bpfprof annotate sums callee
}

@test "the source alone has a total for each line" {
	use_recording
	annotate
	assert_status 0 bpfprof annotate --source-only -n
	local samples
	samples=$(jq ".lines[] | select(.line == $(line_of STIR)).samples" annotation.json)
	assert_said "^ *$samples +$samples +$(line_of STIR) {10}return value / divisor" stdout
	refute_said '%e[a-d]x' stdout
}

@test "counts are perf annotate's, on the same perf.data" {
	use_recording
	HOME=$PWD perf record -q -N --no-bpf-event -e cpu-clock -o perf.data "$PROGRAM"
	local symbol
	for symbol in sums callee; do
		annotate -i perf.data "$symbol"
		HOME=$PWD perf annotate -i perf.data --stdio -n -s "$symbol" |
			sed -nE 's/^ +([0-9]+) : +([0-9a-f]+): .*/\2 \1/p' >theirs
		grep -qv ' 0$' theirs
		diff theirs <(jq -r '.instructions[] | "\(.address) \(.samples)"' annotation.json)
	done
	annotate -i perf.data stir
	assert_annotation '.symbol == "sums"'
}

@test "a perf.data's kernel functions are candidates too, also from a pipe" {
	HOME=$PWD perf record -q -N --no-bpf-event -e cpu-clock -o perf.data \
		dd if=/dev/urandom of=/dev/null bs=64k count=500 status=none
	local hottest
	hottest=$(bpfprof report -i perf.data --json -s dso,symbol | jq -r '.events[0].entries[0].keys.symbol')
	: >vmlinux
	assert_status 1 bpfprof annotate -i perf.data -k vmlinux
	assert_said "cannot annotate [^ ]+ in \[kernel.kallsyms\]: cannot read vmlinux"
	assert_status 1 bpfprof annotate -i - -k vmlinux "$hottest" -d '[kernel.kallsyms]' <perf.data
	assert_said "cannot annotate $hottest in |'$hottest' is ambiguous"
}

@test "AVX-512 and i386, in both syntaxes" {
	local flag
	for flag in -m64 -m32; do
		compile vectors vectors.c "$flag" -no-pie -fno-pic
		bpfprof record -q -e cpu-clock -- ./vectors
		annotate vectors
		assert_as_objdump vectors
		assert_same_words
		assert_said 'vpternlogd .*%zmm3\{%k1\}\{z\}' ours
		annotate vectors -M intel
		assert_as_objdump vectors -M intel
		assert_said 'vpcmpeqb k1,zmm6,ZMMWORD PTR \[edi\]' ours
	done
}

@test "a stripped function goes by its address, and has no source" {
	record_copy
	local start
	start=$(nm annotated | sed -nE 's/^0*([0-9a-f]+) T sums$/\1/p')
	annotate sums
	jq '[.instructions[].address]' annotation.json >whole
	strip annotated
	bpfprof record -q -e cpu-clock -- ./annotated
	annotate "annotated+0x$start"
	diff whole <(jq '[.instructions[].address]' annotation.json)
	assert_annotation 'all(.instructions[]; .file == null)'
	assert_annotation 'any(.instructions[]; .text | test("^call +([0-9a-f]+) <annotated\\+0x\\1>$"))'
	assert_status 0 bpfprof annotate
	assert_said '^# No source: .* compile with -g' stdout
	assert_status 1 bpfprof annotate --source-only
}

@test "the C library, the vDSO, and calls through the offset table" {
	use_recording
	annotate -d libc.so.6
	assert_as_objdump "$(jq -r .path annotation.json)"

	compile clocks clocks.c -fno-plt
	bpfprof record -q -e cpu-clock -- ./clocks
	annotate -d '[vdso]'
	assert_annotation '.dso == "[vdso]" and .samples > 5 and all(.instructions[]; .text != "(bad)")'

	record_copy -fno-plt
	assert_status 0 bpfprof annotate sums
	assert_said 'call +\*0x[0-9a-f]+\(%rip\)  # [0-9a-f]+ <strlen@got>$' stdout
}

@test "only the samples that pass the filters count" {
	compile annotated annotated.c
	ln -s annotated other
	record -- sh -c './annotated; ./other'
	annotate sums --comms other
	assert_annotation ".samples == $(json 'samples(.symbol == "sums" and .comm == "other")') and .samples > 50"
	assert_status 1 bpfprof annotate sums --comms nobody
	assert_said 'pass the filters'
}

@test "a name that is ambiguous, inlined or without samples" {
	compile first.o namesake.c -c -DFIRST
	compile namesakes namesake.c first.o
	bpfprof record -q -e cpu-clock -- ./namesakes
	assert_status 1 bpfprof annotate helper
	assert_said "'helper' is ambiguous"
	local address
	for address in $(nm namesakes | sed -nE 's/^0*([0-9a-f]+) t helper$/\1/p'); do
		assert_said "namesakes\+0x$address \([0-9]+"
		annotate "namesakes+0x$address"
		assert_annotation ".symbol == \"helper\" and .instructions[0].address == \"$address\""
	done
	[[ -n $address ]]

	use_recording
	annotate stir
	assert_annotation '.symbol == "sums"'
	assert_status 1 bpfprof annotate calle
	assert_said "fell in 'calle'; try callee \([0-9]+ samples\)"
	assert_status 1 bpfprof annotate nowhere
	assert_said 'try sums \([0-9]+ samples\), '
	[[ ! -s stdout ]]
}

@test "a rebuilt binary is refused by name, and its old build is found under --symfs" {
	local flag
	for flag in -Wl,--build-id=none -Wl,--build-id; do
		record_copy "$flag"
		mkdir -p "root$PWD"
		cp annotated "root$PWD"
		gcc -O2 -I "$TESTS/programs" -o annotated annotated.c "$flag"
		assert_status 1 bpfprof annotate sums
		assert_said "cannot annotate sums in $PWD/annotated: it has changed"
		[[ ! -s stdout ]]
		annotate sums --symfs root
		assert_as_objdump "root$PWD/annotated"
	done
	rm annotated
	assert_status 1 bpfprof annotate
	assert_said 'it is not there'
	annotate --skip-missing -d annotated,libc.so.6
	assert_annotation '.dso == "libc.so.6"'
}

@test "samples of another build are left out, and owned up to" {
	sed 's/i < 100000/i < 100001/' "$TESTS/programs/annotated.c" >annotated.c
	record_copy
	mv bpfprof.data old.data
	rm annotated.c
	record_copy
	annotate sums
	local samples
	samples=$(jq .samples annotation.json)
	assert_status 0 bpfprof annotate sums -i old.data -i bpfprof.data
	assert_said "^# Samples: $samples of" stdout
	assert_said 'warning: [0-9]+ samples of another build of annotated are left out'
}

@test "a source file that is newer, moved or no file" {
	record_copy
	touch -d tomorrow annotated.c
	assert_status 0 bpfprof annotate
	assert_said "warning: annotated.c is newer than the binary"
	assert_said '^# Warning: .*annotated.c is newer' stdout
	annotate
	assert_annotation '.files[0].newer'

	mkdir moved
	mv annotated.c moved
	mkfifo annotated.c
	assert_status 0 bpfprof annotate
	assert_said '^# No source: .*annotated.c: it is not a regular file' stdout
	assert_said " annotated.c:$(line_of SECOND)$" stdout
	assert_status 0 bpfprof annotate --prefix moved --prefix-strip 100
	assert_said 'SECOND' stdout
}

@test "source as Windows saves it reads the same, and its bytes stay text" {
	sed $'s/SECOND/\e]0;title\a\xff/' "$TESTS/programs/annotated.c" >annotated.c
	record_copy
	bpfprof annotate --source-only >plain
	assert_said '\\x1b\]0;title\\x07\\xff' plain
	sed -i $'s/$/\r/; 1s/^/\xef\xbb\xbf/' annotated.c
	touch -r annotated annotated.c
	bpfprof annotate --source-only | diff plain -
	annotate
	assert_annotation 'any(.lines[]; .text | contains("\u001b]0;title"))'
}

@test "a user's program cannot have root show a file that the user may not read" {
	record_copy
	chown 65534:65534 annotated
	chmod 600 annotated.c
	assert_status 0 bpfprof annotate
	assert_said "the binary's owner may not read it" stdout
	refute_said SECOND stdout
	chown 65534 annotated.c
	assert_status 0 bpfprof annotate
	assert_said SECOND stdout
}

@test "folded text has no code" {
	echo 'app;main;work 10' >folded
	assert_status 1 bpfprof annotate -i folded work
	assert_said 'cannot annotate work.*folded text'
}

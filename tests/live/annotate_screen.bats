#!/usr/bin/env bats
# The screen of an annotation, on a real terminal.

load helpers
load screen

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	compile annotated annotated.c -g
	ln -s annotated other
	bpfprof record -q -e cpu-clock -- sh -c './annotated; ./other'
	bpfprof annotate --json >sums.json
	bpfprof annotate --json callee >callee.json
	export DATA=$PWD
}

# Whether the middle one of the list's 19 rows is selected, and is that instruction.
centred_on() {
	look
	sed -n 14p screen | grep -qE "^>.* $1:  "
}

expect_centred_on() {
	eventually centred_on "$1" || fail "$(cat screen)"
}

# usage: hot RANK [FILE]: the address of that hot instruction.
hot() {
	jq -r ".instructions | map(select(.samples > 0)) | sort_by(-.period)[$1].address" "$DATA/${2:-sums}.json"
}

# usage: first_with TEXT FIELD
first_with() {
	jq -r "first(.instructions[] | select(.text | contains(\"$1\"))).$2" "$DATA/sums.json"
}

@test "it opens centred on the hottest instruction, and Tab goes round the hot ones" {
	open "annotate -i $DATA/bpfprof.data"
	expect_centred_on "$(hot 0)"
	expect '^ sums in ' "^ Samples: $(jq .samples "$DATA/sums.json") of event 'cpu-clock'" '^ annotated.c:[0-9]+'
	press Tab
	expect_centred_on "$(hot 1)"
	press BTab
	expect_centred_on "$(hot 0)"
	press BTab
	expect_centred_on "$(hot -1)"
	press Tab
	expect_centred_on "$(hot 0)"
	press End
	expect '^>.*ret$'
	press H
	expect_centred_on "$(hot 0)"
	press q
	expect '^ status 0$' '!sums'
}

@test "the last instruction can be centred too" {
	open "annotate -i $DATA/bpfprof.data"
	expect '^ sums in '
	press / ':  ret' Enter
	expect_centred_on "$(first_with ret address)"
	quit
}

@test "Enter follows jumps, calls and stubs, and Esc comes back" {
	local jump
	jump=$(first_with jne address)
	open "annotate -i $DATA/bpfprof.data"
	expect '^ sums in '
	press / "$jump:" Enter
	expect_centred_on "$jump"
	press Enter
	expect_centred_on "$(first_with jne target)"
	press Escape
	expect_centred_on "$jump"

	press / '<callee>' Enter Enter
	expect '^ callee in ' "^>.* $(hot 0 callee):  "
	press / ':  ret' Enter Enter
	expect '^ sums in ' '^>.*call .*<callee>'
	press / 'strlen@plt' Enter Enter
	expect '^ strlen@plt in ' 'jmp +\*.*<strlen@got>'
	press Escape
	expect '^ sums in '
	press Home Enter
	expect 'Enter follows a jump or a call'
	quit
}

@test "source, line numbers, addresses and numbers can be switched" {
	local address offset samples period
	address=$(hot 0 callee)
	offset=$(printf %x $((0x$address - 0x$(jq -r '.instructions[0].address' "$DATA/callee.json"))))
	read -r samples period < <(jq -r ".instructions[] | select(.address == \"$address\") | \"\(.samples) \(.period)\"" "$DATA/callee.json")
	open "annotate -i $DATA/bpfprof.data callee"
	expect 'annotated.c:[0-9]+  value \+= value / divisor;' "^> *[0-9.]+% .* $address:"
	press k
	expect '^ +value \+= value / divisor;'
	press s
	expect '!value' "^>.* $address:"
	press o
	expect "^>.* $offset:  "
	press t
	expect '^ +Period ' "^> *$period "
	press t
	expect '^ Samples  ' "^> *$samples "
	press k S
	expect '^ Samples  Source$' "^> *[0-9]+  $(jq ".instructions[] | select(.address == \"$address\").line" "$DATA/callee.json")  "
	press Enter
	expect "^>.* $offset:  "
	press '?'
	expect 'Shift-Tab' 'only the source'
	quit
}

@test "from the rows it takes one key, and counts only the samples of the zoom" {
	local samples
	samples=$(bpfprof annotate -i "$DATA/bpfprof.data" --json --comms annotated | jq .samples)
	open "report -i $DATA/bpfprof.data -M intel"
	expect '^>.*\[\.\] sums'
	press a
	expect_centred_on "$(hot 0)"
	expect "^ Samples: $(jq .samples "$DATA/sums.json") of" '!%e[a-d]x' 'e[a-d]x'
	press q
	expect 'Overhead'
	grep -qE '^>.*%  annotated ' screen || press Down
	expect '^>.*%  annotated .*sums'
	press t a
	expect '^ sums in ' "^ Samples: $samples of"
	quit
}

@test "a source file that is newer or gone is flagged, and a rebuilt binary refused" {
	cp "$TESTS/programs/annotated.c" .
	gcc -O1 -g -I "$TESTS/programs" -o annotated annotated.c
	bpfprof record -q -e cpu-clock -- ./annotated
	touch -d tomorrow annotated.c
	open report
	expect '^>.*\[\.\] sums'
	press a
	expect '^ sums in ' '^ annotated.c is newer than the binary'
	mv annotated.c moved.c
	press q a
	expect '^ annotated.c:[0-9]+' 'No source: cannot read'
	gcc -O2 -I "$TESTS/programs" -o annotated moved.c
	press q a
	expect 'Overhead' 'cannot annotate sums'
	quit
}

@test "in top it stays where it is, while the counts change" {
	start sh -c "while :; do $DATA/annotated; done"
	open "top -e cpu-clock --comms annotated --symbols sums"
	expect '^>.*\[\.\] sums'
	press a
	expect '^ sums in '
	press / '<callee>' Enter
	expect '^>.*<callee>'
	expect "!^$(grep '^ Samples: ' screen)$" '^ Samples: [1-9]' '^>.*<callee>'
	quit
}

@test "a call into a library leads past its stub" {
	compile libred.so plugin.c -shared -fPIC -Dwork=red
	printf '%s\n' '#include "spin.h"' 'void red(long (*)(void), long);' \
		'int main(void) { red(cpu_microseconds, 50); SPIN(50); }' |
		gcc -O1 -I "$TESTS/programs" -xc -o caller - -L. -lred -Wl,-rpath,"$PWD"
	bpfprof record -q -e cpu-clock -- ./caller
	open 'annotate main'
	expect '^ main in '
	press / 'red@plt' Enter Enter
	expect '^ red in .*libred.so' '^> *[0-9.]+% '
	quit
}

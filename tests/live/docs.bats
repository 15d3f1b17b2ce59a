#!/usr/bin/env bats
# Runs the commands of the README, of docs/ and of the man pages. A block that cannot be run has
# `<!-- not run: REASON -->` on the line before it; of that, only bpfprof's options are tried.
# bats file_tags=slow

load helpers
load install

# What the pages take for granted: programs, and the files of earlier runs.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	mkdir -p bin given/series
	compile app shares.c -g -Dheavy=parse
	cp "$TESTS/live/docs_bpfprof.sh" bin/bpfprof
	# shellcheck disable=SC2016 # It is a script.
	printf '#!/bin/sh\n[ "$1" = bpfprof ] && exec "$@"\n' >bin/sudo
	printf '#!/bin/sh\nexec "%s/app" 60\n' "$PWD" | tee given/app{,-old,-new} >/dev/null
	chmod +x bin/* given/app*
	cp -r "$ROOT/examples" given

	# Of the default event, as those are that it is compared with.
	bpfprof record -q -o recording -- ./app 300
	HOME=$PWD perf record -q -g -e cpu-clock --no-bpf-event -o given/perf.data -- ./app 100
	tee given/{bpfprof.data{,.old},old.data,new.data} \
		given/series/web1.2026{0228,0301}T12{00,05}00.000Z <recording >/dev/null
}

# usage: blocks PAGE run|skipped|text
blocks() {
	awk -v wanted="$2" '
		/^```/ && inside { inside = 0; next }
		/^```/ {
			inside = 1
			kind = $0 != "```sh" && FILENAME !~ /scd$/ ? "text" : \
				before ~ /^<!-- not run: .+ -->$/ ? "skipped" : "run"
			next
		}
		inside && kind == wanted
		{ before = $0 }' "$1"
}

# usage: run_page PAGE
# Its blocks run in turn, in one shell. That has no network, and a pid namespace of its own, so that
# "the machine" is only what it has started. The files `stdout` and `stderr` get what they print.
run_page() {
	blocks "$1" run | sed 's|/var/lib/bpfprof|series|' >script
	[[ -s script ]] || return 0
	rm -rf work
	cp -r "$BATS_FILE_TMPDIR/given" work
	# shellcheck disable=SC2016 # The script expands it.
	! grep -qF '$PID' script || sed -i "1i '$BATS_FILE_TMPDIR/app' 600000 \& PID=\$!" script
	(cd work && HOME=$PWD PATH=$BATS_FILE_TMPDIR/bin:$PATH timeout -s KILL 300 \
		unshare --net --pid --kill-child --mount-proc bash -euxo pipefail ../script) \
		</dev/null >stdout 2>stderr || fail "in $1"
}

@test "the commands of the README and the docs work" {
	local page
	for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
		[[ $page == */tour.md ]] || run_page "$page"
	done
}

@test "the examples of the man pages work" {
	local page
	for page in "$ROOT"/man/*.scd; do
		run_page "$page"
		[[ -s script ]]
	done
}

@test "the tour finds the line, and proves the fix" {
	run_page "$ROOT/docs/tour.md"
	assert_said '^ +main$' stdout
	assert_said '% +words\.c:3[01] ' stdout
	assert_said '^# New total: .*\(-[5-9][0-9]\.[0-9]%, significant\)' stdout
	# The lines that it quotes are those of the program.
	sed -nE 's/^.*% +words\.c:([0-9]+)  /\1 /p' "$ROOT/docs/tour.md" >quoted
	awk '{ $1 = $1; print NR, $0 }' "$ROOT/examples/words.c" >lines
	[[ -s quoted ]]
	assert_status 1 grep -vxFf lines quoted
}

@test "a command that is wrong fails its page" {
	# shellcheck disable=SC2016 # It is Markdown.
	printf '```sh\nbpfprof report --sort colour | cat\nbpfprof report\n```\n' >page.md
	run run_page page.md
	((status == 1))
	assert_said "colour"
}

@test "the blocks that cannot run have options that exist, and no command hides in plain text" {
	local page line
	for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
		while read -r line; do
			(cd "$BATS_FILE_TMPDIR/given" && PATH=../bin:$PATH ONLY_PARSE=1 bash -c "$line" >/dev/null)
		done < <(blocks "$page" skipped | grep '^bpfprof ')
		blocks "$page" text >plain
		refute_said '^(\$ |sudo |bpfprof )' plain
	done
}

@test "links lead somewhere, and the README leads to each page" {
	local page link file
	for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
		[[ $page == */README.md ]] || assert_said "\(docs/${page##*/}\)" "$ROOT/README.md"
		for link in $(grep -oE '\]\([^):]+\)' "$page" | tr -d ']()'); do
			file=${page%/*}/${link%#*}
			[[ $link != \#* ]] || file=$page
			[[ -f $file ]] || fail "$page: no $link"
			[[ $link != *\#* ]] || sed -nE 's/^#+ //p' "$file" | tr 'A-Z ' a-z- | tr -cd 'a-z0-9_\n-' |
				grep -qxF -- "${link#*#}" || fail "$page: no $link"
		done
	done
}

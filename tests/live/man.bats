#!/usr/bin/env bats
# The installed man pages, as man shows them, against --help and the parser.
# bats file_tags=slow
# shellcheck disable=SC2016 # Backquotes are Markdown's.

load helpers
load install

setup_file() {
	install_for_file
}

# usage: show [COMMAND]
show() {
	MANPATH=$PREFIX/share/man MANWIDTH=300 LC_ALL=C man --warnings --nh --nj "bpfprof${1:+-$1}"
}

# usage: section TITLE, of standard input.
section() {
	sed -n "/^$1\$/,/^[A-Z]/{/^[A-Z]/!p}"
}

words() {
	tr -s ' \n' '\n' | grep .
}

# usage: agree COMMAND HELP
# Whether the page has the synopsis and the options of that file, word for word, and no others.
agree() {
	show "$1" >page 2>stderr
	[[ ! -s stderr ]] &&
		diff <(head -n1 "$2" | cut -d: -f2 | words) <(section SYNOPSIS <page | words) &&
		diff <(sed -nE '/^Sort keys:/q; /^[A-Z].*:$/,$ { s/:$//; p }' "$2" | words) \
			<(section OPTIONS <page | grep -v 'The sort keys are' | words)
}

@test "each command has a page, which agrees with its help" {
	local command
	for command in '' $(commands); do
		bpfprof ${command:+"$command"} --help >help
		agree "$command" help || fail "of bpfprof $command"
		assert_said '^EXAMPLES' page
	done
	diff <(commands | sort) <(cd "$PREFIX/share/man/man1" && printf '%s\n' bpfprof-* | sed -E 's/^bpfprof-|\.1$//g' | sort)
	diff <(commands) <(show | section COMMANDS | sed -nE 's/^ +bpfprof-(.*)\(1\)$/\1/p')
}

@test "an option that is added, dropped or reworded is noticed" {
	local change
	for change in '/--keep/a\      --brand-new  does more' /--keep/d 's/(999)/(997)/'; do
		bpfprof record --help | sed "$change" >help
		assert_status 1 agree record help
	done
}

@test "the page of report explains each sort key, and no other" {
	local key
	show report | section 'SORT KEYS' | grep -E '^ {7}[a-z]' | tr -d , | words | sort >explained
	bpfprof report --help | sed '1,/^Sort keys:/d' | words | sort >keys
	[[ -s keys && -z $(comm -13 explained keys) ]]
	while read -r key; do
		bpfprof report -i "$TESTS/data/version-1.data" --sort "$key" --stdio >/dev/null 2>stderr ||
			assert_said 'the samples have no'
	done <explained
}

@test "the options that prose names are in the help" {
	local command
	for command in '' $(commands); do
		bpfprof ${command:+"$command"} --help
	done | grep -oE -- ' --?[a-zA-Z][a-z-]*' | cut -c2- | sort -u >known
	{
		grep -ohE '\*--?[a-zA-Z][a-z-]*' "$ROOT"/man/*.scd
		grep -ohE '`--?[a-zA-Z][a-z-]*' "$ROOT"/docs/{usage,reports,browser,annotate,off-cpu,always-on}.md
	} | cut -c2- | sort -u >named
	[[ -s named ]]
	diff /dev/null <(comm -13 known named)
}

@test "the options that are there for perf's users are accepted" {
	local command options rows=0
	while read -r command options; do
		# shellcheck disable=SC2086 # Each is a word.
		bpfprof "$command" $options --help >/dev/null
		((++rows))
	done < <(sed -n '/^These are accepted/,/^## /{/^| `/{s/(.*)//; s/[|`,]//g; p}}' "$ROOT/docs/from-perf.md")
	((rows == 3))
}

#!/usr/bin/env bats
# The installed completion, at the prompts of bash and zsh.
# bats file_tags=slow
# shellcheck disable=SC2016 # What is typed is for the other shell to expand, or not.

load helpers
load screen
load install

setup_file() {
	install_for_file
}

# usage: completes TYPED [LINE]
# Tab turns what was typed into LINE, or leaves it. The mark behind it shows that the shell is done.
completes() {
	press C-u C-l "$1" Tab " #$((++ASKED))"
	expect " #$ASKED$"
	tr -s ' ' <screen | grep -qxF -- " > ${2:-$1} #$ASKED" || fail "not: ${2:-$1}" "$(cat screen)"
}

# usage: open_shell COMMAND SETUP
open_shell() {
	mkdir -p sources
	touch sour.txt 'old run.data'
	cat >bpfprof.data <<-'EOF'
		server;main;serve;std::map<int, int>::find 5
		worker;main;parse_line 3
		worker;main;evil$(touch planted) 1
	EOF
	echo 'other;main;deflate 1' >other.folded
	open_terminal 150 50 "env -i TERM=screen HOME=$PWD PATH=$PREFIX/bin:/usr/bin:/bin XDG_DATA_DIRS=$PREFIX/share $1"
	enter "$2; PS1='> '"
	expect '^ >$'
}

check_completion() {
	local command
	for command in $(commands); do
		completes "bpfprof ${command%?}" "bpfprof $command"
	done

	# Each command has its own options.
	completes 'bpfprof --callch' 'bpfprof --callchain'
	completes 'bpfprof report --hier' 'bpfprof report --hierarchy'
	completes 'bpfprof record --hier'
	completes 'bpfprof record -F 99 -aq --off' 'bpfprof record -F 99 -aq --off-cpu'
	completes 'bpfprof record -e sched:sched_switch --freq=9 --off' 'bpfprof record -e sched:sched_switch --freq=9 --off-cpu'
	completes 'bpfprof diff a b --disp' 'bpfprof diff a b --displacement'
	completes "$PREFIX/bin/bpfprof top --zer" "$PREFIX/bin/bpfprof top --zero"

	completes 'bpfprof report -s srcl' 'bpfprof report -s srcline'
	completes 'bpfprof report --sort comm,dso,inl' 'bpfprof report --sort comm,dso,inlined'
	completes 'bpfprof top --sort=+cmdl' 'bpfprof top --sort=+cmdline'
	completes 'bpfprof report --fields overh' 'bpfprof report --fields overhead'
	completes 'bpfprof report -g caller,frac' 'bpfprof report -g caller,fractal'
	completes 'bpfprof export --format s' 'bpfprof export --format svg'
	completes 'bpfprof diff --format h' 'bpfprof diff --format html'
	completes 'bpfprof diff -c r' 'bpfprof diff -c ratio'
	completes 'bpfprof annotate --percent-type global-h' 'bpfprof annotate --percent-type global-hits'
	completes 'bpfprof record -e page-faults,cpu-cl' 'bpfprof record -e page-faults,cpu-clock'
	completes 'bpfprof -ae sched:sched_swi' 'bpfprof -ae sched:sched_switch'
	completes 'bpfprof list task-cl' 'bpfprof list task-clock'
	completes 'bpfprof -u nobod' 'bpfprof -u nobody'

	completes 'bpfprof report -i oth' 'bpfprof report -i other.folded'
	completes 'bpfprof export --output=oth' 'bpfprof export --output=other.folded'
	completes 'bpfprof diff ol' 'bpfprof diff old\ run.data'
	completes 'bpfprof report --symfs sou' "bpfprof report --symfs sources$FOLDER_MARK"
	completes 'bpfprof report --max-stack oth'

	# Names come from the input.
	completes 'bpfprof annotate pars' 'bpfprof annotate parse_line'
	completes 'bpfprof annotate -i other.folded d' 'bpfprof annotate -i other.folded deflate'
	completes 'bpfprof report -n other.folded --comms o' 'bpfprof report -n other.folded --comms other'
	completes 'bpfprof report --comms server,w' 'bpfprof report --comms server,worker'
	completes 'bpfprof report --callees se' 'bpfprof report --callees serve'
	completes 'bpfprof annotate std::m' 'bpfprof annotate std::map\<int,\ int\>::find'
	completes "bpfprof annotate 'std::m" "bpfprof annotate 'std::map<int, int>::find'"
	completes 'bpfprof annotate ev' 'bpfprof annotate evil\$\(touch\ planted\)'
	[[ ! -e planted ]]

	# The program to profile, and then its own arguments.
	completes 'bpfprof sha256su' 'bpfprof sha256sum'
	completes 'bpfprof record -F 99 sha256su' 'bpfprof record -F 99 sha256sum'
	completes 'bpfprof record -e cs:u --freq=9 -- sha256su' 'bpfprof record -e cs:u --freq=9 -- sha256sum'
	completes 'bpfprof -g -- cat oth' 'bpfprof -g -- cat other.folded'
	completes 'bpfprof record cat --off'
	completes 'sudo bpfprof record --off' 'sudo bpfprof record --off-cpu'
}

@test "bash" {
	open_shell 'bash --norc' '. /usr/share/bash-completion/bash_completion'
	FOLDER_MARK=/ check_completion
}

@test "zsh" {
	open_shell 'zsh -f' "fpath=($PREFIX/share/zsh/site-functions \$fpath); autoload compinit; compinit -uD; bindkey -e"
	FOLDER_MARK='' check_completion
}

@test "each word that the help offers as a value is accepted" {
	local command option value count=0
	for command in '' $(commands); do
		while read -r option value; do
			bpfprof ${command:+"$command"} "$option=$value" --help >/dev/null
			[[ $option != --format ]] || bpfprof export -i "$TESTS/data/version-1.data" --format "$value" >/dev/null
			((++count))
		done < <(bpfprof ${command:+"$command"} --help | sed -z 's/\n \{12\}/  /g' |
			awk 'match($0, /--[a-z-]+/) { option = substr($0, RSTART, RLENGTH)
				while (match($0, /[a-z_-]+(\|[a-z_-]+)+/)) {
					n = split(substr($0, RSTART, RLENGTH), words, "|")
					$0 = substr($0, RSTART + RLENGTH)
					while (n) print option, words[n--]
				} }')
	done
	((count > 50))
}

# Completion for bpfprof, on bash-completion. Commands, options and their values come from the
# --help of the program that is being completed.
# shellcheck shell=bash disable=SC2034,SC2154 # bash-completion reads and sets variables of its caller.

# usage: _bpfprof_read_help [COMMAND]
# Sets help and the array options, in which each name has "VALUE  its help".
_bpfprof_read_help() {
	local line name pattern='^ +(-[^ ,]+(, -[^ ]+)?)(.*)'
	help=$("$program" "$@" --help 2>/dev/null) || return
	while IFS= read -r line; do
		[[ $line =~ $pattern ]] || continue
		for name in ${BASH_REMATCH[1]/,/}; do
			options[$name]=${BASH_REMATCH[3]# }
		done
	done <<<"${help//$'\n'            /  }"
}

# usage: _bpfprof_recorded KEY [OPTION]
# What that key has in the files that the command line names. An input may be a pipe: leave it be.
_bpfprof_recorded() {
	local i word option inputs=() stacks=()
	[[ $help != *'[--] COMMAND'* ]] || return
	[[ ${2-} != --calle[er]s ]] || stacks=(--children)
	for ((i = 2; i < ${#words[@]}; i++)); do
		_bpfprof_wants_value "${words[i - 1]}" && [[ $option != @(-i|--input|--old|--new) ]] && continue
		word=${words[i]#--input=} word=${word//[\\\'\"]/} word=${word/#\~/$HOME}
		((i != cword)) && [[ -f $word ]] && inputs+=(-i "$word")
	done
	DEBUGINFOD_URLS='' "$program" report -q "${inputs[@]}" "${stacks[@]}" --fields "$1" \
		--field-separator '\t' 2>/dev/null </dev/null | sed 's/^\[.\] //'
}

# usage: _bpfprof_values 'VALUE  its help' [OPTION]
_bpfprof_values() {
	case ${1%%[ ,]*} in
	KEYS) grep -oE '[a-z_]+' <<<"${help##*Sort keys:}" ;;
	EVENT) "$program" list -q 2>/dev/null ;;
	COMM) _bpfprof_recorded comm ;;
	DSO) _bpfprof_recorded dso ;;
	SYMBOL) _bpfprof_recorded symbol "${2-}" ;;
	PID) ps -e -o pid= | tr -d ' ' ;;
	TID) ps -eL -o tid= | tr -d ' ' ;;
	USER) compgen -u ;;
	esac
	grep -oE '^[a-z]+( |$)|[a-z_-]+(\|[a-z_-]+)+' <<<"$1" | tr -d ' ' | tr '|' '\n'
}

# usage: _bpfprof_offer 'VALUE  its help' [OPTION]
# Names in a recording are anyone's, so they are quoted and never expanded.
_bpfprof_offer() {
	local value before='' typed=${cur//\\/}
	typed=${typed#\'}
	case ${1%% *} in
	FILE*) _filedir; return ;;
	DIR | CGROUP*) _filedir -d; return ;;
	KEYS | *,*) [[ $typed =~ ^(.*,|\+) ]] && before=${BASH_REMATCH[0]} ;;
	esac
	while IFS= read -r value; do
		[[ $value && $before$value == "$typed"* ]] || continue
		if [[ $cur == \'* ]]; then
			[[ $value == *\'* ]] || COMPREPLY+=("$before$value")
		else
			printf -v value %q "$before$value"
			COMPREPLY+=("${value//\\,/,}")
		fi
	done < <(_bpfprof_values "$@")
	[[ $cur == \'* ]] || __ltrim_colon_completions "$cur"
}

# Whether that word is an option whose value is the next.
_bpfprof_wants_value() {
	# Of several letters, the last counts.
	[[ $1 =~ ^-[a-zA-Z]+$ && ${options[${1:0:2}]-} == ' '* ]] && set -- "-${1: -1}"
	[[ $1 == -* && ${options[$1]-} == [^\ ]* ]] && option=$1
}

# Hands the rest of the line to the completion of the program to profile, if one has begun.
_bpfprof_hand_over() {
	local i offset=0 option
	for ((i = first; i <= cword; i++)); do
		if ((i < cword)) && [[ ${words[i]} == -- ]]; then
			((i++))
			break
		fi
		[[ ${words[i]} == -* ]] || break
		_bpfprof_wants_value "${words[i]}" && ((i++))
	done
	((i <= cword)) || return
	# COMP_WORDS is also split at = and :.
	local IFS='' before
	before="${words[*]:0:i}"
	while [[ $before ]] && ((offset < COMP_CWORD)); do
		before=${before#"${COMP_WORDS[offset++]}"}
	done
	IFS=$' \t\n'
	_command_offset "$offset"
}

_bpfprof() {
	local cur prev words cword help commands option first=1
	local -A options
	_init_completion -n =: || return
	local program=${words[0]/#\~/$HOME}

	_bpfprof_read_help || return
	commands=$(sed -nE 's/^ +bpfprof ([a-z]+).*/\1/p' <<<"$help")
	if ((cword == 1)) && [[ $cur != -* ]]; then
		mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$cur")
		((${#COMPREPLY[@]} == 0)) || return 0
	elif grep -qxF -- "${words[1]}" <<<"$commands"; then
		options=() first=2
		_bpfprof_read_help "${words[1]}"
	fi
	[[ ${help%%$'\n'*} == *COMMAND* ]] && _bpfprof_hand_over && return

	if [[ $cur == --*=* ]]; then
		option=${cur%%=*} cur=${cur#*=}
		_bpfprof_offer "${options[$option]-}" "$option"
	elif [[ $cur == -* ]]; then
		mapfile -t COMPREPLY < <(compgen -W "${!options[*]}" -- "$cur")
	elif _bpfprof_wants_value "$prev"; then
		_bpfprof_offer "${options[$option]}" "$option"
	else
		case ${help%%$'\n'*} in
		*SYMBOL*) _bpfprof_offer SYMBOL ;;
		*WORD*) _bpfprof_offer EVENT ;;
		*...*) _filedir ;;
		esac
	fi
	return 0
}

complete -F _bpfprof bpfprof

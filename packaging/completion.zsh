#compdef bpfprof
# Commands, options and their values come from the --help of the program that is being completed.

# usage: _bpfprof_recorded KEY [OPTION...]
# What that key has in the files that the command line names. An input may be a pipe: leave it be.
_bpfprof_recorded() {
  local file inputs=()
  [[ $usage != *COMMAND* ]] || return
  for file in ${(s.:.)opt_args[-i]} ${(s.:.)opt_args[--input]} $line; do
    file=${${(Q)file}/#\~/$HOME}
    [[ -f $file ]] && inputs+=(-i $file)
  done
  DEBUGINFOD_URLS= $program report -q $inputs $@[2,-1] --fields $1 --field-separator '\t' \
    2>/dev/null </dev/null | sed 's/^\[.\] //'
}

# usage: _bpfprof_value VALUE [OPTION]
_bpfprof_value() {
  local expl values=(${(f)"$(grep -oE '^[a-z]+ |[a-z_-]+(\|[a-z_-]+)+' <<<"$1 $texts[$2]")"})
  values=(${=${values//|/ }})
  case ${1%%,*} in
    FILE*) _files; return ;;
    DIR|CGROUP) _files -/; return ;;
    USER) _users; return ;;
    KEYS) compset -P +; values+=(${=help##*Sort keys:}) ;;
    EVENT) values=(${(f)"$($program list -q 2>/dev/null)"}) ;;
    COMM|DSO|SYMBOL) values=(${(f)"$(_bpfprof_recorded ${(L)1%%,*} ${${(M)2:#--calle[er]s}:+--children})"}) ;;
    PID) compset -P '*,'; _pids; return ;;
    TID) values=($(ps -eL -o tid=)) ;;
  esac
  if [[ $1 == (KEYS|*,*) ]]; then
    compset -P '*,'
    _wanted values expl $1 compadd -qS , -a values
  elif (( $#values )); then
    _wanted values expl $1 compadd -a values
  else
    _message -e values $1
  fi
}

_bpfprof() {
  setopt localoptions extendedglob
  local program=${${(Q)words[1]}/#\~/$HOME} help usage row name value text action
  local ours=() specs=() line match mbegin mend
  local -A texts opt_args

  help=$($program --help 2>/dev/null) || return
  for row in ${(f)help//$'\n'           /  }; do
    [[ $row == (#b)\ ##bpfprof\ ([a-z]##)*'  '(*) ]] && ours+=("$match[1]:$match[2]")
  done
  if (( CURRENT == 2 )) && [[ $PREFIX != -* ]]; then
    shift words; (( CURRENT-- ))
    # A word that starts none of our commands is a program to profile.
    _describe -t commands command ours || _normal
    return
  elif (( $ours[(I)${(b)words[2]}:*] )); then
    shift words; (( CURRENT-- ))
    help=$($program $words[1] --help)
  fi
  usage=${help%%$'\n'*}

  for row in ${(f)help//$'\n'            /  }; do
    [[ $row == (#b)\ ##(-[^\ ,]##(, -[^ ]##)#)(\ [^ ]##)#\ \ ##(*) ]] || continue
    value=${match[3]# } text=$match[4]
    for name in ${=match[1]/,/}; do
      texts[$name]=$text
      action=${value:+":${value//:/\\:}: _bpfprof_value ${${(q)value}//:/\\:} $name"}
      [[ $value == \[* ]] && action=:$action
      [[ $value ]] && { [[ $name == --* ]] && name+='=' || name+='+' }
      specs+=("*${name}[${text//(#m)[][\\]/\\$MATCH}]$action")
    done
  done
  case $usage in
    *COMMAND*) specs+=('(-)*::command: _normal') ;;
    *SYMBOL*) specs+=(':symbol: _bpfprof_value SYMBOL') ;;
    *WORD*) specs+=('*:event: _bpfprof_value EVENT') ;;
    *...*) specs+=('*:file:_files') ;;
  esac
  _arguments -s -S $specs
}

_bpfprof "$@"

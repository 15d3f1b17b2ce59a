#!/usr/bin/env bash
# What docs.bats has in its PATH as bpfprof: $BPFPROF, but with an end to sampling that would go on
# for seconds, or until Ctrl-C.

command=()
if [[ $1 == [a-z]* ]]; then
	command=("$1")
	shift
fi
[[ ! $ONLY_PARSE ]] || exec "$BPFPROF" "${command[@]}" --help "$@"
if [[ ${command[*]} =~ ^(|record|top)$ && " $* " != *' -- '* ]]; then
	set -- "$@" --duration 0.3
fi

"$BPFPROF" "${command[@]}" "$@"
# A verdict of diff's is no failure of the command.
status=$?
exit $((status == 3 ? 0 : status))

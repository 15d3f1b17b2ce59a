# The one way to measure. A race runs its sides in turns, and each run notes figures. A figure's
# values, one a round, are a series named SIDE.FIGURE, which table.sh makes rows of.
# shellcheck shell=bash disable=SC2154,SC2034 # run.sh sources all these files into one shell.

ROUNDS=${ROUNDS:-5} PATIENCE=${PATIENCE:-15} SCALE=${SCALE:-1}
PEER_SECONDS=${PEER_SECONDS:-150}
PEER_MEGABYTES=${PEER_MEGABYTES:-$(awk '$1 == "MemAvailable:" {
	print $2 < 15e6 ? int($2 * 0.8 / 1000) : 12000 }' /proc/meminfo)}
lap=$work/race

calc() {
	awk "BEGIN { printf \"%.9g\", ($1) }"
}

scaled() {
	calc "$1 * $SCALE"
}

# usage: race 'SIDE...' FUNCTION [ARGUMENT...]
# Calls the function for each side in each round, with $side set, and $tool, which is perf for the
# sides perf*, and else bpfprof. Each round starts with the next side, so that none always follows
# the same one.
race() {
	local sides round turn side tool began
	local -A spent=()
	read -ra sides <<<"$1"
	rm -rf "$lap"
	mkdir "$lap"
	answer=
	for ((round = 0; round < ROUNDS; round++)); do
		for ((turn = round; turn < round + ${#sides[@]}; turn++)); do
			side=${sides[turn % ${#sides[@]}]} began=${EPOCHREALTIME/./}
			((${spent[$side]:=0} < PATIENCE * 1000000)) || continue
			[[ $side == perf* ]] && tool=perf || tool=$bpfprof
			"${@:2}"
			spent[$side]=$((${spent[$side]} + ${EPOCHREALTIME/./} - began))
		done
	done
}

# usage: note FIGURE UNIT EXPRESSION
note() {
	local value
	value=$(calc "$3")
	echo "$value $2" >>"$lap/$side.$1"
}

# usage: metered [METER_LIMIT...] COMMAND...
# Sets $wall, $cpu and $memory, and leaves the output in $lap/SIDE.out and .err. A run that passes
# a limit makes the side's figures lower bounds.
metered() {
	local limits=() status=0
	while [[ $1 == -[tm] ]]; do
		limits+=("$1" "$2")
		shift 2
	done
	rm -f "$lap/$side.out"
	"$meter" "${limits[@]}" "$lap/costs" "$@" </dev/null >"$lap/$side.out" 2>"$lap/$side.err" ||
		status=$?
	if ((status == 124 && ${#limits[@]})); then
		touch "$lap/$side.stopped"
	elif ((status)); then
		echo "status $status from: $*" | cat - "$lap/$side.err" >&2
		return 1
	fi
	read -r wall cpu memory <"$lap/costs"
}

was_stopped() {
	[[ -e $lap/$1.stopped ]]
}

# usage: timed COMMAND...: notes wall, cpu and memory. A peer is held to its limits.
timed() {
	local wall cpu memory
	if [[ $side == perf* ]]; then
		set -- -t "$PEER_SECONDS" -m "$PEER_MEGABYTES" "$@"
	fi
	metered "$@"
	note wall s "$wall"
	note cpu s "$cpu"
	note memory MB "$memory"
}

# usage: timed_tool ARGUMENT...: for what perf and bpfprof spell alike.
timed_tool() {
	timed "$tool" "$@"
}

# Lines of a value from each series, one a round. A series that ended early repeats its values.
side_by_side() {
	(cd "$lap" && awk '
		FNR == 1 { series++ }
		{ value[series, FNR] = $1; count[series] = FNR; if (FNR > rounds) rounds = FNR }
		END {
			for (round = 0; round < rounds; round++)
				for (i = 1; i <= series; i++)
					printf "%s%s", value[i, round % count[i] + 1], i < series ? " " : "\n"
		}' "$@")
}

# usage: derive SERIES UNIT EXPRESSION SERIES...: round by round, in awk, with those as $1, $2...
derive() {
	side_by_side "${@:4}" | awk -v unit="$2" "{ printf \"%.9g %s\\n\", ($3), unit }" >"$lap/$1"
}

# The lower quartile, the median and the upper quartile of the numbers that start the lines.
quartiles() {
	sort -g | awk '{ all[NR] = $1 } END {
		quarter = int((NR + 3) / 4)
		printf "%s %.9g %s\n", all[quarter], (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2,
			all[NR + 1 - quarter]
	}'
}

# usage: median SERIES
median() {
	quartiles <"$lap/$1" | cut -d ' ' -f 2
}

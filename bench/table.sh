# The table. A figure is the median of its rounds. So is a ratio, which is taken round by round, so
# that what slows both sides for a while cancels; its quartiles follow in brackets.
# shellcheck shell=bash disable=SC2154 # run.sh sources all these files into one shell.

table=$BUILD/bench/table.md

add_row() {
	local IFS='|'
	echo "|$*|" | sed 's/|/ | /g; s/^ //; s/ $//' | tee -a "$table" >&2
}

begin_table() {
	[[ ! -e $table ]] || mv "$table" "$table.old"
	add_row Work Beside bpfprof Peer 'Ratio (quartiles)' Target Rounds 'Same answer'
	add_row --- --- --- --- --- --- --- ---
}

end_table() {
	cat "$table"
	printf '\n%d rows, %d missed.\n' $(($(wc -l <"$table") - 2)) "$(grep -c missed "$table")"
	[[ $SCALE == 1 ]] || echo "A trial, at SCALE=$SCALE."
	! grep -qE 'FAILED|DIFFERENT' "$table"
}

failed_row() {
	add_row "the rest of $1" '' '' '' '' '' '' "**FAILED** with status $2"
}

# usage: figure SERIES: its median to three digits, with its unit.
figure() {
	awk -v value="$(median "$1")" '{
		if ($2 == "s" && value < 1) { value *= 1000; $2 = "ms" }
		if ($2 == "MB" && value < 1) { value *= 1000; $2 = "kB" }
		printf value < 999 ? "%.3g %s" : "%.0f %s", value, $2
		exit
	}' "$lap/$1"
}

# An elapsed time has the CPU time and the peak memory beside it.
cell() {
	local side=${1%.*}
	! was_stopped "$side" || printf 'stopped at '
	figure "$1"
	[[ $1 != *.wall ]] || printf ' (CPU %s, %s)' "$(figure "$side.cpu")" "$(figure "$side.memory")"
}

# usage: row WORK OUR_SERIES BESIDE THEIR_SERIES [TARGET]
# TARGET is the highest ratio allowed. One of answers.sh's checks must have run since the race.
row() {
	local what=$1 ours=$2 beside=$3 theirs=$4 target=${5:-} low ratio high bound='' rounds
	[[ $answer && -s $lap/$ours && -s $lap/$theirs ]] || { echo "$what: incomplete" >&2 && return 1; }
	# A peer whose cost is lost in the noise counts against us.
	# shellcheck disable=SC2016 # These are awk's.
	derive ratio '' '$2 > 0 ? $1 / $2 : 1e9' "$ours" "$theirs"
	read -r low ratio high < <(quartiles <"$lap/ratio")
	! was_stopped "${theirs%.*}" || bound='under '
	if [[ $target ]] && (($(calc "$ratio > $target"))); then
		if [[ $bound ]]; then
			target+=', **missed**, or not shown'
		elif (($(calc "$low <= $target"))); then
			target+=', **missed** within the spread'
		else
			target+=', **missed**'
		fi
	fi
	rounds=$(wc -l <"$lap/$ours")
	[[ $theirs == limit.* ]] || rounds+=", $(wc -l <"$lap/$theirs")"
	add_row "$what" "$beside" "$(cell "$ours")" "$(cell "$theirs")" \
		"$(printf '%s%.3g (%.2g to %.2g)' "$bound" "$ratio" "$low" "$high")" \
		"${target:-none}" "$rounds" "$answer"
}

# usage: limit_row WORK SERIES LIMIT: beside a number, in the series' unit.
limit_row() {
	awk -v limit="$3" '{ print limit, $2; exit }' "$lap/$2" >"$lap/limit.value"
	row "$1" "$2" 'a limit' limit.value 1
}

# Did both sides give the same answer? An answer is a tally: lines of a count, a tab and a name.
# Each check adds to $answer, which the rows show.
# shellcheck shell=bash disable=SC2154 # run.sh sources all these files into one shell.

# usage: expect WHAT CONDITION: in awk.
expect() {
	answer+=${answer:+; }
	if (($(calc "$2"))); then
		answer+=$1
	else
		answer+="**DIFFERENT**: $1"
	fi
}

# Sums the counts of each name, less its symbol version, which only perf prints.
tally() {
	awk -F '\t' '{ gsub(/@@?[A-Z][A-Z0-9_.]*/, "", $2); sum[$2] += $1 }
		END { for (name in sum) printf "%.0f\t%s\n", sum[name], name }'
}

total() {
	awk '{ sum += $1 } END { printf "%.0f", sum }' "$@"
}

# usage: report_rows SIDE [children]
# The tally of the samples in its `report --stdio -n`, or of the hundredths of a percent with children.
# Code with no name is one row of its binary, since perf has a row for each address there.
report_rows() {
	awk -v children="${2:-}" '/^ *[0-9.]+% / {
		count = children ? $1 * 100 : $2 ~ /%$/ ? $3 : $2
		sub(/ +- +- *$/, "")
		sub(/^( *[0-9.]+%)+ +[0-9]+ +/, "")
		$1 = $1
		unnamed = sub(/\] ([^ ]+\+)?(0x[0-9a-f]+|0000000000000000)$/, "] ?") || /\[unknown\]/
		if (count && !(children && unnamed))
			print count "\t" $0
	}' "$lap/$1.out" | tally
}

# usage: report_branches SIDE: the tally of the maze's branches in its chains, each with its share.
report_branches() {
	sed -nE 's/^[ |]*--([0-9.]+%--room_[0-7]+).*/1\t\1/p' "$lap/$1.out" | tally
}

# usage: folded_text FILE
folded_text() {
	"$bpfprof" export -q -i "$1" --format folded --no-inline 2>/dev/null
}

# The tally of the innermost frames of folded text.
folded_leaves() {
	sed -E 's/^.*;([^;]*) ([0-9]+)$/\2\t\1/' | tally
}

# usage: same WHAT TALLY TALLY
# For two readings of one file. The tools choose differently among a function's aliases, and only we
# name all of the PLT: so 1% of the counts may be under other names, and the row says how much was.
same() {
	local names equal moved
	read -r names equal moved < <(awk -F '\t' -v differences="$lap/differences" '
		{ count = FILENAME == ARGV[1] ? $1 : -$1; balance[$2] += count; all += $1 }
		END {
			for (name in balance) {
				names++
				equal += !balance[name]
				moved += balance[name] < 0 ? -balance[name] : balance[name]
				if (balance[name])
					print balance[name], name >differences
			}
			printf "%d %d %.2g\n", names, equal, all ? 100 * moved / all : 100
		}' "$2" "$3")
	if ((names == equal)); then
		expect "$names equal $1" "$names > 0"
	else
		expect "$equal of $names $1 equal, $moved% of the counts apart" "$moved <= 1"
		(($(calc "$moved <= 1"))) || sort -g "$lap/differences" | sed -n '1,5p; $p' | cut -c -200 >&2
	fi
}

# usage: same_rows SIDE SIDE
same_rows() {
	report_rows "$1" >"$lap/first"
	report_rows "$2" >"$lap/second"
	same rows "$lap/first" "$lap/second"
	(($(total "$lap/first") == $(total "$lap/second"))) || expect 'the totals' 0
}

# usage: alike TALLY TALLY
# For two samplings of one program. The totals are within 20%, and each name's two shares within
# four standard errors, plus a quarter of the share and half a point for what differs from run to run.
alike() {
	local ours theirs apart
	read -r ours theirs apart < <(awk -F '\t' '
		FILENAME == ARGV[1] { ours[$2] = $1; our_total += $1; theirs[$2] += 0; next }
		{ theirs[$2] = $1; their_total += $1 }
		END {
			for (name in theirs) {
				if (!our_total || !their_total)
					break
				share = (ours[name] + theirs[name]) / (our_total + their_total)
				error = sqrt(share * (1 - share) * (1 / our_total + 1 / their_total))
				allowed = 4 * error + share / 4 + 0.005
				if ((ours[name] / our_total - theirs[name] / their_total) ^ 2 > allowed ^ 2)
					apart = apart " " name
			}
			printf "%.0f %.0f %s\n", our_total, their_total, apart
		}' "$1" "$2")
	near samples "$ours" "$theirs"
	expect "${apart:-hot rows alike}" "${#apart} == 0"
}

# usage: near WHAT NUMBER NUMBER [TOLERANCE]
near() {
	expect "$(printf '%.0f and %.0f %s' "$2" "$3" "$1")" "$2 > 0 && ($2 - $3) ^ 2 <= (${4:-0.2} * $2) ^ 2"
}

# usage: ledger RECORDING JQ_EXPRESSION
ledger() {
	"$bpfprof" report -q -i "$1" --json --percent-limit 100 | jq ".events[0].ledger | $2"
}

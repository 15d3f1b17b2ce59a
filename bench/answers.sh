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

# Sums the counts of each name.
tally() {
	awk -F '\t' '{ sum[$2] += $1 } END { for (name in sum) printf "%.0f\t%s\n", sum[name], name }' |
		sort -t $'\t' -k 2
}

total() {
	awk '{ sum += $1 } END { printf "%.0f", sum }' "$@"
}

# usage: report_rows SIDE: the tally of its `report --stdio -n`. With --children, a name has its share.
# Code with no name is one row of its binary, since perf has a row for each address there.
report_rows() {
	awk '/^ *[0-9.]+% / {
		sub(/ +- +- *$/, "")
		children = $2 ~ /%$/ ? $1 " " : ""
		count = children ? $3 : $2
		sub(/^( *[0-9.]+%)+ +[0-9]+ +/, "")
		$1 = $1
		if (sub(/\] ([^ ]+\+)?(0x[0-9a-f]+|0000000000000000)$/, "] ?") || /\[unknown\]/)
			children = ""
		if (count || children)
			print count "\t" children $0
	}' "$lap/$1.out" | tally
}

# usage: report_branches SIDE: the tally of the branches of its chains, each with its share.
report_branches() {
	sed -nE 's/^[ |]*--([0-9.]+%--[^ ]+).*/1\t\1/p' "$lap/$1.out" | tally
}

# The tally of the innermost frames of folded text.
folded_leaves() {
	sed -E 's/^.*;([^;]*) ([0-9]+)$/\2\t\1/' | tally
}

# usage: same WHAT TALLY TALLY: they are equal, and not empty.
same() {
	local names differences
	cat "$2" >"$lap/first"
	diff "$lap/first" "$3" >"$lap/differences" || head -n 20 "$lap/differences" | cut -c -200 >&2
	names=$(wc -l <"$lap/first") differences=$(grep -c '^[<>]' "$lap/differences" || true)
	if ((differences)); then
		expect "$differences $1" 0
	else
		expect "$names equal $1" "$names > 0"
	fi
}

# usage: same_rows SIDE SIDE
same_rows() {
	same rows <(report_rows "$1") <(report_rows "$2")
}

# usage: alike TALLY TALLY
# For two samplings of one program. The totals are within 20%, and each name's two shares within
# four standard errors and five points, for what differs from run to run.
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
				if ((ours[name] / our_total - theirs[name] / their_total) ^ 2 > (4 * error + 0.05) ^ 2)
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

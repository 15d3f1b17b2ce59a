# diff by shares, which both tools can do: of two profiles of a million samples, and of a real one
# with itself.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# The tally of the named rows' old shares, with the change as part of the name.
diff_rows() {
	awk '/^ +[0-9.]+% +[-+][0-9.]+% .*\[.\] / && !/0x|\[unknown\]/ {
		print $1 * 100 + 1 "\t" $2 + 0, substr($0, match($0, /\[.\] /))
	}' "$lap/$1.out" | sed 's/ *$//; s/\t-0 /\t0 /' | tally
}

# usage: diff_row PROFILE PROFILE
diff_row() {
	need "$1.perf.data" "$2.perf.data"
	race 'ours perf' timed_tool diff -c delta "$INPUTS/$1.perf.data" "$INPUTS/$2.perf.data"
	same rows <(diff_rows ours) <(diff_rows perf)
	row "diff of $1 and $2" ours.wall 'perf diff' perf.wall 0.2
}

bench_diff() {
	diff_row narrow wide
	diff_row gofmt gofmt
	diff_row g++ g++
}

# For the tests that set bpfprof beside perf: `load perf`, after `load helpers`.
# shellcheck shell=bash

# Each test has its own cache of binaries, and nobody's settings.
perf() {
	HOME=$BATS_TEST_TMPDIR PERF_CONFIG_NOSYSTEM=1 timeout --foreground -s KILL 120 \
		env -u PERF_BUILDID_DIR perf "$@"
}

# Where bpfprof looks for that cache.
export PERF_BUILDID_DIR=.debug

# usage: perf_record ARGUMENT...
# Unless the first argument is -e, a millisecond is a sample. Keeps no copies of the binaries.
perf_record() {
	[[ $1 == -e ]] || set -- -e cpu-clock -c 1000000 "$@"
	perf record -q -N --no-bpf-event -m 2048 "$@"
}

# Leaves cells that are joined by one tab. Drops symbol versions, and what perf adds: an empty column
# of cycles, and zeroes before a CPU. Ties may be in any order.
plain_rows() {
	sed -E '/^\s*(#|$)/d; s/@@?GLIBC[_0-9.A-Z]*//; s/ *\t[\t ]*/\t/g; s/^\s+|\s+$//g
		s/\t(- +-|0\.00 +\[ +0\.0%\])$//; s/\t0{9,}([0-9]{3})/\t\1/' | sort
}

# usage: perf_rows FILE VIEW...
# perf cuts cells to a width even where it does not pad them.
perf_rows() {
	perf report -i "$1" -q --stdio -n -t $'\t' -w 200,200,200,200,200,200,200,200 \
		--no-children --no-group --no-inline -g none "${@:2}" 2>perf.stderr | plain_rows
}

our_rows() {
	bpfprof report -i "$1" -q -n -t '\t' --no-inline "${@:2}" >table 2>stderr
	plain_rows <table
}

# usage: [ROWS=REGEX] assert_as_perf FILE VIEW...
# The two tables have the same rows, of those that match. perf hides a column that a filter leaves
# one value in, and filters rightly only by what it sorts by.
assert_as_perf() {
	perf_rows "$@" | grep -E -- "${ROWS:-.}" >theirs ||
		fail "perf has no rows for $*" "$(cat perf.stderr)" || return
	our_rows "$@" >all
	grep -E -- "${ROWS:-.}" all | diff theirs - >difference ||
		fail "perf (<) and bpfprof (>) differ for $*" "$(head -n 20 difference)"
}

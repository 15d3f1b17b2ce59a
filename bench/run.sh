#!/usr/bin/env bash
# usage: run.sh [PART...], for bench/parts/PART.sh. `inputs` only makes the files that they read.
#
# Measures bpfprof beside its peers, and prints one Markdown table, which also grows row by row in
# $BUILD/bench/table.md. Needs root and a quiet machine. The status is 1 if a part failed, or if two
# sides gave different answers. A missed target is only marked.
#
#   ROUNDS     runs of each side (5); cheap races take a multiple
#   PATIENCE   seconds after which a side gets no more runs in a race (15)
#   SCALE      multiplies how long workloads run, and so the inputs (1); 0.1 is for trying a part
#   WORKLOADS  which of workload.sh's programs
#   PROFILES   which of inputs.sh's profiles
#   INPUTS     where those are kept ($BUILD/bench/profiles-$SCALE)
#   BPFPROF    the program to measure ($BUILD/bpfprof)
# shellcheck disable=SC2034 # The files that it sources use these.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C
BUILD=$(realpath "${BUILD:-build}")
bpfprof=${BPFPROF:-$BUILD/bpfprof} maze=$BUILD/bench/maze meter=$BUILD/bench/meter
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export TMPDIR=$work
for file in bench/{race,table,answers,live,inputs}.sh bench/parts/*.sh; do
	# shellcheck source=/dev/null
	. "$file"
done

# These take about 35 minutes, once the inputs are there.
# always_on takes ten minutes, and runs only when it is named.
(($#)) || set -- handler slowdown stock startup report diff annotate names growth \
	stacks footprint export browser top events off_cpu alarms
for part; do
	declare -F "bench_$part" >/dev/null || { echo "no such part: $part" >&2 && exit 2; }
done

begin_table
for part; do
	SECONDS=0
	# Within a condition, errors would no longer end the part.
	set +e
	(
		set -e
		trap stop_all EXIT
		"bench_$part"
	)
	status=$?
	set -e
	((!status)) || failed_row "$part" $status
	echo "$part took $SECONDS s" >&2
done
end_table

# Reports of a perf.data with a million samples, beside perf's. Sourced by run.sh.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

PERF_SECONDS=${PERF_SECONDS:-150}
PERF_MEGABYTES=${PERF_MEGABYTES:-$(awk '/^MemAvailable:/ { print int($2 / 1024 * 0.8) }' /proc/meminfo)}

# usage: run_report NAME COMMAND...
# Leaves what it printed in $work/NAME, and its seconds and peak KiB in $work/NAME.cost.
run_report() {
	/usr/bin/time -q -f '%e %M' -o "$work/$1.cost" "${@:2}" >"$work/$1" 2>"$work/$1.errors"
}

# The shares and samples of the maze's functions, without their chains.
rows_of_report() {
	grep -E '^ *[0-9.]+% .*\[\.\] room_' "$1" | sed -E 's/ +- +- *$//' | awk '{ $1 = $1; print }' | sort
}

# usage: compare_report WHAT TARGET OPTION...
compare_report() {
	local what=$1 target=$2 view=(-i "$million" --stdio -n "${@:3}")
	local times=() peaks=() round seconds peak

	for ((round = 0; round < ROUNDS; round++)); do
		run_report ours "$BUILD/bpfprof" report "${view[@]}"
		read -r seconds peak <"$work/ours.cost"
		times+=("$seconds") peaks+=("$peak")
	done
	# Once is enough for a run of many seconds. Short of memory, perf may go on without some chains.
	if run_report theirs timeout -s KILL --foreground "$PERF_SECONDS" \
		prlimit --as=$((PERF_MEGABYTES << 20)) perf report "${view[@]}" &&
		! grep -qiE 'memory|ENOMEM|failed|problem' "$work/theirs.errors"; then
		rows_of_report "$work/theirs" >"$work/theirs.rows"
		rows_of_report "$work/ours" | diff "$work/theirs.rows" - >&2 ||
			{ echo "perf and bpfprof disagree on: $what" >&2 && return 1; }
	else
		what+=" (perf stopped unfinished, at its limit of $PERF_SECONDS s or $PERF_MEGABYTES MB)"
	fi
	read -r seconds peak <"$work/theirs.cost"
	compare "$what" "$(median "${times[@]}")" "$seconds" s "$target"
	compare "$what" "$(calc "$(median "${peaks[@]}") / 1024")" "$(calc "$peak / 1024")" MB 0.2 \
		>>"$work/peaks"
}

# VIEWS picks among flat, chains, hierarchy and children.
bench_report() {
	local million view
	million=$(million_samples)
	cat "$million" >/dev/null
	heading 'Report of a million samples' perf
	for view in ${VIEWS:-flat chains hierarchy children}; do
		case $view in
		flat) compare_report flat 0.5 --no-children -g none ;;
		chains) compare_report 'with chains' 0.1 --no-children -g graph ;;
		hierarchy) compare_report 'hierarchy with chains' 0.1 --no-children --hierarchy -g graph ;;
		children) compare_report 'children with chains' 0.0333 --children -g graph ;;
		esac
	done
	heading 'Peak memory of those' perf
	cat "$work/peaks"
}

# Reports of a perf.data with a million samples, beside perf's. Sourced by run.sh.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

PERF_SECONDS=${PERF_SECONDS:-150}
PERF_MEGABYTES=${PERF_MEGABYTES:-$(awk '/^MemAvailable:/ { print int($2 / 1024 * 0.8) }' /proc/meminfo)}

# usage: time_report NAME COMMAND...
# Leaves what it printed in $work/NAME, and the medians in $seconds and $megabytes. A run that fails,
# or takes 5 s, is not repeated.
time_report() {
	local out=$work/$1 times=() peaks=() round peak status=0

	for ((round = 0; round < ROUNDS && !status; round++)); do
		/usr/bin/time -q -f '%e %M' -o "$work/cost" "${@:2}" >"$out" 2>"$out.errors" || status=$?
		read -r seconds peak <"$work/cost"
		times+=("$seconds") peaks+=("$peak")
		((${seconds%.*} < 5)) || break
	done
	seconds=$(median "${times[@]}") megabytes=$(calc "$(median "${peaks[@]}") / 1024")
	return $status
}

# The shares and samples of the maze's functions, without their chains.
rows_of_report() {
	grep -E '^ *[0-9.]+% .*\[\.\] room_' "$1" | sed -E 's/ +- +- *$//' | awk '{ $1 = $1; print }' | sort
}

# usage: compare_report WHAT TARGET OPTION...
compare_report() {
	local what=$1 target=$2 view=(-i "$million" --stdio -n "${@:3}")
	local seconds megabytes our_seconds our_megabytes status=0

	time_report ours "$BUILD/bpfprof" report "${view[@]}"
	our_seconds=$seconds our_megabytes=$megabytes
	time_report theirs timeout -s KILL --foreground "$PERF_SECONDS" \
		prlimit --as=$((PERF_MEGABYTES << 20)) perf report "${view[@]}" || status=$?

	if ((${seconds%.*} >= PERF_SECONDS)); then
		what+=" (perf was stopped after $PERF_SECONDS s)"
	elif grep -qiE 'not enough memory|allocate memory|problem adding' "$work/theirs.errors"; then
		what+=" (perf ran out of its $PERF_MEGABYTES MB)"
	elif ((status)); then
		what+=" (perf failed with status $status, under a limit of $PERF_MEGABYTES MB)"
	else
		rows_of_report "$work/theirs" >"$work/theirs.rows"
		rows_of_report "$work/ours" | diff "$work/theirs.rows" - >&2 ||
			{ echo "perf and bpfprof disagree on: $what" >&2 && return 1; }
	fi
	compare "$what" "$our_seconds" "$seconds" s "$target"
	compare "$what" "$our_megabytes" "$megabytes" MB 0.2 >>"$work/peaks"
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

# Reports of a perf.data in the page cache, by both tools with the same options; and ours of our own
# recording, which is of another run of the same program at the same rate. inputs.sh describes the
# profiles. VIEWS picks among the views.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# usage: run_report PROFILE OPTION...
run_report() {
	local file=$INPUTS/$1.perf.data
	[[ $side != own ]] || file=$INPUTS/$1.data
	timed_tool report -i "$file" --stdio -n "${@:2}"
}

# usage: check_report PROFILE OPTION...
# perf finds inlined frames only with --call-graph dwarf. They have no samples of their own, but they do have
# children and branches, which are compared without them.
check_report() {
	local again=(report -i "$INPUTS/$1.perf.data" --stdio -n "${@:2}" --no-inline) theirs=perf
	if was_stopped perf && [[ $* != *graph* ]]; then
		side=perf_again metered perf "${again[@]}" -s dso
		near 'samples; perf gave no rows' "$(report_rows ours | total)" \
			"$(report_rows perf_again | total)" 0
		return
	elif was_stopped perf; then
		theirs=perf_again answer='perf without chains'
		side=$theirs metered -t "$PEER_SECONDS" perf "${again[@]}" -g none
	fi
	same_rows ours $theirs
	[[ $* == *graph* ]] || return 0
	side=ours_again metered "$bpfprof" "${again[@]}"
	# g++ has no frame pointers, so the callers in perf's file of it are noise.
	if [[ $* == *' --children'* && $1 != g++ ]]; then
		same 'shares with children' <(report_rows ours_again children) <(report_rows $theirs children)
	fi
	if ! was_stopped perf && grep -q '%--room_' "$lap/perf.out"; then
		same branches <(report_branches ours_again) <(report_branches perf)
	fi
}

# usage: report_view PROFILE VIEW TIME_TARGET MEMORY_TARGET OWN_TARGET OPTION...
# With no OWN_TARGET, or no recording of ours, that side does not run.
report_view() {
	local profile=$1 what="Report of $1, $2" sides='ours perf'
	[[ ! $5 || ! -e $INPUTS/$profile.data ]] || sides+=' own'
	race "$sides" run_report "$profile" "${@:6}"
	check_report "$profile" "${@:6}"
	row "$what" ours.wall 'perf report' perf.wall "$3"
	[[ ! $4 ]] || row "$what, memory" ours.memory 'perf report' perf.memory "$4"
	if [[ $sides == *own ]]; then
		answer=
		# By shares. At this rate a stack of 1,000 frames outlasts a period, and counts for two.
		alike <(report_rows own children) <(report_rows ours children)
		[[ $answer == *DIFFERENT* ]] || answer='hot rows alike'
		near samples "$(report_rows own | total)" "$(report_rows ours | total)"
		row "$what, from our recording" own.wall 'perf report' perf.wall "$5"
	fi
}

# Folded text, beside perf script with only the fields that folding needs.
run_folded() {
	if [[ $side == ours ]]; then
		timed_tool export -i "$1" --format folded
	else
		timed_tool script -i "$1" -F comm,ip,sym --no-inline
	fi
}

# The tallies of stacks, by the frames that have names.
our_stacks() {
	folded_text "$1" | awk '{
		count = $NF
		$0 = substr($0, 1, length($0) - length(count) - 1)
		if (index($0, "[") || index($0, "+"))
			gsub(/;\[[a-z]+\]|;[^;]*\+0x[0-9a-f]+|_\[k\]/, "")
		print count "\t" $0
	}' | tally
}

perf_stacks() {
	awk '/^\t/ { if ($2 != "[unknown]") { sub(/^\t *[0-9a-f]+ /, ""); stack = ";" $0 stack } next }
		NF { sub(/ +$/, ""); comm = $0; next }
		{ print "1\t" comm stack; stack = "" }' "$lap/perf.out" | tally
}

folded_view() {
	race 'ours perf' run_folded "$INPUTS/$1.perf.data"
	same stacks <(our_stacks "$INPUTS/$1.perf.data") <(perf_stacks)
	row "Folded export of $1" ours.wall 'perf script' perf.wall 0.1
	row "Folded export of $1, memory" ours.memory 'perf script' perf.memory 0.2
}

report_views() {
	local view
	for view in ${VIEWS:-flat chains hierarchy srcline folded children}; do
		case $view in
		flat) report_view "$1" flat 0.5 '' 0.2 --no-children -g none ;;
		chains) report_view "$1" chains 0.1 0.2 0.05 --no-children -g graph ;;
		hierarchy) report_view "$1" hierarchy 0.1 0.2 '' --no-children --hierarchy -g graph ;;
		srcline) report_view "$1" srcline 0.1 0.2 '' --no-children -s srcline -g none ;;
		folded) folded_view "$1" ;;
		children) report_view "$1" children 0.02 0.1 '' --children -g graph ;;
		esac
	done
}

bench_report() {
	local profile
	for profile in ${PROFILES:-narrow wide gofmt g++}; do
		need "$profile.perf.data"
		if [[ $profile == g++ ]]; then
			# A small file, held to the targets for a million samples.
			VIEWS=${VIEWS:-flat chains children} report_views "$profile"
		else
			need "$profile.data"
			report_views "$profile"
		fi
	done
}

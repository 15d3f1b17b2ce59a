# The other formats of a million samples, beside our folded text.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

run_export() {
	timed_tool export -i "$1" --format "$side"
}

exported_samples() {
	case $1 in
	folded) awk '{ print $NF }' "$lap/folded.out" | total ;;
	svg) grep -oE -m 1 '[0-9]+ samples' "$lap/$1.out" | head -n 1 | total ;;
	pprof)
		go tool pprof -symbolize=none -sample_index=0 -top -nodecount=1 "$lap/pprof.out" |
			sed -nE 's/.* of ([0-9]+) total$/\1/p'
		;;
	esac
}

# A page's counts are packed, so it is held to the functions that it names.
exported_functions() {
	grep -oE 'room_[0-7]{4}' "$lap/$1.out" | awk '!seen[$0]++ { print "1\t" $0 }'
}

bench_export() {
	local format
	need wide.perf.data
	race 'folded svg html pprof' run_export "$INPUTS/wide.perf.data"
	for format in svg html pprof; do
		answer=
		if [[ $format == html ]]; then
			same functions <(exported_functions html) <(exported_functions folded)
		else
			near samples "$(exported_samples $format)" "$(exported_samples folded)" 0
		fi
		row "Export of wide as $format" $format.wall 'folded text' folded.wall 2
	done
}

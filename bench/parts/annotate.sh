# The annotation of a profile's hottest function, as text. It is named, or perf would do them all.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# The tally of the samples at each address.
annotated_samples() {
	sed -nE 's/^ *([1-9][0-9]*) [^0-9a-z]+([0-9a-f]+): .*/\1\t\2/p' "$lap/$1.out" | tally
}

bench_annotate() {
	local profile symbol
	for profile in ${PROFILES:-wide gofmt python3}; do
		need "$profile.perf.data"
		symbol=$("$bpfprof" annotate -q -i "$INPUTS/$profile.perf.data" --json 2>/dev/null |
			jq -r .symbol)
		race 'ours perf' timed_tool annotate --stdio -n -i "$INPUTS/$profile.perf.data" "$symbol"
		same instructions <(annotated_samples ours) <(annotated_samples perf)
		row "annotate $symbol of $profile" ours.wall 'perf annotate' perf.wall 0.2
	done
}

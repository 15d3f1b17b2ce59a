# Annotation as text: of a million samples, and of a large function in a short profile.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

# usage: compare_annotations WHAT FILE
# Both annotate the hottest function outside the kernel. Left to itself, perf would do every one.
compare_annotations() {
	local symbol
	symbol=$("$BUILD/bpfprof" annotate -i "$2" --json --skip-missing 2>/dev/null | jq -r .symbol)
	hyperfine -N --warmup 1 --runs "$((ROUNDS + 2))" --export-json "$work/times.json" \
		"$BUILD/bpfprof annotate --stdio -i $2 $symbol" \
		"perf annotate --stdio -i $2 $symbol" >/dev/null 2>&1
	compare "$1, $symbol" "$(jq '.results[0].median' "$work/times.json")" \
		"$(jq '.results[1].median' "$work/times.json")" s 0.2
}

bench_annotate() {
	heading 'annotate --stdio' 'perf annotate --stdio'
	compare_annotations 'a million samples' "$(million_samples)"
	perf record -q -N --no-bpf-event -e cpu-clock -g -o "$work/perf.data" \
		-- python3 -c 'sum(i * i for i in range(30_000_000))'
	compare_annotations python3 "$work/perf.data"
}

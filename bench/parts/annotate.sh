# Annotation as text: of a million samples, and of a large function in a short profile.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

# usage: compare_annotations WHAT ARGUMENTS
compare_annotations() {
	hyperfine -N --warmup 1 --runs "$ROUNDS" --export-json "$work/times.json" \
		"$BUILD/bpfprof annotate --stdio $2" "perf annotate --stdio $2" >/dev/null 2>&1
	compare "$1" "$(jq '.results[0].median' "$work/times.json")" \
		"$(jq '.results[1].median' "$work/times.json")" s 0.2
}

# usage: compare_on_file WHAT FILE
# Given no function, perf does every one, and bpfprof the hottest.
compare_on_file() {
	local symbol
	symbol=$("$BUILD/bpfprof" annotate -i "$2" --json 2>/dev/null | jq -r .symbol)
	compare_annotations "$1, no function named" "-i $2"
	compare_annotations "$1, $symbol" "-i $2 $symbol"
}

bench_annotate() {
	heading 'annotate --stdio' 'perf annotate --stdio'
	compare_on_file 'a million samples' "$(million_samples)"
	perf record -q -N --no-bpf-event -e cpu-clock -g -o "$work/perf.data" \
		-- python3 -c 'sum(i * i for i in range(30_000_000))'
	compare_on_file python3 "$work/perf.data"
}

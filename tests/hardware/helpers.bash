# For bats files that have loaded live/helpers: for several events, and for pretend.sh.
# shellcheck shell=bash

# Builds them in the current folder.
build_pretence() {
	cp "$TESTS"/hardware/*.sh .
	compile retype ../hardware/retype.c -lbpf
	compile preload.so ../hardware/preload.c -shared -fPIC
	compile aborts ../hardware/aborts.c -fomit-frame-pointer
}

# usage: assert_rows FILTER ROW...
# The rows of report.json whose keys pass are just these, each as SAMPLES|KEY|KEY...
assert_rows() {
	diff <(printf '%s\n' "${@:2}" | sort) \
		<(json ".entries[] | select(.keys | $1) | [.samples, .keys[]] | join(\"|\")" | sort)
}

# The recording is of `aborts`, with --transaction and a period of 1.
assert_aborts() {
	report --sort symbol,transaction,local_weight
	assert_rows '.symbol | IN("conflict", "explicit", "unflagged")' \
		'300|conflict|TX SYNC RETRY CON|1' '100|conflict|TX ASYNC CAP-WRITE|1' \
		'50|explicit|TX SYNC :2a|1' '20|unflagged||0'
}

# The recording is of `aborts`, with -b and a period of 1.
assert_branches() {
	report --sort symbol_from,symbol_to,mispredict,in_tx,abort
	assert_rows '.symbol_from | IN("alpha", "beta", "delta")' \
		'1000|alpha|beta|N|.|.' '500|beta|delta|Y|T|.' '500|delta|alpha|N/A|.|A'
	report --no-branch-stack --sort symbol
	assert_json 'ledger_balances and .samples == .ledger.recorded'
	assert_rows '.symbol | IN("conflict", "explicit")' '400|conflict' '50|explicit'
}

# usage: choose EVENT [VIEW...]
# Has the assertions look at that event of the recording, and checks its ledger.
choose() {
	bpfprof export -i "$RECORDING" --format folded --event "$1" -o folded
	report --event "$@"
	assert_json ".name == \"$1\" and ledger_balances and .samples == .ledger.recorded"
}

#!/usr/bin/env bats
# Every sample is accounted for. `analyse` checks the ledger's sum for every other test, too.

load helpers

@test "--stats prints the ledger and the cost" {
	programs steps
	record --stats -- ./steps alpha=100
	assert_said "^ +handler runs +$(json .ledger.handler_runs)$"
	assert_said "^ +recorded +$(json .ledger.recorded)$"
	assert_said "^ +filtered +$(json .ledger.filtered)$"
	assert_said '^ +lost +[0-9]+$'
	assert_said 'handler, per run +[0-9.]+ us'
	assert_said 'kernel maps and rings +[0-9.]+ MiB'
}

@test "nothing is lost on deep stacks that are nearly all distinct" {
	programs deep
	record -- ./deep 500 1000 maze
	assert_json '.ledger.lost.no_room == 0'
	assert_due '^deep;' 1000
	assert_stacks ';main;(z[ia]g;)+bottom$' 500
	(($(wc -l <folded) * 10 > $(json .samples) * 8))
}

has_grown_from() {
	(($(stat -c %s bpfprof.data) > $1))
}

@test "when the profiler is stopped until its tables fill, the loss is counted" {
	local size
	programs steps deep
	start_recording --interval 0.05 -- \
		sh -c './deep 1000 2500 maze && ./steps tell=spun await=resumed beta=100'
	# By now the kernel can walk this program by itself, so its stacks go to the tables.
	eventually has_drained ';bottom$'
	kill -STOP "$PROFILER"
	./steps await=spun
	size=$(stat -c %s bpfprof.data)
	kill -CONT "$PROFILER"
	eventually has_grown_from "$size"
	touch resumed
	finish_recording
	assert_said 'warning: [0-9]+ samples were lost'
	assert_json '.ledger.lost.no_room > 0'
	assert_json '.ledger.recorded + .ledger.lost.no_room | about(2600)'
	assert_due ';spin_beta$' 100
}

# bats test_tags=slow
@test "2,000 runs of /bin/true get the samples that their CPU time is due" {
	local due
	record -- bash -c 'for ((i = 0; i < 2000; i++)); do /bin/true; done; times >spent'
	due=$(tr ms '  ' <spent | awk '{ s += ($1 + $3) * 60 + $2 + $4 } END { print int(s * 999) }')
	assert_stacks . $((due * 8 / 10)) $((due * 13 / 10))
	assert_stacks '^true;' $((due / 4))
	assert_json '.ledger.lost.no_room == 0 and percent(.dso == "[unknown]") < 1'
}

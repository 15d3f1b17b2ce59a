#!/usr/bin/env bats
# Names for processes that change, and whose files change under them.

load helpers

# Another build of `steps`, with the function `rebuilt` just where spin_alpha was.
compile_rebuilt() {
	compile "$1" steps.c -Dspin_alpha=rebuilt
}

assert_each_build_has_its_names() {
	assert_due '^old;.*;main;(run;)+spin_alpha$' 100
	assert_due '^new;.*;main;(run;)+rebuilt$' 100
	refute_stacks '^old;.*rebuilt|^new;.*spin_alpha'
}

@test "processes that live 5 ms" {
	programs steps
	record -- bash -c 'for i in {1..60}; do ./steps alpha=5; done'
	assert_due '^steps;.*;main;run;spin_alpha$' 300
	assert_json 'percent(.dso == "[unknown]") < 2'
}

@test "a fork without exec has its parent's names, even once the parent is gone" {
	programs steps
	record --interval 0.02 -- sh -c './steps fork tell=child await=go alpha=100 tell=spun end exec /bin/true
		sleep 0.2; ./steps tell=go await=spun'
	assert_due ';main;run;run;spin_alpha$' 100
	report -s process,symbol
	assert_json "samples(. == {process: \"$(<child):steps\", symbol: \"spin_alpha\"}) | about(100)"
}

@test "a process that calls exec again, with other code at the same address" {
	compile old steps.c -no-pie
	compile new steps.c -no-pie -Dspin_alpha=rebuilt
	record -- ./old alpha=100 exec ./new alpha=100
	assert_each_build_has_its_names
	report -s pid
	assert_json '.entries | length == 1 and (.[0].keys.pid | endswith(":new"))'
}

@test "two processes that have one pid in turn" {
	compile old steps.c -no-pie
	compile new steps.c -no-pie -Dspin_alpha=rebuilt
	# In a namespace of our own, nobody else can take the pid.
	timeout 60 unshare --pid --fork --kill-child --mount-proc "$BPFPROF" record -e cpu-clock -- \
		sh -c './old fork=500 alpha=100 end && ./new fork=500 alpha=100 end'
	analyse
	assert_each_build_has_its_names
	report -s process
	assert_json '[samples(.process == ("500:old")), samples(.process == "500:new")] | all(about(100))'
}

@test "a thread that renames itself" {
	programs steps
	record -- ./steps thread tell=tid name=before alpha=100 name=after beta=100 end gamma=50
	assert_due '^before;.*;spin_alpha$' 100
	assert_due '^after;.*;spin_beta$' 100
	refute_stacks '^after;.*spin_alpha|^before;.*spin_beta'
	report -s pid
	assert_json "samples(.pid == \"$(<tid):after\") | about(200)"
	report -s process
	assert_json '.entries | length == 1 and (.[0].keys.process | endswith(":steps"))'
}

@test "cmdline tells apart the runs of one program" {
	programs steps
	record -- sh -c './steps alpha=100; ./steps fork alpha=50 end'
	report -s cmdline
	assert_json 'samples(.cmdline == "./steps alpha=100") | about(100)'
	assert_json 'samples(.cmdline == "./steps fork alpha=50 end") | about(50)'
}

@test "a program that was deleted before sampling began" {
	programs steps
	start ./steps tell=ready await=go alpha=100
	eventually test -e ready
	rm steps
	start_recording -p "$PID"
	touch go
	finish_recording
	assert_due ';main;run;spin_alpha$' 100
	report -s dso,cmdline
	assert_json 'samples(. == {dso: "steps", cmdline: "./steps tell=ready await=go alpha=100"}) | about(100)'
}

# usage: record_around COMMAND
# Runs `steps` before and after COMMAND, with no drain in between.
record_around() {
	programs steps
	compile_rebuilt next
	record --interval 600 -- sh -ec "./steps name=old alpha=100; $1; ./steps name=new alpha=100"
}

@test "a program that is deleted and rebuilt before the drain" {
	record_around 'rm steps; cp next steps'
	assert_each_build_has_its_names
}

@test "a program that is overwritten in place before the drain" {
	record_around 'cat next >steps'
	assert_each_build_has_its_names
}

@test "an old program that is overwritten in place never gets its successor's names" {
	programs steps
	compile_rebuilt next
	touch -d '1 year ago' steps
	record --interval 600 -- sh -ec './steps name=old alpha=100; cat next >steps; ./steps name=new alpha=100'
	assert_due '^old;' 100
	assert_due '^new;.*;main;run;rebuilt$' 100
	refute_stacks '^old;.*rebuilt'
	bpfprof report --stdio 2>stderr >stdout
	(($(stacks '^old;.*spin_alpha'))) || assert_said 'no names for .*steps: it was overwritten'
}

#!/usr/bin/env bats
# What is sampled, and what is not.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh and jq.

load helpers

# A process that spins in spin_gamma from the start of sampling, and is never the target.
start_bystander() {
	start "$@" ./steps name=bystander await=go gamma=100 tell=passed
}

# A command that only sets how long: until the target and the bystander have had their time.
TIMER=(./steps name=timer tell=go await=finished await=passed)

@test "a command is sampled with all its descendants, and nothing else" {
	programs steps
	start_bystander
	record -- ./steps tell=go thread alpha=100 end fork fork beta=100 end end await=passed
	assert_due ';run;spin_alpha$' 100
	assert_due ';run;spin_beta$' 100
	refute_stacks 'spin_gamma|^bystander'
	assert_json '.ledger.filtered > 50'
}

@test "a command is sampled from its first instruction, and not before" {
	programs steps
	record -e page-faults:u -c 1 -- ./steps alpha=0
	assert_json 'samples(.symbol == "_start" and (.dso | startswith("ld-"))) >= 1'
	assert_json 'samples(.comm != "steps") == 0'
}

@test "-a samples every process, and the command only sets how long" {
	programs steps
	start_bystander
	start ./steps name="own$$" await=go alpha=100 tell=finished
	record -a -- "${TIMER[@]}"
	assert_due "^own$$;.*;main;run;spin_alpha$" 100
	report --pid "${STARTED[0]}"
	assert_json 'samples(.symbol == "spin_gamma") | about(100)'
}

@test "with no target and no command, the machine is sampled" {
	programs steps
	start_recording
	./steps name="own$$" alpha=100
	kill -TERM "$PROFILER"
	finish_recording
	assert_due "^own$$;.*;main;run;spin_alpha$" 100
}

@test "-p covers the threads and children that a process has" {
	programs steps
	start_bystander
	start ./steps thread await=go alpha=100 end \
		fork fork tell=ready await=go beta=100 end end wait tell=finished await=never
	eventually test -e ready
	record -p "$PID" -- "${TIMER[@]}"
	assert_due ';run;spin_alpha$' 100
	assert_due ';run;spin_beta$' 100
	refute_stacks '^(bystander|timer);'
}

@test "-p covers the threads and children that a process gets" {
	programs steps shares
	start_bystander
	start ./steps await=go thread alpha=100 end fork fork exec ./shares 200
	start_recording -p "$PID"
	touch go
	finish_recording
	assert_due ';run;spin_alpha$' 100
	assert_shares 200
	refute_stacks '^bystander;'
}

@test "-p takes several processes, and ends when the last has exited" {
	programs steps
	start ./steps await=go alpha=100
	start ./steps await=later beta=100
	start_recording -p "${STARTED[0]},${STARTED[1]}"
	touch go
	finish "${STARTED[0]}"
	sleep 0.3
	touch later
	finish_recording
	assert_said 'the target exited'
	assert_due ';spin_alpha$' 100
	assert_due ';spin_beta$' 100
}

@test "-t samples one thread, and ends with it" {
	programs steps
	start ./steps thread tell=tid await=go alpha=100 await=passed end \
		await=go beta=100 tell=passed await=never
	eventually test -e tid
	start_recording -t "$(<tid)"
	touch go
	finish_recording
	assert_said 'the target exited'
	assert_due ';spin_alpha$' 100
	report -s pid
	assert_json "[.entries[].keys.pid] == [\"$(<tid):steps\"]"
}

@test "-u samples the tasks of one user" {
	local uid=$((3000000 + $$))
	programs steps
	chmod 777 .
	start_bystander
	start setpriv --reuid "$uid" ./steps await=go alpha=100 tell=finished
	record -u "$uid" -- "${TIMER[@]}"
	assert_due ';main;run;spin_alpha$' 100
	refute_stacks '^(bystander|timer);'
}

@test "-C samples what runs on one CPU" {
	(($(nproc) > 1)) || skip "this takes two CPUs"
	programs steps
	start_bystander taskset -c "$(first_cpu)"
	start taskset -c "$(last_cpu)" ./steps name="own$$" await=go alpha=100 tell=finished
	record -C "$(last_cpu)" -- "${TIMER[@]}"
	assert_due "^own$$;.*;main;run;spin_alpha$" 100
	report --pid "${STARTED[0]}"
	assert_json 'samples(.symbol == "spin_gamma") == 0'
	report -s cpu
	assert_json "[.entries[].keys.cpu | tonumber] == [$(last_cpu)]"
}

@test "in a pid namespace, ids are the namespace's own" {
	programs steps
	timeout 60 unshare --pid --fork --kill-child --mount-proc "$BPFPROF" record -e cpu-clock -- \
		./steps fork=77 alpha=100 end
	analyse
	assert_due ';run;spin_alpha$' 100
	report -s process,symbol
	assert_json 'samples(. == {process: "77:steps", symbol: "spin_alpha"}) | about(100)'
}

@test "in a pid namespace, -p finds a process that is already there" {
	programs steps
	timeout 60 unshare --pid --fork --kill-child --mount-proc sh -ec '
		./steps fork=77 tell=ready await=go alpha=100 tell=finished await=never end &
		./steps await=ready
		"$BPFPROF" record -e cpu-clock -p 77 -- ./steps tell=go beta=50 await=finished'
	analyse
	assert_due ';run;spin_alpha$' 100
	refute_stacks spin_beta
}

@test "a running process has whole stacks in its highest mappings, the loader and the vDSO" {
	programs steps
	gcc -xc -o lookups - <<<'#include <dlfcn.h>
		int main(void) { for (;;) dlsym(0, "main"); }'
	start ./lookups
	local pids=$PID
	start ./steps tell=begun vdso=100000
	eventually test -s begun
	start_recording --interval 0.05 -p "$pids,$PID"
	eventually has_drained '^lookups;.*;main;.*_dl_lookup_symbol_x'
	eventually has_drained '^steps;.*;main;.*clock_gettime'
	sleep 0.3
	kill -INT "$PROFILER"
	finish_recording
	assert_json '.ledger.incomplete_stacks.no_code == 0'
}

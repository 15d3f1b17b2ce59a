#!/usr/bin/env bats
# record --rotate, reading a series, and the systemd unit.

load helpers

UNIT=$TESTS/../systemd/bpfprof.service

samples_in() {
	bpfprof report --json "$@" | jq '.events[0].samples'
}

samples_said() {
	sed -nE 's/.* ([0-9]+) samples in .*/\1/p' stderr
}

# usage: has_files COUNT
has_files() {
	(($(compgen -G 'bpfprof.data.*' | wc -l) >= $1))
}

@test "each file stands alone, and together they have every sample once" {
	local file sum=0 starts=()
	programs shares
	bpfprof record -e cpu-clock --rotate 200ms -- ./shares 700 2>stderr
	has_files 3
	for file in bpfprof.data.*; do
		bpfprof report --json "$file" >report.json 2>warnings
		[[ ! -s warnings ]]
		assert_json '.samples == .ledger.recorded and samples(.dso == "shares" and (.symbol | test("0x"))) == 0'
		sum=$((sum + $(json .samples)))
		starts+=("$file")
	done
	((sum == $(samples_said) && sum == $(samples_in "${starts[@]}")))
	analyse 'bpfprof.data.*'
	assert_shares 700
	[[ -z $(find . -name '.bpfprof*') ]]

	bpfprof diff --json --old "${starts[@]:0:2}" --new "${starts[@]:2}" >diff.json
	bpfprof diff --json "${starts[0]}" 'bpfprof.data.*' >diff.json
	(($(jq '[.events[0].entries[].samples[1]] | add' diff.json) == sum))
}

@test "a kill leaves only whole files; --keep takes those of earlier runs, and no others" {
	local others=(bpfprof.data bpfprof.data.old bpfprof.data.20200101T000000.000Z.txt
		other.data.20200101T000000.000Z bpfprof.20200101T000000.000Z.pb.gz) earlier
	programs steps
	start ./steps alpha=60000
	local target=$PID
	start_recording -p "$target" --rotate 0.1
	eventually has_files 3
	kill -KILL "$PROFILER"
	eventually has_exited "$PROFILER"
	earlier=(bpfprof.data.*)
	bpfprof report --stdio "${earlier[@]}" >/dev/null 2>stderr
	refute_said 'cut short'

	touch "${others[@]}" .bpfprof.data.20200101T000000.000Z.abcdef
	bpfprof record -q -e cpu-clock -p "$target" --rotate 1h --keep 2 --duration 0.1 -o .
	rm "${others[@]}"
	[[ -e ${earlier[-1]} && ! -e ${earlier[-2]} && ! -e .bpfprof.data.20200101T000000.000Z.abcdef ]]
	has_files 2
	! has_files 3 || fail 'more than two were kept'
}

# bats test_tags=slow
@test "a series of pprof files has every sample, by go tool pprof" {
	programs shares
	bpfprof record -e cpu-clock --rotate 0.2s --format pprof -o out.pb.gz -- ./shares 500 2>stderr
	local files=(out.*Z.pb.gz)
	((${#files[@]} >= 2))
	go tool pprof -symbolize=none -sample_index=0 -top "${files[@]}" >top
	assert_said "of $(samples_said) total" top
	assert_said ' heavy$' top
}

# bats test_tags=slow
@test "files from two machines" {
	local host
	programs shares
	for host in east west; do
		unshare --uts sh -c "hostname $host"'; exec "$@"' - \
			"$BPFPROF" record -q -e cpu-clock --rotate 1h -o $host -- ./shares 50
	done
	bpfprof report --json --sort host east.* west.* >report.json
	assert_json '[.entries[].keys.host] | sort == ["east", "west"]'
}

@test "wrong calls" {
	local words why
	while IFS='|' read -r words why; do
		# shellcheck disable=SC2086
		assert_status 2 bpfprof record $words -- true
		assert_said "$why"
	done <<-'END'
		--rotate 0|not a duration
		--rotate nan|not a duration
		--rotate 5x|not a duration
		--keep 3|add --rotate
		--rotate 1 --keep 0|--keep
		--rotate 1 -o -|standard output
		--format svg|use --format pprof
	END
	assert_status 1 bpfprof record --rotate 1 -o missing/ -- touch ran
	[[ ! -e ran ]]
}

# bats test_tags=slow
@test "the unit's capabilities are enough for another user's private JIT" {
	local capabilities target
	capabilities=$(sed -n 's/^AmbientCapabilities=//p' "$UNIT" | sed 's/CAP_/+/g; y/ /,/')
	open_folder
	programs compiler
	start unshare --mount sh -c 'mount -t tmpfs none /tmp && umask 077 && exec "$@"' - \
		./compiler user=4242 $'say=%lx 20 private\n' 'sh=touch ready' run=60000
	target=$PID
	eventually test -e ready
	setpriv --reuid 65534 --regid 65534 --clear-groups --no-new-privs \
		--inh-caps "${capabilities,,}" --ambient-caps "${capabilities,,}" \
		./profiler record -e cpu-clock -p "$target" --rotate 1h --duration 1 2>stderr
	refute_said 'not BPF|warning'
	analyse 'bpfprof.data.*'
	assert_stacks ';_start;.*;enter;private;work' 1
}

#!/usr/bin/env bats
# On what the real perf records, our tables are those of `perf report`.

load helpers
load perf

# Names that only one function has. perf also gives a row to each address that has no name.
OURS='\] (main|left|right|heavy|light|host)(\s|$)'

# One recording of three programs, in and out of the kernel, for the tests that only read.
mixed() {
	MIXED=$BATS_FILE_TMPDIR/mixed.data
	[[ ! -e $MIXED ]] || return 0
	# With DWARF 5, the addr2line that perf runs mixes up the files.
	compile "$BATS_FILE_TMPDIR/one" shares.c -gdwarf-4
	compile "$BATS_FILE_TMPDIR/two" inlined.c -gdwarf-4 -O2
	perf_record -g --sample-cpu -o "$MIXED" -- sh -c "cd $BATS_FILE_TMPDIR; ./one 200 & ./two
		dd if=/dev/zero of=/dev/null bs=4k count=100000 status=none; wait"
}

# usage: folded_of FILE [OPTION...]
folded_of() {
	bpfprof export -i "$@" --format folded -o folded 2>stderr
}

@test "each key" {
	mixed
	for keys in comm pid dso cpu pid,cpu,dso time; do
		assert_as_perf "$MIXED" -s $keys
	done
	assert_as_perf "$MIXED" -s time,comm --time-quantum 20ms
	ROWS=$OURS assert_as_perf "$MIXED" -s comm,dso,symbol
	ROWS='\[kernel.kallsyms\]' assert_as_perf "$MIXED" -s dso,symbol --ignore-vmlinux
	assert_as_perf "$MIXED" -s comm,parent --parent '^(left|right)$'
	ROWS='(shares|inlined)\.c' assert_as_perf "$MIXED" -s dso,srcline --dsos one,two
	ROWS='(shares|inlined)\.c' assert_as_perf "$MIXED" -s dso,srcfile --dsos one,two
}

@test "the kernel's names come from the copy that perf has kept, wherever that had the kernel" {
	mixed
	our_rows "$MIXED" -s symbol -d '[kernel.kallsyms]' >plain
	id=$(perf buildid-list -k)
	mkdir -p ".debug/.build-id/${id:0:2}/${id:2}"
	sed -E 's/^ffff/fffe/; / _text$/!s/^\S+ . \S+$/&_kept/' /proc/kallsyms \
		>".debug/.build-id/${id:0:2}/${id:2}/kallsyms"
	our_rows "$MIXED" -s symbol -d '[kernel.kallsyms]' >kept
	assert_said '_kept$' kept
	sed 's/_kept$//' kept | sort | diff plain -
}

@test "filters" {
	mixed
	assert_as_perf "$MIXED" -s comm,dso --comms one,dd
	assert_as_perf "$MIXED" -s comm,dso --dsos two,libc.so.6 --percentage relative
	assert_as_perf "$MIXED" -s symbol --symbols heavy,host
	assert_as_perf "$MIXED" -s dso,parent --parent '^left$' -x
	assert_as_perf "$MIXED" -s comm --percent-limit 10
	read -r cpu < <(our_rows "$MIXED" -s cpu | cut -f3)
	assert_as_perf "$MIXED" -s comm --cpu $((10#$cpu))
	pids=$(our_rows "$MIXED" -s pid --comms one,two | cut -f3 | cut -d: -f1 | paste -sd,)
	assert_as_perf "$MIXED" -s pid,dso --pid "$pids"
	assert_as_perf "$MIXED" -s pid,dso --tid "$pids"
}

@test "--time" {
	mixed
	mapfile -t times < <(our_rows "$MIXED" -s time --time-quantum 10ms | cut -f3 | sort -n)
	for range in 0%-35% 50%/2 0%-20%,60%-100% "${times[2]},${times[9]}" "${times[5]}," \
		",${times[5]}" "${times[1]},${times[3]} ${times[7]},${times[9]}"; do
		assert_as_perf "$MIXED" -s comm,dso --time "$range"
	done
}

@test "--children, --hierarchy and the columns" {
	mixed
	ROWS=$OURS assert_as_perf "$MIXED" -s comm,symbol --children
	ROWS='\s(one|two)$' assert_as_perf "$MIXED" -s comm,dso --children
	assert_as_perf "$MIXED" -s comm,dso,cpu --hierarchy
	assert_as_perf "$MIXED" -s comm --show-cpu-utilization --show-total-period
	assert_as_perf "$MIXED" --fields sample,dso,overhead,period,comm
}

@test "chains" {
	mixed
	for value in percent period count; do
		for tool in perf bpfprof; do
			$tool report -i "$MIXED" -q --stdio --no-children --no-inline -s dso,symbol \
				--symbols heavy,light --max-stack 3 -g folded,0,callee,$value 2>stderr |
				grep ';main$' | sort >$tool.chains
		done
		(($(wc -l <perf.chains) == 3))
		diff perf.chains bpfprof.chains
	done
}

@test "perf's other flags, its default file, and --header" {
	mixed
	cp "$MIXED" perf.data
	bpfprof report >usual 2>stderr
	bpfprof report -f -v -m -w 9,9 --demangle --no-group --skip-empty --stdio-color never 2>stderr |
		diff usual -
	bpfprof report --stdio-color always >coloured 2>stderr
	assert_said $'\e\\[' coloured
	bpfprof report --header-only >text 2>stderr
	assert_said "^# os release : $(uname -r)\$" text
	assert_said '^# cmdline : .*perf record .* --sample-cpu' text
	refute_said Overhead text
}

@test "pipe mode, standard input, zstd, a folder of threads, and other ways to give build ids" {
	programs shares
	perf_record -g -o - -- ./shares 100 | tee pipe | our_rows - -s comm,dso,symbol >live
	our_rows pipe -s comm,dso,symbol | diff live -
	perf_record -g -z -o - -- ./shares 100 >packed-pipe
	perf_record -g -z -o packed -- ./shares 100
	perf_record -g --threads -o threads -- ./shares 100
	perf_record -g --buildid-mmap -o with-ids -- ./shares 100
	# Without times, only the records of one CPU are in order.
	(
		taskset -pc "$(first_cpu)" $BASHPID >/dev/null
		perf_record -g -B --no-timestamp -o without-ids -- ./shares 100
	)
	for file in pipe packed-pipe packed threads with-ids without-ids; do
		# perf 6.1 may crash on its own compressed pipe.
		if [[ $file == packed-pipe ]]; then
			our_rows $file >all
		else
			ROWS=$OURS assert_as_perf $file -s comm,dso,symbol
		fi
		refute_said 'cut short|no names for /'
		folded_of $file
		assert_shares 100
	done
	our_rows - -s comm,dso,symbol <without-ids | diff all -
}

@test "several events, groups, and a leader that samples for its group" {
	programs shares
	for events in cpu-clock,page-faults/period=1/ '{cpu-clock,task-clock}' '{cpu-clock,task-clock}:S' \
		cpu-clock,cpu-clock; do
		perf_record -e "$events" -- ./shares 60
		assert_as_perf perf.data -s comm,dso --show-total-period
		RECORDING=perf.data report
		jq -e '.events | length == 2' report.json
	done
	assert_status 0 bpfprof report --event 'cpu-clock#2'
}

@test "an event whose samples have no time, beside one whose samples do" {
	programs shares
	perf_record -e cpu-clock,task-clock/time=0/ -c 1000000 -g -- taskset -c "$(first_cpu)" ./shares 100
	folded_of perf.data --event task-clock/time=0/
	assert_shares 100
}

@test "the host, and cgroups among other late fields" {
	programs shares
	perf_record --all-cgroups --intr-regs=ax,sp --phys-data -- ./shares 30
	RECORDING=perf.data report -s host,cgroup
	assert_json "[.entries[].keys.host] == [\"$(uname -n)\"] and .entries[0].keys.cgroup[:1] == \"/\""
	assert_as_perf perf.data -s comm,cgroup
}

@test "tracepoints, with the kernel's strings and functions" {
	export -f perf perf_record
	unshare -m bash -c 'mount -t tracefs none /sys/kernel/tracing 2>/dev/null
		perf_record -e sched:sched_process_exec,kmem:kmalloc -- sh -c "/bin/true; /bin/true"
		perf_record -e sched:sched_process_exec -o - -- /bin/true >pipe'
	assert_as_perf perf.data -s trace
	assert_said 'filename=/bin/true pid=' theirs
	assert_said 'call_site=[a-z_]+\+0x' theirs
	assert_as_perf pipe -s comm,trace
}

@test "copies of the stack are walked, with and without frame pointers, in 64 and 32 bits" {
	for flags in -fomit-frame-pointer -fno-omit-frame-pointer '-m32 -fomit-frame-pointer'; do
		# shellcheck disable=SC2086 # Several flags.
		compile shares shares.c $flags
		perf_record --call-graph dwarf -- ./shares 200
		folded_of perf.data
		assert_shares 200
		assert_due '^shares;_start;.*;main;(left|right);(heavy|light)$' 200
		ROWS=$OURS assert_as_perf perf.data -s symbol
	done
}

@test "a sample in the kernel has the user's stack too, and a copy that is too short says so" {
	perf_record --call-graph dwarf -- dd if=/dev/zero of=/dev/null bs=1M count=3000 status=none
	folded_of perf.data
	assert_stacks ';__libc_start_main.*;[_a-zA-Z]*read;.*;vfs_read_\[k\];' 10
	refute_stacks '\[incomplete\].*;read_zero'

	programs shares
	perf_record --call-graph dwarf,64 -- ./shares 100
	folded_of perf.data
	assert_due '^shares;\[incomplete\];.*(heavy|light)$' 100
}

@test "inputs of every kind merge" {
	programs shares
	perf_record -g -- ./shares 100
	bpfprof record -e cpu-clock -- ./shares 100 2>stderr
	folded_of perf.data
	theirs=$(stacks 'left;heavy$')
	folded_of bpfprof.data
	ours=$(stacks 'left;heavy$')
	cp folded saved
	bpfprof report -i perf.data -i bpfprof.data -i perf.data -i saved --json -s symbol \
		--through '^left$' >report.json
	assert_json "[.entries[] | select(.keys.symbol == \"heavy\").samples] == [$((2 * theirs + ours))]"
	jq -e "[.events[].name] == [\"cpu-clock\", \"samples\"] and
		.events[1].entries[0].samples == $ours" report.json
}

@test "a file that is cut, or whose perf was killed, gives what it holds" {
	programs shares
	perf_record -g -o whole -- taskset -c "$(first_cpu)" ./shares 200
	read -r start size < <(od -An -tu8 -j40 -N16 whole)
	head -c $((start + size - 2000)) whole >part
	folded_of part
	assert_said 'part is cut short'
	assert_due ';main;left;heavy$' 100

	HOME=$PWD start perf record -q -N --no-bpf-event -e cpu-clock -g -m 64 -- ./shares 100000
	eventually has_grown perf.data 100000
	kill -KILL -- "-$PID"
	finish "$PID" || true
	folded_of perf.data
	assert_said 'cut short'
	assert_stacks ';main;left;heavy$' 10
}

has_grown() {
	[[ -e $1 ]] && (($(stat -c %s "$1") > $2))
}

@test "damage to a real file is an error or a report, and never worse" {
	programs shares
	perf_record -g -z -o packed -- ./shares 30
	perf_record --call-graph dwarf,512 -o copies -- ./shares 30
	for file in packed copies; do
		size=$(stat -c %s $file)
		for ((round = 0; round < 8; round++)); do
			perl -0777 -pe "srand $round; for my \$i (0 .. 7) { substr(\$_, rand $size, 1) = chr rand 256 }" \
				$file >damaged
			bpfprof report -i damaged -g --header >stdout 2>stderr ||
				{ (($? == 1)) && assert_said '^bpfprof: cannot read damaged: '; }
		done
	done
}

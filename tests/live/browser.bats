#!/usr/bin/env bats
# The browser's screens and keys. The profile has a hundred samples, so a count is a percentage.

load helpers
load screen

browse() {
	open "report -i $TESTS/data/version-1.data $*"
	expect '^>'
}

@test "on a terminal, report opens the rows of the text report" {
	browse
	expect_screen <<-'END'
		 Samples: 100 of event 'cpu-clock', event count: 1000
		 Ledger: 100 recorded in 2.00 s, 0 lost, 100.00% complete stacks
		   Overhead  Command  Shared Object      Symbol
		>+   55.00%  web      app                [.] parse
		 +   20.00%  worker   libc.so            [.] memcpy
		 +   13.00%  db       libc.so            [.] memcpy
		 +   12.00%  db       [kernel.kallsyms]  [k] copy
	END
	press q
	expect '^ status 0$' '!Overhead'

	browse -n --showcpuutilization -s pid --comms db,worker
	expect 'Filters: command db,worker \(45.00% of all\)' 'Overhead +sys +usr +Samples +Pid:Command' \
		'^>\+ +25.00% +12.00% +13.00% +25  30:db$'
	quit
}

@test "rows unfold into call chains, whose branches fold" {
	browse
	press +
	expect_screen <<-'END'
		 Samples: 100 of event 'cpu-clock', event count: 1000
		 Ledger: 100 recorded in 2.00 s, 0 lost, 100.00% complete stacks
		   Overhead  Command  Shared Object      Symbol
		>-   55.00%  web      app                [.] parse
		    -  55.00% parse
		       -  40.00% serve
		                 main
		       -  15.00% load
		                 main
		 +   20.00%  worker   libc.so            [.] memcpy
		 +   13.00%  db       libc.so            [.] memcpy
		 +   12.00%  db       [kernel.kallsyms]  [k] copy
	END
	press Down Down Down +
	expect '^> +\+  40.00% serve$' '^ +-  15.00% load$'
	press E
	expect '^> +-  40.00% serve$' 'sys_read \[k\]$' '!^.\+'
	press C
	expect '^>\+ +55.00%' '!serve'
	quit

	browse -g folded
	press +
	expect '40.00% parse;serve;main$' '15.00% parse;load;main$'
	quit
	browse -g fractal,caller
	press +
	expect '- 100.00% main$' '-  72.73% serve$'
	quit
}

@test "a hierarchy folds level by level, or all at once" {
	browse
	press Down Down H
	expect 'Overhead  Command / Shared Object / Symbol' '^>\+   25.00%  db$' '!memcpy'
	press +
	expect '^    \+   13.00%  libc.so$' '^    \+   12.00%  \[kernel' '!memcpy'
	press Home e
	expect '^       -   55.00%  \[\.\] parse$' '40.00% serve$' '!memcpy'
	press e / c o p y Enter
	expect '^>      \+   12.00%  \[k\] copy$' '^ -   25.00%  db$' '!web' '!libc'
	quit
}

@test "zooms nest, and each is undone by its key or by Esc" {
	browse
	press Down d
	expect 'Filters: binary libc.so \(33.00% of all\)' '^>.* 20.00%  worker' '13.00%  db' '!parse'
	press Down t
	expect 'Filters: thread 30; binary libc.so' '!worker'
	press F
	expect 'relative shares' '^>\+  100.00%  db' '^ Samples: 13 of'
	press F d
	expect 'Filters: thread 30 ' '12.00%  db' '!worker'
	press k
	expect 'Filters: thread 30; kernel' '^>.*copy$' '!memcpy'
	press Escape
	expect 'Filters: thread 30 \(' '^>.*13.00%.*memcpy$'
	press Escape
	expect '!Filters' 'parse' '^>.*13.00%.*memcpy$'
	press Escape
	expect 'q quits'

	# Of a row's two threads, it is the heavier.
	press Home t
	expect 'Filters: thread 10 ' '^>\+   40.00%  web'
	press k
	expect 'No rows pass the filters'
	press a + Enter '<' d Down End i
	expect '^ Details'
	quit
}

@test "the menu has Annotate first, and the zooms that have no key" {
	browse
	press End Enter
	expect '^>.*│ Annotate copy' '│ Zoom to process 30:db' '│ Zoom to binary \[kernel.kallsyms\]'
	press Escape
	expect '!Annotate'
	press Home m Down Down Down Down Down Down Enter
	expect 'Filters: command web \(55.00% of all\)'
	press m
	expect 'Zoom out of command web'
	press q
	quit
}

@test "search and the limit hide rows, and a wrong answer is explained" {
	browse
	press /
	enter MEMC
	expect 'Filters: search MEMC' '^>.*20.00%.*memcpy' '13.00%' '!parse'
	press Escape
	expect '!Filters' 'parse'
	press L
	enter 13.5%
	expect 'Filters: limit 13.5%' '20.00%' '!13.00%'
	press L
	enter many
	expect "'many' is not a number" 'limit 13.5%'
	press L Enter
	expect '!Filters' '12.00%'
	quit
}

@test "sort keys and children change in place" {
	browse
	press s
	expect 'Sort keys \(now comm,dso,symbol\):'
	press s y x BSpace m Enter
	expect '^   Overhead  Symbol$' '33.00%  \[\.\] memcpy'
	press s
	enter +cpu
	expect '^   Overhead  Symbol +CPU$' '13.00%  \[\.\] memcpy +003$'
	press s
	enter colour
	expect "unknown sort key 'colour'" 'Symbol +CPU$'
	press s
	enter mispredict
	expect "without what 'mispredict' needs"
	press s
	enter parent
	expect '88.00%  \[other\]' '12.00%  sys_read'
	press s
	enter sym
	press c
	expect '^   Children +Self  Symbol$' '75.00% +0.00%  \[\.\] main'
	press Home +
	expect '-  75.00% main$' '-  60.00% serve$' ' 20.00% memcpy$'
	quit
}

@test "callers and callees lead on from function to function" {
	browse
	press '<'
	expect 'Filters: callers of parse' '^>\+   40.00%  app +\[\.\] serve$' '15.00%  app +\[\.\] load$'
	press '>'
	expect 'Filters: callees of serve' '40.00%.*parse$' '20.00%  libc.so.*memcpy$'
	press q q
	expect '!Filters' '^>.*55.00%'

	# Also of a frame in a chain.
	press + Down Down Down '>'
	expect 'Filters: callees of main' '60.00%.*serve$'
	quit
}

@test "the flame graph is moved through, zoomed and searched" {
	browse
	press g
	expect_screen <<-'END'
		 Flame graph. Samples: 100 of event 'cpu-clock', event count: 1000
		 100.00%  100 samples  all
		>[all                                                                           ]
		 [web                                       ][db                ][worker        ]
		 [main                                      ][start             ][main          ]
		 [serve                         ][load      ][query             ][serve         ]
		 [parse                         ][parse     ][memcpy  ][sys_read][memcpy        ]
		                                                       [copy    ]
	END
	press Down Right Down Down Enter
	expect '25.00%  25 samples  query  in db' '^>\[query +\]$' '^ \[memcpy {34}\]\[sys_read +\]$' '!web'
	press Right Down Right End
	expect '12.00%  12 samples  copy  in \[kernel'
	press /
	enter parse
	expect "'parse' is in 55.00%" '40 samples  parse' '\[web'
	press n
	expect '15 samples  parse'
	press Up '>'
	expect 'callees of load'
	quit

	# It has the samples of the zoom.
	browse
	press Down t g
	expect '20.00%  20 samples  all' '^ \[worker +\]$' 'thread 11'
	quit
}

@test "Tab goes round the events" {
	programs steps
	perf record -q -N --no-bpf-event -e cpu-clock -e page-faults/period=1/ -o perf.data \
		-- ./steps alpha=100 faults=3000
	open report
	expect "event 'cpu-clock' \(1/2" 'spin_alpha'
	press Tab
	expect "event 'page-faults.*\(2/2" '%  steps +steps +\[\.\] touch_pages'
	press BTab
	expect "event 'cpu-clock'"
	quit
}

@test "help lists the keys of the screen, and details say what the head cannot" {
	browse
	press '?'
	expect '^.Rows$' '  Enter m +the menu' '  k +zoom to the kernel'
	press End
	expect '  Up +up a line' '  Down j +down a line' '!freeze'
	press q g h
	expect '^.Flame graph$' '  Up k +up a line'
	press q q i
	expect 'Symbol: parse' 'binary: .*/app$' 'recorded +100$'
	press q x
	expect 'That key does nothing here'
	quit
}

@test "P prints all lines to a file that was not there" {
	echo mine >bpfprof.hist.0
	browse
	press E P
	expect 'Printed to bpfprof.hist.1'
	assert_said '^mine$' bpfprof.hist.0
	assert_said '^-   12.00%  db       \[kernel.kallsyms\]  \[k\] copy$' bpfprof.hist.1
	[[ $(tail -n 1 bpfprof.hist.1) == *' start' ]]
	quit
}

@test "it takes three keys from the report to the hot line, with --tui too" {
	compile annotated annotated.c -g
	open '--tui -e cpu-clock -o bpfprof.data -- ./annotated'
	expect '^>.*\[\.\] sums$'
	press Enter Enter S
	expect '^>.*/\* (STIR|CALL|LOOP) \*/'
	quit

	open report
	expect '^>.*\[\.\] sums$'
	press s
	enter comm
	expect '^   Overhead  Command$'
	press a
	expect '^ sums in .*/annotated$'
	quit
}

# DESCRIPTION

Lists the events that the option *-e* of *bpfprof*(1) can take on this machine.
A WORD narrows the list down: part of a name, a glob, or one of *hw*, *sw*,
*cache*, *pmu*, *pfm* and *tracepoint*. With *-q* it prints only the names.

Tracepoints are listed only for those who may read tracefs, such as root.

# OPTIONS

; options
# EVENTS

They are spelled as for *perf*(1).

; table docs/events.md Spelling
# MODIFIERS

They follow a colon, as in *cycles:upp*.

; table docs/events.md Modifiers

# EXAMPLES

The software events, and the scheduler's tracepoints:

```
sudo bpfprof list sw 'sched:*'
```

# SEE ALSO

*bpfprof*(1), *bpfprof-record*(1)

In the manual: _events.md_.

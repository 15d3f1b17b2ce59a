# DESCRIPTION

Samples as *bpfprof*(1) does, and saves a recording. A file that has its name
becomes FILE.old, with which *bpfprof diff* compares it.

A recording has whole stacks with their names, so it reads the same on another
machine and after the binaries are gone. It holds no stack memory.

Sampling ends at Ctrl-C, SIGTERM or SIGHUP, after *--duration*, when COMMAND
exits, or when all that *-p* and *-t* name have exited.

perf's *-g* and *--call-graph*, and its options for buffers and build ids, are
accepted and not needed.

# OPTIONS

; options
# EXAMPLES

A program, and all that it starts:

```
sudo bpfprof record -- ./app
```

Ten seconds of a process:

```
sudo bpfprof record -p $PID --duration 10 -o app.data
```

The last two days of the machine, in files of five minutes:

```
sudo bpfprof record -a -F 99 --rotate 5m --keep 576 -o machine
```

# SEE ALSO

*bpfprof*(1), *bpfprof-report*(1), *bpfprof-list*(1)

In the manual: _usage.md_, _always-on.md_, _rights.md_, _containers.md_.

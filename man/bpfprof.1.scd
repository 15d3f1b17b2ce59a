# DESCRIPTION

*bpfprof* is a sampling CPU profiler. It walks and counts stacks in the kernel,
and needs neither frame pointers nor debug information.

Without one of its own commands, it samples and then prints the report. The
target is COMMAND and all its descendants, or else the whole machine until
Ctrl-C. If an option names the target, COMMAND only sets how long to sample.

Sampling with BPF takes root, or CAP_BPF and CAP_PERFMON. With less it goes on
through perf's ring buffer, as far as the kernel allows; *bpfprof doctor* says
how far that is. Reading a recording needs only the file.

Results go to standard output, and all else to standard error.

# COMMANDS

; commands
# OPTIONS

; options
The sort keys are in *bpfprof-report*(1), and the events in *bpfprof-list*(1).

# EXIT STATUS

; table docs/usage.md Exit status
# ENVIRONMENT

; table docs/usage.md Environment

# EXAMPLES

Where a program spends its time, and by which calls:

```
sudo bpfprof --callchain -- ./app
```

Ten seconds of a process, by thread:

```
sudo bpfprof -p $PID --duration 10 --sort pid,symbol --hierarchy
```

Where a program waits:

```
sudo bpfprof --off-cpu -- ./app
```

# SEE ALSO

*perf*(1)

The manual is in _share/doc/bpfprof_, under _/usr_ or _/usr/local_. Its
_docs/tour.md_ goes from a slow program to its hot line.

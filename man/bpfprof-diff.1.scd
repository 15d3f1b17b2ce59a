# DESCRIPTION

Shows what got dearer or cheaper from OLD to each NEW, and marks with \* the
changes that are more than noise. Without files, it compares _bpfprof.data_ with
_bpfprof.data.old_. A file is a recording, a perf.data file or folded text.

It compares time or events, not shares: those of a whole run if all files are of
commands from start to end, and else those of a second.

With one run a side, the only noise known is that of sampling. With several,
after *--old* and *--new*, their spread counts as well.

# OPTIONS

; options
# EXIT STATUS

3 if *--fail-above* has found a regression; else as in *bpfprof*(1).

# EXAMPLES

The last two recordings:

```
bpfprof diff --percent-limit 1
```

A flame graph of the change:

```
bpfprof diff old.data new.data --output change.html
```

# SEE ALSO

*bpfprof*(1), *bpfprof-record*(1), *bpfprof-report*(1)

In the manual: _diff.md_.

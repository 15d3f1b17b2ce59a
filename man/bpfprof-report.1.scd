# DESCRIPTION

Shows where the samples fell: in the browser on a terminal, and as text with
*--stdio* or in a pipe. A FILE is a recording, a perf.data file or folded text,
and several merge. Without one, it is _bpfprof.data_, or else _perf.data_.

A row is a distinct tuple of the sort keys. It counts the samples that fell in
it; with *--children*, all that have it in their stack.

# OPTIONS

; options
# SORT KEYS

; table docs/reports.md Sort keys
# THE BROWSER

*?* lists the keys of each screen, and *q* leaves it. Those of the rows:

; table docs/browser.md Rows

# EXAMPLES

The hottest functions, with their call chains:

```
bpfprof report --stdio --callchain --percent-limit 5
```

The hottest lines of a file of perf's:

```
bpfprof report -i perf.data --sort srcline
```

What a function spends its time on:

```
bpfprof report --callees main
```

# SEE ALSO

*bpfprof*(1), *bpfprof-annotate*(1), *bpfprof-export*(1)

In the manual: _reports.md_, _browser.md_, _inputs.md_.

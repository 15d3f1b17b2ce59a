# DESCRIPTION

Writes recordings, perf.data files or folded text in a form to hand on. Several
merge. Without one, the file is _bpfprof.data_, or else _perf.data_.

*html* is a flame graph to explore, as one page that needs no network, and *svg*
a still one. *pprof* is a gzipped _profile.proto_. *folded* has a line for each
distinct stack. *svg* and *folded* are of the first event, or that of *--event*.

# OPTIONS

; options
# EXAMPLES

A flame graph:

```
bpfprof export -o flames.html
```

The stacks that pass through a function:

```
bpfprof export --format folded --through parse
```

# SEE ALSO

*bpfprof*(1), *bpfprof-report*(1)

In the manual: _export.md_.

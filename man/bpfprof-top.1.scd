# DESCRIPTION

Samples as *bpfprof*(1) does, and shows the browser of *bpfprof-report*(1) on
the samples as they come. It sorts by *dso,symbol* unless told otherwise.

Counts decay, so they are mostly of the last quarter of a minute. The key *z*
shows only the samples since the last refresh, and *f* freezes the screen.
With *--stdio*, or in a pipe, a table is printed at each refresh.

# OPTIONS

; options
# EXAMPLES

The whole machine:

```
sudo bpfprof top
```

A log of the five hottest functions of a process:

```
sudo bpfprof top -p $PID --stdio -d 10 -z -E 5 >> top.log
```

# SEE ALSO

*bpfprof*(1), *bpfprof-report*(1)

In the manual: _browser.md_.

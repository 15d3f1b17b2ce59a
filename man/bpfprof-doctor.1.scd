# DESCRIPTION

Tries what *bpfprof*(1) needs of the kernel and of your rights. It prints a line
for each thing, and for one that does not work, what would mend it.

# OPTIONS

; options
# EXIT STATUS

1 if there is no way to sample.

# EXAMPLES

What works for root:

```
sudo bpfprof doctor
```

# SEE ALSO

*bpfprof*(1)

In the manual: _rights.md_, _containers.md_.

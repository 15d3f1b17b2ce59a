# DESCRIPTION

Shows the source and the instructions of SYMBOL, or of the hottest function:
on a screen on a terminal, and as text with *--stdio* or in a pipe. A sample
usually lands on the instruction after the slow one.

The binary must still be there, at its path or under *--symfs*, and must be the
build that ran. Source lines need DWARF, in it or in its debug file.

# OPTIONS

; options
# SYMBOL

; table docs/annotate.md Naming the function
# KEYS

; table docs/annotate.md Keys

# EXAMPLES

The hottest function:

```
bpfprof annotate
```

A total for each line of one function:

```
bpfprof annotate --stdio --source-only parse
```

# SEE ALSO

*bpfprof*(1), *bpfprof-report*(1)

In the manual: _annotate.md_, _names.md_.

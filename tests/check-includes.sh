#!/usr/bin/env bash
# usage: check-includes.sh [TREE]
# Includes run one way: between the folders of src/, between the subfolders of one, and between modules.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"
status=0

# usage: forbid RULE GREP_ARGUMENT...
forbid() {
	if grep -rnE "${@:2}" >&2; then
		echo "$1" >&2
		status=1
	fi
}

# usage: layers FOLDER...
# None includes from one that comes after it.
layers() {
	local above
	while (($#)); do
		for above in "${@:2}"; do
			forbid "src/$1 must not include from src/$above" "#include \"$above/" "src/$1"
		done
		shift
	done
}

# A.c and B, where B is a part of A that has a file of its own, and so includes A.h.
parts='elf/image.c elf/claims
elf/isa.c elf/arm64
elf/isa.c elf/x86
formats/perf/header.c formats/perf/features
profile/diff.c profile/diff_steps
profile/sort_key.c profile/sample_keys
symbols/object.c symbols/jit_map
ui/tui/annotate_screen.c ui/tui/annotate
ui/tui/rows_screen.c ui/tui/rows'

# Prints "A B" where the module A, which is A.c and A.h, includes B.h.
dependencies() {
	grep -rE --include='*.[ch]' '^#include "' src include bpf |
		sed -E 's#^(src|bpf|include(/arch/[^/]*)?)/##; s#:\#include "(.*)\.h".*# \1#' |
		grep -vxF "$parts" | sed 's/\.[ch] / /'
}

layers base elf symbols profile formats capture ui cli
layers capture/events capture/ring
layers ui/text ui/web ui/tui
forbid 'the files in src/ui itself serve all its subfolders' '#include "ui/.*/' src/ui/*.[ch]
forbid 'an include names its folder from src/ down' '#include "[^"]*\.\./' src
forbid 'only src/capture sees libbpf' --exclude-dir=capture '#include <bpf/' src
forbid 'only src/ui/tui/terminal.c sees ncurses' --exclude=terminal.c '#include <(ncurses|curses|term)' src
dependencies | tsort >/dev/null || status=1
exit $status

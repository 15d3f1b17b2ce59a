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

# Prints "A B" where the module A, which is A.c and A.h, includes B.h. That does not count if B.h
# builds on A.h and only A.c includes it: B is then a part of A, such as an entry of its table.
dependencies() {
	grep -rE --include='*.[ch]' '^#include "' src include bpf |
		sed -E 's#^(src|bpf|include(/arch/[^/]*)?)/##; s#\.([ch]):\#include "(.*)\.h".*# \1 \2#' |
		awk '{ includes[$0] } END {
			for (each in includes) {
				split(each, word)
				if (word[2] == "h" || !((word[3] " h " word[1]) in includes))
					print word[1], word[3]
			}
		}'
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

# Debian's packages for any architecture, without installing them or telling dpkg of it.
# shellcheck shell=bash

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
chmod 755 "$WORK"
APT=(-qq -o APT::Sandbox::User="$(id -un)")

# usage: use_architecture ARCH LISTS
# The package lists of an architecture other than this machine's are kept in the folder LISTS.
use_architecture() {
	[[ $1 != "$(dpkg --print-architecture)" ]] || return 0
	mkdir -p "$2/partial"
	local lists
	lists=$(realpath "$2")
	APT+=(-o APT::Architecture="$1" -o APT::Architectures="$1" -o Acquire::Languages=none
		-o Acquire::GzipIndexes=false -o Dir::State::Lists="$lists" -o Dir::State::status=/dev/null
		-o Dir::Cache="$lists" -o Dir::Cache::pkgcache=pkgcache.bin -o Dir::Cache::srcpkgcache=)
}

# usage: with_fresh_lists COMMAND...
# The package lists may be missing, or name a build that has been withdrawn.
with_fresh_lists() {
	"$@" 2>/dev/null || { apt-get "${APT[@]}" update && "$@"; }
}

# usage: download PACKAGE..., into $WORK.
download() {
	(cd "$WORK" && apt-get "${APT[@]}" download "$@")
}

#!/usr/bin/env bash
# usage: sysroot.sh DIR PACKAGE...
# Unpacks Debian's arm64 PACKAGEs, and all that they need, into DIR; and a cross compiler, as
# DIR/gcc. Debian's cannot be installed beside gcc-multilib, which the 32-bit tests need.
set -euo pipefail
# shellcheck source=tests/kernel/debian.bash
source "$(dirname "$0")/debian.bash"

download_with_needs() {
	local packages
	# Programs that only a package's scripts use are of no use here.
	packages=$(apt-get "${APT[@]}" install --simulate --no-install-recommends "$@" |
		awk -v wanted=" $* " '$1 == "Inst" && ($2 ~ /lib/ || index(wanted, " " $2 " ")) { print $2 }')
	# shellcheck disable=SC2086 # They are words.
	download $packages
}

mkdir -p "$1"
dir=$(realpath "$1")
shift
with_fresh_lists download {gcc,cpp}-12-aarch64-linux-gnu libgcc-12-dev-arm64-cross libgcc-s1-arm64-cross
use_architecture arm64 "$dir/../apt-arm64"
with_fresh_lists download_with_needs "$@"
for package in "$WORK"/*.deb; do
	dpkg-deb --fsys-tarfile "$package" | tar -x -C "$dir" --exclude ./usr/share --exclude lto1
done

# Links must not lead out of it.
find "$dir" -lname '/*' -printf '%p %l\n' | while read -r link target; do
	ln -sfnr "$dir$target" "$link"
done
cat >"$dir/gcc" <<'GCC'
#!/bin/sh
root=$(dirname "$(realpath "$0")")
exec "$root/usr/bin/aarch64-linux-gnu-gcc-12" --sysroot="$root" -B/usr/aarch64-linux-gnu/bin "$@"
GCC
chmod +x "$dir/gcc"

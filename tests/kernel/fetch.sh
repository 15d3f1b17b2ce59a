#!/usr/bin/env bash
# usage: fetch.sh DIR [VERSION [ARCH]]
# Unpacks Debian's current cloud kernel of a version (6.1 or 6.12) and an architecture (amd64 or
# arm64) into DIR: vmlinuz, and modules for the tests to load.
set -euo pipefail
# shellcheck source=tests/kernel/debian.bash
source "$(dirname "$0")/debian.bash"

dir=$1 version=${2:-6.1} arch=${3:-amd64}

download_kernel() {
	local series=$version- package
	[[ $version != 6.1 ]] || series=
	package=$(apt-cache "${APT[@]}" -q=0 depends "linux-image-${series}cloud-$arch" |
		grep -o "linux-image-$version\..*") && download "${package%%$'\n'*}"
}

mkdir -p "$dir"
use_architecture "$arch" "$dir/../apt-$arch"
with_fresh_lists download_kernel
dpkg-deb --fsys-tarfile "$WORK"/*.deb |
	tar -x -C "$WORK" --wildcards './boot/vmlinuz-*' '*/kernel/crypto/wp512.ko*' \
		'*/kernel/crypto/af_alg.ko*' '*/kernel/crypto/algif_hash.ko*'
find "$WORK" -name '*.ko.xz' -exec unxz {} +
find "$WORK" -name '*.ko' -exec cp -t "$dir" {} +
cp "$WORK"/boot/vmlinuz-* "$dir/vmlinuz"

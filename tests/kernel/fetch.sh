#!/usr/bin/env bash
# usage: fetch.sh DIR
# Unpacks Debian's current 6.1 cloud kernel into DIR: vmlinuz, and a module for the tests to load.
set -euo pipefail

dir=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 777 "$work"

download() {
	local package
	package=$(apt-cache depends linux-image-cloud-amd64 | grep -om1 'linux-image-6\.1\..*') &&
		(cd "$work" && apt-get download -qq "$package")
}

# The package lists may be missing, or name a build that has been withdrawn.
download 2>/dev/null || { apt-get update -qq && download; }
mkdir -p "$dir"
dpkg-deb --fsys-tarfile "$work"/*.deb |
	tar -x -C "$work" --wildcards './boot/vmlinuz-*' '*/kernel/crypto/wp512.ko' \
		'*/kernel/crypto/af_alg.ko' '*/kernel/crypto/algif_hash.ko'
find "$work" -name '*.ko' -exec cp -t "$dir" {} +
cp "$work"/boot/vmlinuz-* "$dir/vmlinuz"

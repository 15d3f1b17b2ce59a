#!/usr/bin/env bash
# usage: deb.sh WORK FOLDER
# Makes a package in FOLDER of what has been installed under WORK/debian/bpfprof.
set -euo pipefail
umask 022

folder=$(realpath "$2")
cp "$(dirname "$0")/control" "$1/debian"
cd "$1"
root=debian/bpfprof
program=$root/usr/bin/bpfprof
version=$("$program" --version)

# dpkg's tools take the version from a changelog.
printf 'bpfprof (%s) unstable; urgency=medium\n\n  * %s\n\n -- %s <>  %s\n' "${version#* }" \
	'See CHANGELOG.md.' "$(sed -n 's/^Maintainer: //p' debian/control)" "$(date -R)" >debian/changelog
# Its symbols stay, so that it can be profiled itself.
strip --strip-debug "$program"
gzip -9n "$root"/usr/share/man/man1/*
chmod 755 "$root"
mkdir "$root/DEBIAN"
(cd "$root" && find usr lib -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-shlibdeps "$program"
dpkg-gencontrol -P"$root"
dpkg-deb --root-owner-group --build "$root" "$folder"

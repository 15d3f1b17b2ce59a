#!/usr/bin/env bash
# usage: guest.sh KERNEL SCRIPT OUT [FILE...]
# Boots KERNEL in QEMU, with no network, and runs SCRIPT there as root under busybox's sh. Each FILE
# is in the guest's /bin, with its libraries. What SCRIPT leaves in /out arrives in the folder OUT,
# with its output as `log` and its exit status as `status`.
set -euo pipefail

kernel=$1 script=$2 out=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root

mkdir -p "$root"/{bin,dev,out,proc,sys,tmp} "$out"
cp /bin/busybox "$@" "$root/bin/"
cp "$script" "$root/script"
{
	ldd "$@" 2>/dev/null | grep -o '[[:space:]]/[^ ]*' || true
	find /usr/lib/locale/C.utf8 -name LC_CTYPE
} | sort -u | xargs cp -L --parents -t "$root"

cat >"$root/init" <<'INIT'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
cd /out
sh /script >log 2>&1
echo $? >status
stty -F /dev/ttyS1 raw
tar -cz . >/dev/ttyS1
poweroff -f
INIT
chmod +x "$root/init"
(cd "$root" && find . | cpio --quiet -o -H newc) >"$work/initramfs"

timeout 300 qemu-system-x86_64 -accel tcg -smp 2 -m 1G -nic none -display none -no-reboot \
	-kernel "$kernel" -initrd "$work/initramfs" -append 'console=ttyS0 quiet panic=-1' \
	-serial "file:$out/console" -serial "file:$work/out.tar.gz" </dev/null
tar -xzmf "$work/out.tar.gz" -C "$out" || { cat "$out/console" >&2 && false; }

#!/usr/bin/env bash
# usage: guest.sh KERNEL SCRIPT OUT [FILE...]
# Boots KERNEL in QEMU, with no network, and runs SCRIPT there as root under busybox's sh. Each FILE
# is in the guest's /bin, with its libraries; dlopen looks there too. What SCRIPT leaves in /out
# arrives in the folder OUT, with its output as `log` and its exit status as `status`.
#
# ARCH is amd64, or arm64; then SYSROOT is the folder that sysroot.sh has filled. CPU is a model
# for QEMU, and CPUS how many.
set -euo pipefail

kernel=$1 script=$2 out=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root sysroot=${SYSROOT:-/}

# The results leave by a second serial port.
case ${ARCH:-amd64} in
amd64)
	machine=(qemu-system-x86_64 -cpu "${CPU:-qemu64}" -device 'isa-serial,chardev=out,index=1')
	triplet=x86_64-linux-gnu console=ttyS0 port=ttyS1 shift=2
	;;
arm64)
	machine=(qemu-system-aarch64 -M virt -cpu "${CPU:-cortex-a72}" -device 'pci-serial,chardev=out')
	triplet=aarch64-linux-gnu console=ttyAMA0 port=ttyS0 shift=1
	;;
esac
# Time goes by instructions: so a busy host changes nothing, a PMU can count them, and interrupts
# come between any two.
machine+=(-icount "shift=$shift,sleep=off")

# usage: add_libraries FILE...
# Not by ldd, which cannot read another architecture's files.
add_libraries() {
	local name path
	for name in $(readelf -Wld "$@" 2>/dev/null |
		sed -nE 's/.*(interpreter: |NEEDED.*\[)(.*)\]/\2/p' | sort -u); do
		path=$name
		[[ $name == /* ]] || path=/lib/$triplet/$name
		[[ -e $sysroot$path ]] || path=/usr$path
		[[ ! -e $root$path && -e $sysroot$path ]] || continue
		install -D "$sysroot$path" "$root$path"
		add_libraries "$root$path"
	done
}

mkdir -p "$root"/{bin,dev,out,proc,sys,tmp} "$out"
cp "$sysroot/bin/busybox" "$@" "$root/bin/"
cp "$script" "$root/script"
add_libraries "$@"
cp --parents /usr/lib/locale/C.utf8/LC_CTYPE "$root"

cat >"$root/init" <<'INIT'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
export LD_LIBRARY_PATH=/bin
cd /out
sh /script >log 2>&1
echo $? >status
stty -F "/dev/$port" raw
tar -cz . >"/dev/$port"
poweroff -f
INIT
chmod +x "$root/init"
(cd "$root" && find . | cpio --quiet -o -H newc) >"$work/initramfs"

timeout 300 "${machine[@]}" -accel tcg -smp "${CPUS:-2}" -m 1G -nic none -display none -no-reboot \
	-kernel "$kernel" -initrd "$work/initramfs" -append "console=$console port=$port quiet panic=-1" \
	-serial "file:$out/console" -chardev "file,id=out,path=$work/out.tar.gz" </dev/null
tar -xzmf "$work/out.tar.gz" -C "$out" || { cat "$out/console" >&2 && false; }

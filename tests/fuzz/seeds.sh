#!/usr/bin/env bash
# usage: seeds.sh GENERATOR DIR
# Fills DIR with a folder of seeds for each target, and with root/, which stands for / to them.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
generator=$(realpath "$1")
rm -rf "$2"
cp -r "$here/seeds" "$2"
cd "$2"
mkdir -p binary perf_data recording root/tracing/events/door/visit

# usage: binary NAME FLAG...
binary() {
	gcc -O2 -fPIC -shared -nostdlib -ffile-prefix-map="$here=." -ffile-prefix-map="$PWD=." \
		-Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16 \
		-o "binary/$1" "${@:2}" "$here/seed_program.c"
}

binary dwarf -g
binary debug-frame -g1 -gz -fno-asynchronous-unwind-tables
binary stripped -s -fno-omit-frame-pointer -Wl,-z,now
if [[ $(uname -m) == x86_64 ]]; then
	binary 32-bit -m32
	binary branch-tracking -fcf-protection -Wl,-z,ibtplt
fi
xz -0 <binary/dwarf >symbols.xz
objcopy --add-section .gnu_debugdata=symbols.xz binary/stripped binary/mini-debug
rm symbols.xz

cp binary/dwarf root/app
printf 'ffffffff8100%s\n' '0000 T _text' '1000 T schedule' '2000 t copy' '3000 T _etext' >root/kallsyms
for machine in tsx hybrid; do
	"$here/../hardware/sysfs.sh" $machine root/$machine
done
sed '/\f/,$d' tracepoint/strings >root/tracing/events/door/visit/format
echo 77 >root/tracing/events/door/visit/id

"$generator" "$here"/../data/*.data
cp recording/machine root/recording

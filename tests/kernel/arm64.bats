#!/usr/bin/env bats
# arm64, whose emulated PMU is the one place where hardware events run without the hardware. It
# boots once and runs arm64.sh; the tests read its recordings with this machine's bpfprof.

load ../live/helpers

START='_start;__libc_start_main[^;]*;[^;]+;main'
ANY='(;[^;]+)*'

compile_frames() {
	compile "$1" frames.c -O2 -fomit-frame-pointer "${@:2}"
}

compile_programs() {
	local musl=$SYSROOT/usr/lib/aarch64-linux-musl name note
	local COMPILER=$SYSROOT/gcc
	for name in shares calls jit; do
		compile "$name" "$name.c"
	done
	compile_frames gcc -Wl,-z,lazy
	compile_frames signed -mbranch-protection=pac-ret+leaf+b-key+bti -no-pie \
		-Wl,-z,force-bti,-z,pac-plt 2>/dev/null
	# Debian's start-up code has no landing pads, so the kernel must not insist on them.
	note=$(readelf -Wl signed | awk '$1 == "GNU_PROPERTY" { print $2 }')
	printf '\0' | dd of=signed bs=1 seek=$((note + 24)) conv=notrunc status=none
	compile_frames untabled -fno-asynchronous-unwind-tables -fno-unwind-tables
	compile_frames musl -static -nostdlib -isystem "$SYSROOT/usr/include/aarch64-linux-musl" \
		"$musl"/{crt1.o,libc.a} -lgcc "$musl/libc.a"
	COMPILER=clang compile clang frames.c -O2 --target=aarch64-linux-gnu --sysroot="$SYSROOT" \
		--gcc-toolchain="$SYSROOT/usr" -fuse-ld=lld
	HOME=$PWD GOCACHE=$PWD/go GOARCH=arm64 go build -o goroutine "$TESTS/programs/goroutine.go"
}

setup_file() {
	local build
	build=$(realpath "${BUILD:-$TESTS/../build}")
	export SYSROOT=$build/sysroot-arm64 OUT=$BATS_FILE_TMPDIR/out
	mkdir "$BATS_FILE_TMPDIR/bin"
	cd "$BATS_FILE_TMPDIR/bin" || return
	compile_programs
	ARCH=arm64 CPUS=1 CPU=max,pauth-impdef=on,sve=off "$TESTS/kernel/guest.sh" \
		"${ARM64_KERNEL:-$build/linux-6.1-arm64}/vmlinuz" "$TESTS/kernel/arm64.sh" "$OUT" \
		"$build/arm64/bpfprof" "$SYSROOT/usr/bin/perf" "$SYSROOT"/usr/lib/aarch64-linux-gnu/libcapstone.so.4 \
		./{shares,calls,jit,gcc,signed,untabled,musl,clang,goroutine}
	cat "$OUT/log"
}

@test "look" {
	rm -rf /tmp/arm64-o; cp -r "$BATS_FILE_TMPDIR" /tmp/arm64-o
}

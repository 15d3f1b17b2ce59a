# For tests of what is installed: `load install`, after `load helpers`.
# shellcheck shell=bash

ROOT=$(realpath "$TESTS/..")

# usage: [SOURCE=FOLDER] make_built ARGUMENT...
# Runs make with ./build for its output, and the program under test as if it had just been built.
make_built() {
	mkdir -p build
	cp -p "$BPFPROF" build/bpfprof
	make -s -C "${SOURCE:-$ROOT}" BUILD="$PWD/build" -o "$PWD/build/bpfprof" "$@"
}

# For setup_file. Installs under $PREFIX.
install_for_file() {
	export PREFIX=$BATS_FILE_TMPDIR/prefix
	cd "$BATS_FILE_TMPDIR" && make_built install PREFIX="$PREFIX"
}

commands() {
	bpfprof --help | sed -nE 's/^ +bpfprof ([a-z]+).*/\1/p'
}

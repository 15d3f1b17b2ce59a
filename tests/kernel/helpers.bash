# For the bats files that boot an x86-64 guest once, run scenes in it, and then read its recordings.
# shellcheck shell=bash

KERNEL=$(realpath -m "${GUEST_KERNEL:-$TESTS/../build/linux-6.1}")

# usage: boot SCRIPT [FILE...]
boot() {
		CPUS=${CPUS:-1} "$TESTS/kernel/guest.sh" "$KERNEL/vmlinuz" "$TESTS/kernel/$1" out "$BPFPROF" "${@:2}"
	cat out/log
}

# usage: enter_scene NAME STATUS
enter_scene() {
	local path=$BATS_FILE_TMPDIR/out/$1
	cp "$path.stderr" stderr
	RECORDING=$path.data
	[[ $(<"$path.status") == "$2" ]] || fail "$1 had the status $(<"$path.status")"
}

scene() {
	enter_scene "$1" 0 && analyse "$RECORDING"
}

# usage: refused_scene NAME REGEX
refused_scene() {
	enter_scene "$1" 1 && assert_said "$2"
}

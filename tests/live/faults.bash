# For tests that make things go wrong: `load faults`, after `load helpers`.
# shellcheck shell=bash

# usage: pause_up_to MILLISECONDS, by the seed in RANDOM.
pause_up_to() {
	local pause=$((RANDOM % $1))
	sleep "${pause}e-3"
}

# usage: kernel_objects PID
# A line such as "map 17" for each BPF object that it holds. Each link holds an event or a hook.
kernel_objects() {
	cat "/proc/$1/fdinfo/"* 2>/dev/null | sed -nE 's/^(prog|map|link)_id:\s*/\1 /p' | sort -u
}

# usage: have_left_kernel FILE, with such lines.
have_left_kernel() {
	local kind
	for kind in prog map link; do
		PATH=$PATH:/usr/sbin bpftool "$kind" show >listed || return
		! sed -nE "s/^([0-9]+):.*/$kind \1/p" listed | grep -qxFf "$1" || return
	done
}

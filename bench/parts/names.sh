# The first report of a few thousand samples in a large binary. Neither tool keeps anything from one
# run to the next. Only that binary's rows are shown. In chains, only we look for inlined frames.
# shellcheck shell=bash disable=SC2154,SC2034,SC2016 # See run.sh; and $1 in quotes is awk's.

# usage: names_row WHAT PROFILE BINARY OPTION...
names_row() {
	local profile=$2 options=(--no-children --dsos "$3" "${@:4}")
	need "$profile.perf.data"
	PEER_SECONDS=30 race 'ours perf' run_report "$profile" "${options[@]}"
	check_report "$profile" "${options[@]}"
	row "First names, $1" ours.wall 'perf report' perf.wall 0.33
}

bench_names() {
	names_row 'libLLVM, without DWARF' clang "$(ldd "$(command -v clang++)" | grep -o 'libLLVM[^ ]*' |
		head -n 1)" -s symbol -g none
	names_row 'libjvm, with DWARF' jvm libjvm.so -s symbol -g none
	names_row 'libjvm, with DWARF, and chains' jvm libjvm.so -s symbol -g graph
	names_row 'libjvm, with DWARF, by line' jvm libjvm.so -s srcline -g none
}

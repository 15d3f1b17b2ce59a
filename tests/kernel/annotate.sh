#!/bin/sh
# What annotate.bats runs in its guest, and only there: it loads modules and sets a sysctl.
[ -e /script ] || exit 1

# usage: await_lines COUNT, of the BPF program in the kernel's symbols.
await_lines() {
	for _ in $(seq 100); do
		[ "$(grep -c "$program" /proc/kallsyms)" = "$1" ] && return
		sleep 0.1
	done
	echo "there never were $1 of '$program'"
}

echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
(cd /bin && insmod af_alg.ko && insmod algif_hash.ko && insmod wp512.ko)
bpfprof record -q -e cpu-clock -- sh -c 'in_module; in_bpf; dd if=/dev/urandom of=/dev/null bs=64k count=200'
bpfprof annotate --json chacha_block_generic >core.json
bpfprof annotate --json wp512_process_buffer >module.json
grep -w chacha_block_generic /proc/kallsyms >symbol

program=$(bpfprof export --format folded | grep -om1 'bpf_prog_[0-9a-f]*_squares') || exit
await_lines 0
bpfprof annotate "$program" 2>unloaded
in_bpf stay &
await_lines 1
bpfprof annotate --json "$program" >bpf.json

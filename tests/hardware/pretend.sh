#!/bin/sh
# usage: pretend.sh MACHINE COMMAND...
#
# Runs an unchanged bpfprof as if on a CPU with TSX, PEBS and LBR, whose every event is a page fault.
# The real BPF programs then read what the faulting program, aborts.c, has chosen:
#
#	the transaction word, and the flags that say it is there	the address that faulted
#	the weight							the period
#	the flag of a task that runs a guest				its personality
#	the branch records						the chain of frame pointers
#
# sysfs.sh gives the PMUs, retype.c the first three, and preload.c the events and the branches. Those
# are built in this script's folder. The mounts are private to COMMAND.
set -eu
[ -n "${PRETENDING-}" ] || PRETENDING=yes exec unshare -m "$0" "$@"

here=$(dirname "$0")
[ -e "$1.sysfs" ] || "$here/sysfs.sh" "$1" "$1.sysfs"
[ -e "$here/retyped.btf" ] || "$here/retype" "$here/retyped.btf" perf_sample_data.txn=addr \
	perf_sample_data.sample_flags=addr perf_sample_data.weight=period task_struct.flags=personality
mount -o bind "$1.sysfs" /sys/bus/event_source/devices
mount -o bind "$here/retyped.btf" /sys/kernel/btf/vmlinux
shift
ASAN_OPTIONS=${ASAN_OPTIONS-}:verify_asan_link_order=0 LD_PRELOAD=$here/preload.so exec "$@"

#!/bin/sh
# usage: sysfs.sh tsx|hybrid|amd DIR
# Writes the PMUs of such a machine, as /sys/bus/event_source/devices would have them.
set -eu

# usage: pmu NAME TYPE FILE TEXT...
pmu() {
	dir=$root/$1
	mkdir -p "$dir/format" "$dir/events"
	echo "$2" >"$dir/type"
	shift 2
	while [ $# -gt 0 ]; do
		echo "$2" >"$dir/$1"
		shift 2
	done
}

intel() {
	pmu "$@" format/event config:0-7 format/umask config:8-15 format/edge config:18 \
		format/inv config:23 format/cmask config:24-31 format/ldlat config1:0-15 \
		format/offcore_rsp config1:0-63 events/cpu-cycles event=0x3c \
		events/mem-loads event=0xcd,umask=0x1,ldlat=3
}

root=$2
pmu software 1
pmu tracepoint 2
case $1 in
tsx)
	intel cpu 4 format/in_tx config:32 format/in_tx_cp config:33 \
		events/tx-abort event=0xc9,umask=0x4 events/el-abort event=0xc8,umask=0x4 \
		events/cycles-ct event=0x3c,in_tx=1,in_tx_cp=1 events/cycles-ct.unit cycles
	;;
hybrid)
	intel cpu_core 4 cpus 0 events/mem-loads-aux event=0x03,umask=0x82
	intel cpu_atom 10 cpus 1-4095
	;;
amd)
	pmu cpu 4 format/event config:0-7,32-35 format/umask config:8-15
	pmu ibs_op 11 format/cnt_ctl config:19
	;;
esac

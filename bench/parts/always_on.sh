# record --rotate at 99 Hz, on a busy machine that starts ten processes a second.
# BUSY=no leaves the cores to whatever else keeps them busy.
# shellcheck shell=bash disable=SC2154 # run.sh sets `work`.

ALWAYS_ON_MINUTES=${ALWAYS_ON_MINUTES:-10}

bench_always_on() {
	local seconds=$((ALWAYS_ON_MINUTES * 60)) half=$((ALWAYS_ON_MINUTES * 30))
	local timer pid user system peak resident=() early late
	[[ ${BUSY:-} == no ]] || start_on_every_cpu bench/workload.sh python3 $((seconds + 5))
	start bash -c 'while :; do sleep 0.1; done'
	mkdir "$work/series"
	/usr/bin/time -o "$work/time" -f '%U %S %M' "$BUILD/bpfprof" record -q -a -F 99 \
		--rotate 1m --keep 5 --duration $seconds -o "$work/series" &
	timer=$!
	sleep 1
	pid=$(pgrep -P $timer)
	while ((${#resident[@]} < seconds / 5 - 1)) && [[ -e /proc/$pid ]]; do
		resident+=("$(awk '$1 == "VmRSS:" { print $2 }' "/proc/$pid/status" || true)")
		sleep 4.9
	done
	wait $timer
	stop_all
	read -r user system peak <"$work/time"
	early=$(median "${resident[@]:0:half/5}") late=$(median "${resident[@]:half/5}")
	heading "Always on, for $ALWAYS_ON_MINUTES minutes" Limit
	compare 'CPU time, of one core' "$(calc "($user + $system) * 100 / $seconds")" 0.5 % 1
	compare 'median memory, second half against first' "$(calc "$late / 1024")" \
		"$(calc "$early / 1024")" MiB 1.1
	printf '\nAt most %d MiB were resident. The last files take %d KiB.\n' $((peak / 1024)) \
		"$(du -sk "$work/series" | cut -f1)"
}

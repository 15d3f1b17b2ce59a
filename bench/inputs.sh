# The files that reports read. Each is made when first needed, and kept in $INPUTS with the programs
# that it names: delete that folder to make them anew.
# shellcheck shell=bash disable=SC2154 # run.sh sources all these files into one shell.

INPUTS=${INPUTS:-$BUILD/bench/profiles-$SCALE}
# At 25 kHz, 41 s of CPU time are a million samples.
MILLION_SECONDS=$(scaled 41)

# Each profile_NAME sets $load, and may change the $period.

# A million stacks of 25 frames, nearly all distinct, through two functions: the calls near either
# end are shared, so perf's trees stay small.
profile_narrow() { kept_maze -r 2 "$MILLION_SECONDS"; }
# The same through 512 functions.
profile_wide() { kept_maze "$MILLION_SECONDS"; }
profile_tenth() { kept_maze "$(calc "$MILLION_SECONDS / 10")"; }
profile_tiny() { kept_maze 0.05 && period=1000000; }

# A million samples of a real program with frame pointers and DWARF: gofmt on Go's own sources.
profile_gofmt() {
	local sources
	sources=$(realpath "$(go env GOROOT)/src")
	[[ -e $INPUTS/gofmt ]] || GOCACHE=$work/go go build -o "$INPUTS/gofmt" cmd/gofmt
	# shellcheck disable=SC2016 # For the inner shell.
	load=(bash -c 'ulimit -t "$1"; exec 2>&1; "$2" -l $(yes "$3" | head -n 99); true' bash
		"$(calc "int($MILLION_SECONDS + 0.99)")" "$INPUTS/gofmt" "$sources")
}

# Stock programs for a few seconds, at perf's usual 4 kHz.
profile_g++() { load=(g++ -O2 -S -o /dev/null bench/inputs/templates.cc) period=250000; }
profile_python3() { load=(/usr/bin/python3 -c 'sum(i * i for i in range(30_000_000))') period=250000; }
# libLLVM is 110 MB, without DWARF.
profile_clang() { load=(clang++ -O2 -S -o /dev/null bench/inputs/templates.cc) period=1000000; }

# Debian's libjvm, compiling, joined again with its compressed DWARF: 176 MB, from a download of 280.
profile_jvm() {
	local root=$INPUTS/jvm library id
	if [[ ! -e $root ]]; then
		(cd "$work" && apt-get download -qq openjdk-17-jre-headless openjdk-17-dbg 2>/dev/null)
		find "$work" -maxdepth 1 -name 'openjdk-*.deb' -exec dpkg -x {} "$work/jvm" \;
		library=$(echo "$work"/jvm/usr/lib/jvm/java-17-openjdk-*/lib/server/libjvm.so)
		id=$(readelf -n "$library" | awk '/Build ID/ { print $3 }')
		eu-unstrip -o "$work/whole" "$library" \
			"$work/jvm/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
		mv "$work/whole" "$library"
		mv "${library%/lib/*/*}" "$root"
	fi
	load=("$root/bin/java" -Xcomp -XX:-TieredCompilation --list-modules) period=1000000
}

kept_maze() {
	[[ -e $INPUTS/maze ]] || cp "$maze" "$INPUTS"
	load=("$INPUTS/maze" "$@")
}

# usage: need NAME.perf.data|NAME.data...: perf's recording of a profile, or ours of another run.
need() {
	local file load period recorder
	mkdir -p "$INPUTS"
	for file; do
		if [[ ! -e $INPUTS/$file ]]; then
			echo "recording $INPUTS/$file" >&2
			period=40000 recorder=("$bpfprof" record -q -e cpu-clock)
			[[ $file != *.perf.data ]] || recorder=("${perf_record[@]}" -g -m 8192)
			"profile_${file%%.*}"
			"${recorder[@]}" -c $period -o "$work/$file" -- "${load[@]}" >/dev/null
			mv "$work/$file" "$INPUTS"
		fi
		# Into the page cache.
		cat "$INPUTS/$file" >/dev/null
	done
}

bench_inputs() {
	need {narrow,wide,gofmt}.{perf.data,data} {tenth,tiny,g++,python3,clang,jvm}.perf.data
}

#!/usr/bin/env bats
# Other people's files and links. jit.bats has the JIT maps, and containers.bats the jails.
# shellcheck disable=SC2016 # Single quotes hold scripts for sh.

load helpers

STRANGER=(setpriv --reuid 4242 --regid 4242 --clear-groups)
SUDO=(env SUDO_UID=4343 SUDO_GID=4343)
EARLIER=$BATS_TEST_DIRNAME/../data/version-1.data

# usage: link_of USER TARGET NAME
link_of() {
	ln -s "$2" "$3"
	chown -h "$1" "$3"
}

export_to() {
	"${@:2}" timeout -s KILL 60 "$BPFPROF" export -i "$EARLIER" --format folded -o "$1"
}

@test "output follows no link of a stranger's, and waits on no FIFO of theirs" {
	local target
	mkdir -m 1777 shared
	mkdir private
	echo precious >private/file
	mkfifo private/pipe
	mknod private/full c 1 7
	for target in file pipe full new; do
		link_of 4242 "../private/$target" shared/out
		link_of 4242 "../private/$target" shared/out.old
		bpfprof record -o shared/out -- true
		[[ -f shared/out && ! -L shared/out ]]
		bpfprof record -o shared/out -- true
		rm shared/out*

		# Also behind a link of our own.
		link_of 4242 "../private/$target" shared/out
		ln -sf shared/out ours
		export_to ours
		[[ -f shared/out && ! -L shared/out ]]
		rm shared/out
	done

	link_of 4242 ../private shared/folder
	assert_status 1 export_to shared/folder/file
	assert_said "cannot write shared/folder/file: a link on the way .*another user's"
	assert_status 1 bpfprof record --rotate 1s -o shared/folder -- true
	install -d -o 4242 shared/theirs
	link_of 4242 ../../private shared/theirs/folder
	assert_status 1 export_to shared/theirs/folder/file
	(cd shared/theirs && assert_status 1 export_to folder/file)

	mkfifo shared/pipe
	chown 4242 shared/pipe
	export_to shared/pipe
	[[ -f shared/pipe && $(<private/file) == precious && $(cd private && echo *) == 'file full pipe' ]]
}

@test "a file that was private stays so when it is replaced" {
	export_to out
	[[ $(stat -c %a out) == 644 ]]
	chmod 600 out
	export_to out
	[[ $(stat -c %a out) == 600 ]]
}

@test "one's own links, devices and descriptors work" {
	export_to expected
	mkdir -m 1777 shared
	mkdir real
	ln -s ../real shared/folder
	ln -s folder/new shared/out
	export_to shared/out
	cmp expected real/new
	bpfprof record -o shared/out -- true
	cmp expected real/new.old
	[[ -L shared/out ]]

	export_to /dev/null
	[[ -c /dev/null ]]
	export_to /dev/stdout | cmp expected -
	echo first >log
	export_to /dev/stdout >>log
	{ echo first && cat expected; } | cmp log -
	export_to "$(printf %0255d 0)"
	ln -s loop loop
	assert_status 1 export_to loop
	assert_said 'a link on the way loops'
}

@test "under sudo, the caller's links lead only to where the caller could write" {
	install -d -o 4343 home home/results
	echo precious >file
	link_of 4343 results/new home/good
	link_of 4343 /dev/null home/null
	link_of 4343 ../file home/bad
	link_of 4343 .. home/up
	export_to home/good "${SUDO[@]}"
	export_to home/null "${SUDO[@]}"
	assert_status 1 export_to home/bad "${SUDO[@]}"
	assert_status 1 export_to home/up/new "${SUDO[@]}"
	[[ -s home/results/new && $(<file) == precious && ! -e new ]]
}

# A stranger's program, whose source is said to be at ./source.
record_claim() {
	open_folder
	{ echo "#line 1 \"$PWD/source\"" && cat "$TESTS/programs/annotated.c"; } >claim.c
	gcc -O1 -g -I "$TESTS/programs" -o claim claim.c
	chown 4242:4242 claim
	bpfprof record -q -e cpu-clock -- ./claim
	mkdir -m 700 closed
	yes SECRET | head -n 100 | tee closed/open private >public
	chmod 640 private
}

# usage: assert_source TARGET REGEX [WRAPPER...]. What annotate says when ./source leads there.
assert_source() {
	ln -sfn "$1" source
	assert_status 0 "${@:3}" timeout -s KILL 60 "$BPFPROF" annotate --stdio sums
	assert_said "$2" stdout
	[[ $2 == SECRET ]] || ! grep SECRET stdout stderr
}

@test "source is shown only if the binary's owner and the caller could read it" {
	local refusal="the binary's owner may not read it"
	record_claim
	assert_source public SECRET
	assert_source private "$refusal"
	assert_source closed/open "$refusal"
	assert_source /proc/self/environ "$refusal"
	assert_source /dev/zero 'not a regular file'
	chgrp 4242 private
	assert_source private SECRET
	assert_source private 'the user who called bpfprof may not read it' "${SUDO[@]}"
	assert_source public SECRET "${SUDO[@]}"

	# The copy that perf keeps is root's, whoever made the program.
	perf --buildid-dir "$PWD/cache" buildid-cache -a "$PWD/claim"
	chown -R 0:0 cache
	rm claim
	assert_source closed/open "$refusal" env PERF_BUILDID_DIR=cache
}

@test "a debug link gives no names from a file that the binary's owner may not read" {
	open_folder
	compile shares shares.c -g
	mkdir -m 700 closed
	objcopy --only-keep-debug shares closed/shares.debug
	objcopy --strip-all --add-gnu-debuglink=closed/shares.debug shares
	ln -s closed/shares.debug .
	chown 4242 shares
	record -- "${STRANGER[@]}" ./shares 100
	assert_due '^shares;.*;shares\+0x[0-9a-f]+$' 100
	refute_stacks heavy
	chmod 755 closed
	record -- "${STRANGER[@]}" ./shares 200
	assert_shares 200
}

# bats test_tags=slow
@test "a FIFO, a device or a terabyte of holes where a binary points holds nothing up" {
	local make
	compile inlined.o inlined.c -c -O2 -g -gsplit-dwarf
	gcc -o split inlined.o
	compile altered inlined.c -O2 -g
	cp altered linked
	cp altered twin
	dwz -m shared.debug -r altered twin
	objcopy --only-keep-debug linked linked.debug
	objcopy --strip-debug --add-gnu-debuglink=linked.debug linked
	mv linked.debug debug
	for make in mkfifo 'ln -s /dev/zero' 'tee'; do
		rm -f inlined.dwo shared.debug linked.debug
		for name in inlined.dwo shared.debug linked.debug; do
			$make "$name" <debug >/dev/null
		done
		[[ $make != tee ]] || truncate -s 1T linked.debug
		record -- sh -c './split & ./altered & ./linked; wait'
		assert_due ';main;host$' 600
	done

	rm split
	mkfifo split
	assert_status 1 bpfprof annotate --stdio --dsos split host
	assert_said 'not a regular file'
}

@test "names stay text in every output" {
	local name=$'a\e]0;\n,\xff<b>' command
	mkdir "$name"
	sed 's/\bsums(unsigned int value)$/sums(unsigned int) __asm__("\\"\\033[2J\\377<b>\\""); NOINLINE unsigned int &/' \
		"$TESTS/programs/annotated.c" >"$name/$name.c"
	gcc -O1 -g -I "$TESTS/programs" -o "$name/$name" "$name/$name.c"
	bpfprof record -e cpu-clock -- "./$name/$name" "$name" 2>all
	while read -ra command; do
		bpfprof "${command[@]}" >stdout 2>>all
		assert_said '\[2J|\]0;' stdout
		[[ ${command[*]} != *json* ]] || jq -e . stdout >/dev/null
		[[ ${command[*]} != *html* && ${command[*]} != *svg* ]] || refute_said '(J|;|ff)<b>' stdout
		cat stdout >>all
	done <<-'END'
		report --stdio --header -g -s +cmdline,srcline,srcfile,process
		report --json -g -s +cmdline,srcline
		annotate --stdio
		annotate --json
		diff bpfprof.data bpfprof.data
		diff --json bpfprof.data bpfprof.data
		diff --format html bpfprof.data bpfprof.data
		export --format folded
		export --format svg
		export --format html
	END
	iconv -f utf-8 -t utf-8 all >/dev/null
	refute_said $'\e|^,' all
}

# bats test_tags=slow
@test "only DEBUGINFOD_URLS leads to the network, and under sudo the cache is the caller's" {
	local port=$((30000 + RANDOM % 2000)) id
	open_folder
	compile inlined inlined.c -O2 -g
	id=$(readelf -n inlined | sed -n 's/.*Build ID: //p')
	mkdir -p "served/buildid/$id"
	objcopy --only-keep-debug inlined "served/buildid/$id/debuginfo"
	strip inlined

	strace -f -qq -e trace=socket -o sockets env ASAN_OPTIONS=detect_leaks=0 sh -ec '
		"$BPFPROF" record -e cpu-clock -- ./inlined
		"$BPFPROF" report --stdio -g
		"$BPFPROF" annotate --stdio'
	assert_said AF_NETLINK sockets
	refute_said AF_INET sockets

	start busybox httpd -f -p "127.0.0.1:$port" -h served
	eventually bash -c ": 2>/dev/null </dev/tcp/127.0.0.1/$port"
	install -d -o 4343 home
	"${SUDO[@]}" no_proxy=127.0.0.1 XDG_CACHE_HOME="$PWD/home/.cache" \
		DEBUGINFOD_URLS="http://127.0.0.1:$port" "$BPFPROF" record -e cpu-clock -- ./inlined
	analyse
	assert_due ';host;between;innermost$' 200
	[[ -s home/.cache/debuginfod_client/$id/debuginfo && -z $(find home ! -uid 4343) ]]
}

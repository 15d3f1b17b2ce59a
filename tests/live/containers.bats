#!/usr/bin/env bats
# Containers that runc makes: bpfprof inside one, and looking in from the host.

load helpers

# usage: bundle NAME
# An image with the host's /bin and libraries, and /app of its own, under an overlay.
bundle() {
	mkdir -p "$1"/{upper,work,rootfs,out} "$1"/image/{app,out,proc,sys,dev,usr/{bin,lib/debug,lib64}}
	ln -s usr/{bin,lib,lib64} "$1/image/"
	chmod 777 "$1/out"
}

# usage: [EDIT=JQ] configure NAME SCRIPT
# Prints the command that runs the script in that container. Its overlay is mounted only meanwhile.
configure() {
	local libraries
	libraries=/usr/lib/$(gcc -print-multiarch)
	runc spec -b "$1"
	jq --arg script "$2" --arg out "$PWD/$1/out" --arg libraries "$libraries" '
		def bind(from; to; mode): { source: from, destination: to, type: "bind", options: ["rbind", mode] };
		.process += { terminal: false, args: ["sh", "-ec", $script], cwd: "/out", capabilities: {} } |
		.process.env += ["ASAN_OPTIONS=exitcode=99:detect_leaks=0"] |
		.process.rlimits = [] |
		.mounts += [("/usr/bin", "/usr/lib64", "/usr/lib/locale", $libraries | bind(.; .; "ro")), bind($out; "/out"; "rw")] |
		.linux.namespaces |= (. + [{ type: "cgroup" }] | unique) |
		'"${EDIT:-.}" "$1/config.json" >config.json
	mv config.json "$1/"
	echo "unshare --mount sh -ec 'cd $1
		mount -t overlay -o lowerdir=image,upperdir=upper,workdir=work none rootfs
		exec runc --root state run bpfprof-test-$$-$1' </dev/null"
}

# usage: inside CAPABILITIES SCRIPT
# As a user other than root, on a read-only root. Leaves us among its output.
inside() {
	bundle box
	programs steps shares
	cp steps shares "$BPFPROF" box/image/app/
	EDIT=".process |= (.user = { uid: 1000, gid: 1000 } | .env += [\"PATH=/app:/bin\"] |
		.capabilities[\"bounding\", \"effective\", \"permitted\", \"inheritable\", \"ambient\"] = $1)" \
		configure box "$2" >run.sh
	sh run.sh
	cd box/out || return
}

@test "inside, with CAP_BPF and CAP_PERFMON: every command, and nothing of the host" {
	programs steps
	cp steps outsider
	start ./outsider gamma=60000
	inside '["CAP_BPF", "CAP_PERFMON"]' '
		! touch /app/written 2>/dev/null
		steps tell=pid await=go alpha=150 kernel=50 tell=over &
		bpfprof record -e cpu-clock -a -- steps await=pid tell=go await=over 2>stderr
		bpfprof record -e cpu-clock -o other.data -- shares 100 2>>stderr
		bpfprof report -i - --stdio <bpfprof.data >report
		cat other.data | bpfprof export -i - --format folded >exported
		bpfprof annotate --stdio spin_alpha >annotated
		bpfprof diff bpfprof.data other.data >compared
		bpfprof top --stdio -- shares 100 >topped 2>>stderr
		bpfprof list >listed
		bpfprof doctor >examined'
	refute_said 'ring buffer|warning'
	analyse
	assert_due '^steps;_start;.*;spin_alpha$' 150
	assert_due 'read_zeroes;.*sys_read_\[k\]' 50
	refute_stacks 'outsider|spin_gamma|^swapper|^runc'
	report -s process,cgroup,symbol
	assert_json "samples(. == {process: \"$(<pid):steps\", cgroup: \"/\", symbol: \"spin_alpha\"}) | about(150)"
	(($(<pid) < 20))
	assert_said spin_alpha report
	assert_said ';main;left;heavy ' exported
	assert_said '%' annotated
	assert_said heavy compared
	assert_said heavy topped
	assert_said cpu-clock listed
	assert_said '^ok +sampling with BPF' examined
}

@test "inside, with no capability" {
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip 'perf_event_paranoid is above 2'
	inside '[]' 'bpfprof record -e cpu-clock -- shares 200 2>stderr'
	assert_said 'ring buffer'
	analyse
	assert_shares 200
}

# usage: program_in NAME FUNCTION
# Puts a stripped program at /app/main there, and its names in the file NAME.debug.
program_in() {
	bundle "$1"
	compile "$1/image/app/main" shares.c -g -Dheavy="$2"
	objcopy --only-keep-debug "$1/image/app/main" "$1.debug"
	strip "$1/image/app/main"
	DEBUG_FILE=usr/lib/debug/.build-id/$(readelf -n "$1.debug" 2>/dev/null |
		sed -nE 's|.*Build ID: (..)(.*)|\1/\2.debug|p')
	mkdir -p "$1/image/${DEBUG_FILE%/*}"
}

@test "from the host: two programs at one path, with their own debug files, after they have gone" {
	program_in one red
	cp one.debug "one/image/$DEBUG_FILE"
	program_in two blue
	# A link that is right only from inside.
	cp two.debug two/image/app/names
	ln -s /app/names "two/image/$DEBUG_FILE"
	record --interval 60 -- sh -c "$(configure one '/app/main 150') & $(configure two '/app/main 150'); wait"
	assert_due '^main;_start;.*;main;left;red$' 75
	assert_due '^main;_start;.*;main;left;blue$' 75
	report -s cgroup,symbol,srcfile
	assert_json 'samples((.cgroup | endswith("-one")) and .symbol == "red" and .srcfile == "shares.c") > 50'
	assert_json 'samples((.cgroup | endswith("-two")) and .symbol == "red") == 0'
}

@test "from the host: a link inside a container does not lead out of it" {
	program_in one red
	ln -s "$PWD/one.debug" "one/image/$DEBUG_FILE"
	objcopy --add-gnu-debuglink=one.debug one/image/app/main
	ln -s "../../../../../../../../../../..$PWD/one.debug" one/image/app/one.debug
	record -- sh -c "$(configure one '/app/main 100')"
	assert_due '^main;.*;main\+0x[0-9a-f]+$' 100
	refute_stacks ';red'
}

@test "from the host: the short processes of a container have names" {
	bundle one
	compile one/image/app/steps steps.c
	record -F 5000 -- sh -c "$(configure one "$(printf '/app/steps alpha=1; %.0s' {1..60})")"
	assert_stacks '^steps;_start;.*;spin_alpha$' 150
	assert_json 'samples(.dso == "steps" and (.symbol | startswith("steps+"))) <= 30'
}

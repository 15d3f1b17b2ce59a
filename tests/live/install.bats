#!/usr/bin/env bats
# make install, uninstall and deb, into folders of the test's own.
# bats file_tags=slow

load helpers
load install

# usage: assert_profiles PROGRAM
assert_profiles() {
	programs shares
	BPFPROF=$(realpath "$1")
	record -- ./shares 300
	assert_stacks ';main;left;heavy$' 1
	bpfprof export -o flames.html
	grep -q '<script' flames.html
}

@test "what git tracks is enough to install, and the program needs no checkout" {
	git -c safe.directory='*' -C "$ROOT" ls-files -z >tracked || skip 'this is no git checkout'
	mkdir clone
	tar -C "$ROOT" --null -T tracked -c | tar -C clone -x
	SOURCE=clone make_built install PREFIX="$PWD/prefix"
	rm -r clone build
	assert_profiles prefix/bin/bpfprof
	MANPATH=$PWD/prefix/share/man man bpfprof record | grep -q -- --rotate
	assert_said "^ExecStart=\"$PWD/prefix/bin/bpfprof\" " prefix/lib/systemd/system/bpfprof.service
}

@test "DESTDIR only stages, any user can read the files, and uninstall takes just those" {
	local where=(DESTDIR="$PWD/the stage" PREFIX='/opt/my tools') top='the stage/opt/my tools'
	mkdir -p "$top/bin" "$top/share/doc/bpfprof" "$top/share/man/man1"
	touch "$top/bin/other" "$top/share/doc/bpfprof/notes" "$top/share/man/man1/bpfprof-mine.1"
	chmod -R a+rX 'the stage'
	find 'the stage' -type f | sort >before

	(umask 077 && make_built install "${where[@]}")
	grep -q '^ExecStart="/opt/my tools/bin/bpfprof" record ' "$top/lib/systemd/system/bpfprof.service"
	assert_status 1 grep -r 'the stage' 'the stage'
	[[ -z $(find 'the stage' ! -perm -o=r) ]]
	cmp "$BPFPROF" "$top/bin/bpfprof"
	diff -r "$ROOT/docs" "$top/share/doc/bpfprof/docs"

	make_built uninstall "${where[@]}"
	find 'the stage' -type f | sort | diff before -
	[[ ! -e $top/share/doc/bpfprof/docs ]]
	make_built uninstall "${where[@]}"
}

@test "the package installs, profiles, and leaves nothing when it is removed" {
	local version library dpkg=(dpkg --root="$PWD/root" --log="$PWD/dpkg.log")
	version=$(bpfprof --version)
	(umask 077 && make_built deb)
	cp "build/bpfprof_${version#bpfprof }_$(dpkg --print-architecture).deb" package.deb
	rm -r build

	for library in $(readelf -d "$BPFPROF" | sed -nE 's/.*NEEDED.*\[(.*)\]/\1/p'); do
		dpkg-query -S "*-linux-gnu/$library" | cut -d: -f1 >owners
		dpkg-deb -f package.deb Depends | grep -qwFf owners || fail "Depends lacks $library"
	done
	for library in libpfm4 libcapstone4 libdebuginfod1; do
		dpkg-deb -f package.deb Recommends Suggests | grep -qw "$library"
	done

	# This root has none of the libraries; the machine's serve.
	mkdir -p root/var/lib/dpkg
	PATH=$PATH:/usr/sbin:/sbin "${dpkg[@]}" --force-depends --path-include='*' -i package.deb
	[[ -z $("${dpkg[@]}" --verify bpfprof) && -z $(find root/usr root/lib ! -perm -o=r) ]]
	grep -q '^ExecStart="/usr/bin/bpfprof" ' root/lib/systemd/system/bpfprof.service
	[[ -s root/usr/share/zsh/vendor-completions/_bpfprof ]]
	MANPATH=$PWD/root/usr/share/man man bpfprof | grep -qF "$version"
	assert_profiles root/usr/bin/bpfprof

	PATH=$PATH:/usr/sbin:/sbin "${dpkg[@]}" --purge bpfprof
	[[ ! -e root/usr && ! -e root/lib ]]
}

@test "the changelog begins with this version" {
	[[ $(bpfprof --version) == "bpfprof $(sed -n 's/^## //p' "$ROOT/CHANGELOG.md" | head -n1)" ]]
}

@test "deps brings the packages of the tests only to a developer's goals" {
	make_built -n deps install >plan
	assert_said 'apt-get install.* libbpf-dev' plan
	refute_said 'apt-get install.* (qemu|bats|bpftrace)' plan
	make_built -n deps run >plan
	assert_said 'apt-get install.* g\+\+' plan
	make_built -n deps >plan
	assert_said 'apt-get install.* libbpf-dev.* bats' plan
	make_built -n deps install unit-tests >plan
	assert_said 'apt-get install.* libcmocka-dev' plan
}

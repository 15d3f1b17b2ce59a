#!/usr/bin/env bash
# usage: workload.sh NAME
# Runs one of Debian's own programs over and over, until it is killed. Without a name: the names.
set -euo pipefail
inputs=$(dirname "$0")/inputs
big_file=$(realpath /usr/bin/python3)

run_python3() {
	/usr/bin/python3 -c '
import argparse, ast, inspect, json, re, zlib
source = inspect.getsource(argparse)
for _ in range(50):
    text = ast.dump(tree := ast.parse(source))
    zlib.compress(text.encode())
    json.loads(json.dumps(re.findall(r"\w+", ast.unparse(tree))))'
}

run_perl() {
	/usr/bin/perl -MPod::Text -e 'for (1 .. 40) {
		my $parser = Pod::Text->new;
		$parser->output_string(\my $text);
		$parser->parse_file($INC{"Pod/Text.pm"});
		my %seen;
		$seen{$_}++ for map { sort split /\W+/, $text } 1 .. 50;
	}'
}

run_sqlite3() { sqlite3 :memory: <"$inputs/query.sql"; }
run_g++() { g++ -O2 -S -o /dev/null "$inputs/templates.cc"; }
run_clang() { clang++ -O2 -S -o /dev/null "$inputs/templates.cc"; }
run_xz() { xz -T2 -3 --block-size=1M -c "$big_file"; }
run_openssl() { openssl speed -seconds 1 -bytes 16384 sha256 aes-128-cbc rsa2048 2>&1; }

# bpfprof's own sources, on every core.
run_make() {
	local build
	build=$(mktemp -d)
	env -u MAKEFLAGS -u MAKELEVEL make -C "$inputs/../.." BUILD="$build"
	rm -r "$build"
}

if (($# == 0)); then
	compgen -A function run_ | sed 's/^run_//'
	exit
fi
while :; do
	"run_$1" >/dev/null
done

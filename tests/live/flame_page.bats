#!/usr/bin/env bats
# Flame graphs, in a real browser. What is done there is in tests/web/scenes.mjs.

load helpers

# usage: scene NAME [ARGUMENT...]
scene() {
	timeout 120 node "$TESTS/web/scenes.mjs" "$@"
}

small_page() {
	cat >small.folded <<-'EOF'
		web;main;serve;parse 40
		web;main;serve;memcpy 20
		web;main;load;parse 15
		db;start;query;query;memcpy 13
		db;start;query;sys_read_[k];copy_[k] 12
	EOF
	bpfprof export -i small.folded -o small.html
}

# bats test_tags=slow
@test "the mouse zooms, inverts, sorts and marks" {
	small_page
	scene mouse
}

# bats test_tags=slow
@test "keys move, search, and choose a thread and a theme" {
	small_page
	scene keys
}

@test "a name stays text, in the page and in the picture" {
	local name='</script><b><!--<img src=x onerror="alert(1)">&amp\é]]>'
	echo "app;$name 1" >'<!--<script>.folded'
	bpfprof export -i '<!--<script>.folded' -o odd.html
	bpfprof export -i '<!--<script>.folded' -o odd.svg
	scene names "$name"
}

@test "events, threads and times add up to the report's" {
	programs shares
	record -e cpu-clock,page-faults --interval 0.1 -- sh -c './shares 200; ./shares 200; true'
	# The page offers a thread under each of its names, and before exec that is sh.
	report --sort comm,pid
	bpfprof export -o run.html
	scene recording "$(json .samples)" "$(jq '.events[1].samples' report.json)" \
		"$(json '.entries[0].keys.pid | split(":")[0] | tonumber')" "$(json '.entries[0].samples')"
}

@test "a diff is coloured by change, and not by noise" {
	printf 'app;%s\n' 'cheaper 1000' 'dearer 700' 'gone 300' 'same 1000' >old
	printf 'app;%s\n' 'cheaper 400' 'dearer 1300' 'fresh 280' 'same 1020' >new
	bpfprof diff --old old --old old --new new --output diff.html
	scene diff
}

# bats test_tags=slow
@test "a page that cannot hold every box counts every sample" {
	awk 'BEGIN { for (i = 0; i < 100000; i++)
		printf "app;a%d;b%d;c;d;inner%d;leaf%d 1\n", i / 300, i % 300, i % 4, i % 2 }' >big
	bpfprof export -i big -o big.html
	scene big
}

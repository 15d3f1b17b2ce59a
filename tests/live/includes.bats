#!/usr/bin/env bats
# The check of includes, which `make lint` runs, fails where it should.
# bats file_tags=slow

load helpers

# usage: assert_refused REGEX FILE HEADER
# With that line in a copy of our own tree.
assert_refused() {
	echo "#include $3" >>"$2"
	assert_status 1 "$TESTS/check-includes.sh" .
	assert_said "$1"
	cp "$TESTS/../$2" "$2"
}

@test "an include that runs upward, sideways or in a circle is named" {
	cp -r "$TESTS"/../{src,include,bpf} .
	"$TESTS/check-includes.sh" .
	assert_refused 'src/base must not include from src/cli' src/base/alloc.c '"cli/say.h"'
	assert_refused 'names its folder' src/base/alloc.c '"../cli/say.h"'
	assert_refused 'ui/text must not include from src/ui/tui' src/ui/text/pen.c '"ui/tui/keys.h"'
	assert_refused 'only src/capture sees libbpf' src/cli/say.c '<bpf/bpf.h>'
	assert_refused 'base/error' src/base/alloc.h '"base/error.h"'
	assert_refused 'ui/tui/live' src/ui/tui/live.c '"ui/tui/browser.h"'
	assert_refused 'walk_rule' include/walk_rule.h '"walk.h"'
}

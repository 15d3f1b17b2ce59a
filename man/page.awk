# usage: awk -v program=BPFPROF -v page=bpfprof-COMMAND -f page.awk PAGE.scd
# Completes the source of a man page, for scdoc, with what is written elsewhere. The title, the name
# and the synopsis come from --help, and so does what stands for these lines:
#
#   ; options
#   ; commands
#
# Another stands for the first table, of two columns, under a heading of the docs:
#
#   ; table docs/reports.md Sort keys

function die(message) {
	print "page.awk: " page ": " message >"/dev/stderr"
	exit 1
}

function literal(text) {
	gsub(/[*_\\]/, "\\\\&", text)
	return (text ~ /^[A-Za-z0-9\\]/ ? "" : "\\") text
}

function entry(term, text) {
	return term "\n\t" text "\n\n"
}

# "-o, --output FILE", with the names bold and the value in italics.
function option(words,    names, value) {
	match(words, /^-[^ ,]+(, -[^ ]+)?/)
	names = substr(words, 1, RLENGTH)
	value = substr(words, RLENGTH + 2)
	gsub(/-[^ ,]+/, "*&*", names)
	return names (value == "" ? "" : " _" literal(value) "_")
}

# A usage line is followed by its summary; the first is of this page.
function read_usage(help, line,    name, summary) {
	help | getline summary
	sub(/^ +/, "", summary)
	match(line, /bpfprof( [a-z]+)?/)
	name = substr(line, RSTART, RLENGTH)
	line = substr(line, RSTART + RLENGTH)
	sub(/ +$/, "", line)
	if (!synopsis) {
		synopsis = "*" name "*" line
		purpose = page == "bpfprof" ? "sampling CPU profiler" : summary
	} else {
		sub(/ /, "-", name)
		commands = commands entry("*" name "*(1)", summary)
	}
}

function read_help(    help, line, title, text) {
	help = program " " substr(page, length("bpfprof-") + 1) " --help"
	while ((help | getline line) > 0) {
		if (line ~ /^(usage:| +) bpfprof/) {
			read_usage(help, line)
		} else if (line ~ /^[A-Z].*:$/) {
			title = "## " substr(line, 1, length(line) - 1) "\n\n"
		} else if (line ~ /^ +-/) {
			sub(/^ +/, "", line)
			if (!index(line, "  ") && (help | getline text) > 0)
				line = line text
			match(line, /  +/)
			text = literal(substr(line, RSTART + RLENGTH))
			options = options title entry(option(substr(line, 1, RSTART - 1)), text)
			title = ""
		}
	}
	if (close(help) || !options)
		die("no options from " help)
}

# Code becomes bold, and a link its text.
function markdown(text) {
	gsub(/\]\([^)]*\)/, "\001", text)
	while (match(text, /\[[^[\001]*\001/))
		text = substr(text, 1, RSTART - 1) substr(text, RSTART + 1, RLENGTH - 2) \
			substr(text, RSTART + RLENGTH)
	if (text !~ /^`/)
		text = literal(text)
	else
		text = "`" literal(substr(text, 2))
	gsub(/`/, "*", text)
	return text
}

function table(file, heading,    line, found, cell, rows) {
	while ((getline line <file) > 0) {
		found = found || line ~ "^#+ " heading "$"
		if (rows && line !~ /^\|/)
			break
		if (found && line ~ /^\|/ && ++rows > 2) {
			split(substr(line, 3, length(line) - 4), cell, / \| /)
			printf "%s", entry(markdown(cell[1]), markdown(cell[2]))
		}
	}
	close(file)
	if (!rows)
		die(file " has no table under '" heading "'")
}

BEGIN {
	read_help()
	(program " --version") | getline version
	printf "%s(1) \"%s\" \"bpfprof manual\"\n\n", page, version
	printf "# NAME\n\n%s - %s\n\n# SYNOPSIS\n\n%s\n\n", page, purpose, synopsis
}
$0 == "; options" { printf "%s", options; next }
$0 == "; commands" { printf "%s", commands; next }
/^; table / { table($3, substr($0, length("; table " $3 " ") + 1)); next }
{ print }

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Messages, exit codes and tables.

export LC_ALL=C

EXIT_FAULT=1
EXIT_USAGE=2
EXIT_UNKNOWN=4

# Progress goes to stderr, so that stdout holds results alone.
say() {
	printf '%s\n' "$*" >&2
}

heading() {
	say "== $*"
}

# quit STATUS MESSAGE
quit() {
	say "unstuck: $2"
	exit "$1"
}

die() {
	quit "$EXIT_USAGE" "$*"
}

# A text file without byte order mark, carriage returns and outer blanks.
clean_text() {
	sed -e '1s/^\xef\xbb\xbf//' -e 's/^[[:space:]]*//' \
		-e 's/[[:space:]]*$//' -e "\$a\\" <"$1"
}

# The rows of a table, whose path is relative to the project.
table() {
	clean_text "$ROOT/$1" | sed -e '/^#/d' -e '/^$/d'
}

# row TABLE KEY: the rest of the row that starts with KEY, or nothing.
row() {
	table "$1" | KEY=$2 awk '$1 "" == ENVIRON["KEY"] {
		sub(/^[^ \t]+[ \t]*/, ""); print }'
}

# A table's first column, for a message.
keys() {
	table "$1" | awk '{ printf "%s%s", (NR > 1 ? ", " : ""), $1 }'
}

# A short hash of standard input.
digest() {
	sha256sum | cut -c1-16
}

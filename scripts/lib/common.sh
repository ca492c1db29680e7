# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Every program of ours starts by reading this file. It sets the shell's
# options, puts the steps on PATH, and defines the functions that they share.

set -Eeuo pipefail
shopt -s inherit_errexit
# Status 1 is a verdict, so a command that fails must not pass its own on.
# "COMMAND || exit" does that.
trap 'exit 2' ERR
export LC_ALL=C

# The functions in lib/ run thousands of times, so they avoid starting programs.
# A step finds the project at the start of the PATH that its caller has set.
ROOT=${PATH%%/scripts/libexec:*}
[[ $ROOT == /* && $ROOT/scripts/lib -ef ${BASH_SOURCE[0]%/*} ]] ||
	ROOT=$(realpath -- "${BASH_SOURCE[0]%/*}/../..")
readonly ROOT
# The folder of the selftests, in this project and in a kernel tree.
# shellcheck disable=SC2034 # for the programs that read this file
readonly SELFTESTS_HERE=selftests/net/sched SELFTESTS_IN_TREE=tools/testing/selftests/net/sched
# Debian leaves sbin out of an ordinary user's PATH, and ip and tc are there.
[[ $PATH == "$ROOT/scripts/libexec":* ]] || PATH=$ROOT/scripts/libexec:$PATH:/usr/sbin:/sbin

# With these traps bash lets the running command end before it exits, so nested
# programs clean up from the innermost to the outermost.
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 141' PIPE
trap 'exit 143' TERM

# Progress goes to standard error, so that standard output holds only results.
say() {
	printf '%s\n' "$*" >&2
}

heading() {
	say "== $*"
}

# The three ways to give up: a fault or a failed test, bad usage or a bad
# environment, and no verdict.
exit_fault() {
	say "unstuck: $*"
	exit 1
}

die() {
	say "unstuck: $*"
	exit 2
}

exit_unknown() {
	say "unstuck: $*"
	exit 4
}

# yes_or_no VARIABLE: prints "yes" or "no", or nothing if it is empty or not set.
yes_or_no() {
	local value=${!1-}

	case ${value,,} in
	'') ;;
	y | yes | true | on | 1) echo yes ;;
	n | no | false | off | 0) echo no ;;
	*) die "$1 takes yes or no, not '$value'" ;;
	esac
}

# first_error LOG: prints the line that best explains a failure to a person.
first_error() {
	{
		grep -as -m 1 -E '^(E:|fatal:|unstuck:|xz:|tar:)|[Ee]rror[: ]|\*\*\*|No space left' -- "$1" ||
			tail -n 1 -- "$1" 2>/dev/null || echo "cannot write $1; is the disk full?"
	} | sed 's/^unstuck: //'
}

# clean_text FILE: prints it without byte order mark, carriage returns and
# blanks at the ends of lines.
clean_text() {
	sed -e '1s/^\xef\xbb\xbf//' -e 's/^[[:space:]]*//' \
		-e 's/[[:space:]]*$//' -e "\$a\\" <"$1"
}

# table PATH: prints the rows of a table, whose path is relative to the project.
table() {
	local line

	while read -r line || [[ $line ]]; do
		line=${line#$'\xef\xbb\xbf'} line=${line%"${line##*[![:space:]]}"}
		[[ ${line:-#} == \#* ]] || printf '%s\n' "$line"
	done <"$ROOT/$1"
}

# row TABLE KEY: prints the rest of the row that starts with KEY, if any.
row() {
	local key rest

	while read -r key rest || [[ $key ]]; do
		key=${key#$'\xef\xbb\xbf'} key=${key%$'\r'}
		[[ $key != "$2" || ${key:-#} == \#* ]] || printf '%s\n' "${rest%"${rest##*[![:space:]]}"}"
	done <"$ROOT/$1"
}

# keys TABLE: prints its first column as a list, for a message.
keys() {
	table "$1" | grep -oE '^\S+' | paste -sd, | sed 's/,/, /g'
}

# Prints a short hash of standard input.
digest() {
	local sum

	sum=$(sha256sum)
	echo "${sum::16}"
}

# tool NAME ARGUMENT...: runs a program of tools/, whose first comment has its usage.
tool() {
	local folder

	folder=$(build-program --cc gcc "$1") || exit
	"$folder/$1" "$ROOT" "${@:2}"
}

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/git.sh"
. "$ROOT/scripts/lib/options.sh"
. "$ROOT/scripts/lib/trees.sh"

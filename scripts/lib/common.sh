# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Messages, exit codes, option parsing and tables.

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

# The verb's help is the comment at the top of its file.
verb_help() {
	sed -n '3,/^$/s/^# \{0,1\}//p' "$ROOT/scripts/verbs/$VERB.sh"
	exit 0
}

bad_argument() {
	die "$VERB: unexpected argument '$1' (see 'unstuck $VERB --help')"
}

# parse_arguments VALUED FLAGS ARGUMENT...
#
# Calls the verb's option() once an argument, as "option NAME [VALUE]", or as
# "option operand TEXT". VALUED and FLAGS list the options that take a value
# and those that do not.
parse_arguments() {
	local valued=" $1 " flags=" $2 "

	shift 2
	while (($#)); do
		case $1 in
		-h | --help) verb_help ;;
		--)
			while shift && (($#)); do
				option operand "$1"
			done
			return 0
			;;
		-*)
			if [[ $1 == *=* && $valued == *" ${1%%=*} "* ]]; then
				option "${1%%=*}" "${1#*=}"
			elif [[ $valued == *" $1 "* ]]; then
				(($# > 1)) || die "$1 needs a value"
				option "$1" "$2"
				shift
			elif [[ $flags == *" $1 "* ]]; then
				option "$1"
			else
				bad_argument "$1"
			fi
			;;
		*)
			[[ $1 ]] || bad_argument "$1"
			option operand "$1"
			;;
		esac
		shift
	done
}

# check_number OPTION VALUE MIN MAX
check_number() {
	if [[ ! $2 =~ ^[1-9][0-9]{0,11}$ ]] || (($2 < $3 || $2 > $4)); then
		die "$1 takes a whole number from $3 to $4, not '$2'"
	fi
}

# check_file OPTION PATH
check_file() {
	[[ -f $2 && -r $2 ]] || die "$1: cannot read the file '$2'"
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

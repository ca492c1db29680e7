# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The command line of a verb or a step.

# The name by which the user asks this program for help.
program_name() {
	[[ $0 != */verbs/* ]] || printf 'unstuck '
	echo "${0##*/}"
}

# A program's help is the comment that follows its licence line.
show_help() {
	sed -n '3,/^[^#]\|^$/s/^# \{0,1\}//p' "$0"
	exit 0
}

bad_usage() {
	die "${0##*/}: $* (see '$(program_name) --help')"
}

bad_argument() {
	bad_usage "unexpected argument '$1'"
}

# expect_operands MIN MAX ARGUMENT...: for a step that has no options. An empty
# MAX sets no limit.
expect_operands() {
	[[ ${3-} != @(-h|--help) ]] || show_help
	(($# - 2 >= $1 && $# - 2 <= ${2:-$#})) || bad_usage "wrong number of arguments"
}

# parse_arguments CALLBACK VALUED FLAGS ARGUMENT...
#
# Runs "CALLBACK NAME [VALUE]" for each option and "CALLBACK operand TEXT" for
# each other argument. VALUED lists the options that take a value, and FLAGS
# those that do not.
parse_arguments() {
	local _callback=$1 _valued=" $2 " _flags=" $3 "

	shift 3
	while (($#)); do
		case $1 in
		-h | --help) show_help ;;
		--)
			while shift && (($#)); do
				"$_callback" operand "$1"
			done
			return 0
			;;
		-*)
			if [[ $1 == *=* && $_valued == *" ${1%%=*} "* ]]; then
				"$_callback" "${1%%=*}" "${1#*=}"
			elif [[ $_valued == *" $1 "* ]]; then
				(($# > 1)) || die "$1 needs a value"
				"$_callback" "$1" "$2"
				shift
			elif [[ $_flags == *" $1 "* ]]; then
				"$_callback" "$1"
			else
				bad_argument "$1"
			fi
			;;
		'') bad_argument "$1" ;;
		*) "$_callback" operand "$1" ;;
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

check_series() {
	[[ $(row patches/series "$1") ]] || die "no series is called '$1' ($(keys patches/series))"
}

# check_file OPTION PATH
check_file() {
	[[ -f $2 && -r $2 ]] || die "$1: cannot read the file '$2'"
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The command line of a verb.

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

check_mutant() {
	[[ $(row faults/mutants "$1") ]] || die "no mutant is called '$1' ($(keys faults/mutants))"
}

# What build, run and prove have in common. TREE goes to the verb's $tree.
tree_option() {
	case $1 in
	--config) add_fragment "$2" ;;
	--cpus)
		check_number "$1" "$2" 1 64
		GUEST_CPUS=$2
		;;
	--kvm) use_kvm ;;
	--arch) ARCH_WANTED=$2 ;;
	operand)
		case $2 in
		ARCH=*) ARCH_WANTED=${2#*=} ;;
		CROSS_COMPILE=*) CROSS_WANTED=${2#*=} ;;
		*)
			[[ -z $tree ]] || bad_argument "$2"
			tree=$2
			;;
		esac
		;;
	esac
}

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

# read_arguments MIN MAX ARGUMENT...: the options are those that the help lists, as in
# "--name VALUE, --flag" at the start of a line. opt[name] gets the last value, or 1
# for a flag, and is empty if the option is not given. The rest go to "operands".
# shellcheck disable=SC2034 # for the caller
read_arguments() {
	local line item min=$1 max=${2:-$#} name value usage=''
	local -A takes_value

	declare -gA opt=()
	operands=() given_names=() given_values=()
	while read -r line && [[ $line == \#* ]]; do
		[[ $line != '# usage: '* ]] || usage=$line
		[[ $line == '#   --'* ]] || continue
		line=${line:4} line=${line%%  *}
		for item in ${line// [!-]/=}; do
			name=${item#--} name=${name%%[=,]*}
			opt[$name]='' takes_value[$name]=${item//[^=]/}
		done
	done <"$0"

	shift
	while shift && (($#)); do
		name=${1#--} name=${name%%=*} value=1
		case $1 in
		-h | --help) show_help ;;
		--) operands+=("${@:2}") && break ;;
		[!-]*) operands+=("$1") && continue ;;
		esac
		[[ $1 == --[a-z]* && ${opt[$name]+set} && ($1 != *=* || ${takes_value[$name]}) ]] || bad_argument "$1"
		if [[ $1 == *=* ]]; then
			value=${1#*=}
		elif [[ ${takes_value[$name]} ]]; then
			(($# > 1)) || die "$1 needs a value"
			shift
			value=$1
		fi
		# A user's empty variable must not choose the default.
		[[ $value || $0 != */verbs/* ]] || die "--$name needs a value"
		opt[$name]=$value given_names+=("$name") given_values+=("${takes_value[$name]:+=$value}")
	done
	((${#operands[@]} <= max)) || bad_argument "${operands[max]}"
	((${#operands[@]} < min)) || return 0
	[[ $usage =~ unstuck\ [a-z]+\ ([A-Z]{2,}) ]] || bad_usage "too few arguments"
	bad_usage "which ${BASH_REMATCH[1],,}?"
}

# pass_on ARRAY NAME...: adds each use of these options to it, as NAME and VALUE.
pass_on() {
	local -n _words=$1
	local i

	for i in "${!given_names[@]}"; do
		[[ " ${*:2} " != *" ${given_names[i]} "* ]] ||
			_words+=("--${given_names[i]}" ${given_values[i]:+"${given_values[i]:1}"})
	done
}

# values_of ARRAY NAME: sets it to the values of an option that may be repeated.
values_of() {
	local -n _values=$1
	local i

	_values=()
	for i in "${!given_names[@]}"; do
		[[ ${given_names[i]} != "$2" ]] || _values+=("${given_values[i]:1}")
	done
}

# number_option NAME MIN MAX [DEFAULT]
number_option() {
	[[ -z ${opt[$1]:=${4-}} ]] || check_number "--$1" "${opt[$1]}" "$2" "$3"
}

# choice_option NAME CHOICE...
choice_option() {
	local list

	printf -v list '%s, ' "${@:2:$#-2}"
	[[ -z ${opt[$1]} || (${opt[$1]} != *' '* && " ${*:2} " == *" ${opt[$1]} "*) ]] ||
		die "--$1 takes ${list%, } or ${*: -1}, not '${opt[$1]}'"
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

check_branch() {
	if [[ $1 == -* ]] || ! git check-ref-format "refs/heads/$1"; then
		die "'$1' cannot be the name of a branch"
	fi
}

# check_output FOLDER: the value of --output, which must be new or empty.
check_output() {
	[[ $1 ]] || bad_usage "give --output DIR"
	[[ (! -e $1 && ! -L $1) || (-d $1 && -z $(ls -A -- "$1")) ]] || die "--output: '$1' is not an empty folder"
}

# check_file OPTION PATH
check_file() {
	[[ -f $2 && -r $2 ]] || die "$1: cannot read the file '$2'"
}

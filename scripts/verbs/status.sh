# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Tell from a tree's source which faults it has, and which series is for it.
#
# usage: unstuck status TREE [--json]
#
# TREE is a folder or a name. Its files are read as they are; git is not needed.
#
#   --json   print one JSON object
#
# Exit status: 0 no fault, 1 a fault, 2 usage or environment, 4 unknown.

option() {
	case $1 in
	--json) json=1 ;;
	operand)
		[[ -z $tree ]] || bad_argument "$2"
		tree=$2
		;;
	esac
}

# Calls its argument with each fault's name, verdict, file, line and summary.
each_fault() {
	local fault what found

	while read -r fault _ what; do
		IFS=$'\t' read -ra found < <(grep "^$fault"$'\t' <<<"$MARKS")
		"$1" "${found[@]}" "$what"
	done < <(table scripts/tables/faults)
}

text_row() {
	local place=$3:$4

	printf '%s  %-14s  %-39s  %s\n' "$1" "$2" "${place/#-:-/-}" "$5"
}

print_text() {
	each_fault text_row
	echo
	if ((${#SERIES[@]})); then
		echo "series: $(series_phrase)"
	else
		echo "series: none; $(no_series_reason)"
	fi
}

json_string() {
	local text=${1//\\/\\\\}

	if [[ ${1:--} == - ]]; then
		printf null
	else
		printf '"%s"' "${text//\"/\\\"}"
	fi
}

json_row() {
	printf '    "%s": {"verdict": "%s", "file": %s, "line": %s},\n' \
		"$1" "$2" "$(json_string "$3")" "${4/-/null}"
}

print_json() {
	local names='' reason='' first=''

	if ((${#SERIES[@]})); then
		printf -v names '"%s", ' "${SERIES[@]}"
	else
		reason=$(no_series_reason)
		first=$(mark first)
	fi
	cat <<-EOT
		{
		  "format": 1,
		  "verdict": "$1",
		  "faults": {
		$(each_fault json_row | sed '$s/,$//')
		  },
		  "series": [${names%, }],
		  "take_first": $(json_string "${first%% *}"),
		  "no_series_because": $(json_string "$reason")
		}
	EOT
}

main() {
	local tree='' json='' verdict=unaffected status=0 folder

	parse_arguments '' --json "$@"
	[[ $tree ]] || die "status: which tree? (see 'unstuck status --help')"
	if is_tree_name "$tree"; then
		source_open_narrow "$tree" "${MARKED_FILES[@]}"
		marks_read_scratch
	else
		folder=$(kernel_folder "$tree")
		marks_read "$folder"
	fi
	read -ra SERIES <<<"$(mark series)"

	if [[ $(faults_that 'has it') ]]; then
		verdict=affected status=$EXIT_FAULT
	elif [[ $(faults_that unknown) ]]; then
		verdict=unknown status=$EXIT_UNKNOWN
	fi
	if [[ $json ]]; then print_json "$verdict"; else print_text; fi
	exit "$status"
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Values for the verbs that print JSON.

# json_string TEXT: an empty text and "-" become null.
json_string() {
	local text=${1//\\/\\\\}

	text=${text//[[:cntrl:]]/ }
	if [[ ${1:--} == - ]]; then
		printf null
	else
		printf '"%s"' "${text//\"/\\\"}"
	fi
}

# json_list WORD,...
json_list() {
	[[ ${1:--} == - ]] || printf '"%s"' "${1//,/\", \"}"
}

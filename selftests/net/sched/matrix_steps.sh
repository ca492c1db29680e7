# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with qdisc_matrix.sh
#
# Runs and notes the commands of a case. A function that fails has put the
# reason into $verdict.

[[ $KSFT_MACHINE_SLOW == yes ]] && SLOWNESS=3 || SLOWNESS=1

fail()
{
	verdict=$*
	return 1
}

skip()
{
	fail "SKIP $*"
}

# What has worked when the case began must not stop working.
lacks()
{
	if [[ $begun ]]; then fail "error: $*"; else skip "$*"; fi
}

# Runs a command, and notes it for those who want to reproduce a failure.
attempt()
{
	log+=("$*")
	output=$("$@" 2>&1)
}

run()
{
	attempt "$@" || fail "error: $*: ${output//$'\n'/ }"
}

# For what a kernel or a driver may lack.
try()
{
	attempt "$@" || skip "$*: ${output//$'\n'/ }"
}

send()
{
	run "$HERE/matrix_send" "$dev" "$1" && ((sent += output, 1))
}

# check [OPTION...]: those of matrix_check.
check()
{
	[[ $device != netif ]] || set -- late "$@"
	attempt "$HERE/matrix_check" "$dev" "$@" || fail "$output"
}

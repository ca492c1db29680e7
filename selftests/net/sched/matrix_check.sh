# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with qdisc_matrix.sh
#
# What must hold for $dev once its driver and its shapers have had their time:
# nothing is queued, each packet has left or is counted as dropped, and new
# traffic flows. A function that fails has put the reason into $verdict.

readonly BURST=20

# A queue is stuck after this many seconds and looks without any change. Some
# NICs refresh their counters only every 2 s, and watchdogs bite after 5.
[[ $KSFT_MACHINE_SLOW == yes ]] && SLOWNESS=3 || SLOWNESS=1
readonly PATIENCE=$((4 * SLOWNESS)) LOOKS=10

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
	# shellcheck disable=SC2086 # it may be empty
	run "$HERE/matrix_send" "$dev" "$1" $txtime && ((sent += output, 1))
}

# Sets $stats, what is queued anywhere, the root's counters and the driver's.
look()
{
	local pattern='Sent [0-9]+ bytes ([0-9]+) pkt \(dropped ([0-9]+)'
	local counters=/sys/class/net/$dev/statistics

	stats=$(printf "%s show dev %s\n" qdisc "$dev" class "$dev" |
		tc -s -batch -)
	[[ $stats =~ $pattern ]] || fail "error: no statistics" || return
	dequeued=${BASH_REMATCH[1]} dropped=${BASH_REMATCH[2]} queued=
	pattern='backlog ([^0][^ ]* [-0-9]+|0b [^0][0-9]*)p'
	[[ ! $stats =~ $pattern ]] || queued=${BASH_REMATCH[0]}
	read -r tx_packets <"$counters/tx_packets"
	read -r tx_dropped <"$counters/tx_dropped"
	left=$((tx_packets + tx_dropped))
}

# wait_until CONDITION: for as long as packets move.
wait_until()
{
	local before deadline looks

	while look; do
		"$1" && return
		if [[ $before != "$dequeued $left" ]]; then
			before="$dequeued $left" looks=0
			deadline=$((SECONDS + PATIENCE))
		fi
		((++looks < LOOKS || SECONDS < deadline)) || break
		((looks < 2)) || sleep 0.05
	done
	return 1
}

is_empty()
{
	[[ ! $queued ]]
}

# A NIC need not count a packet until later ones have been sent.
is_delivered()
{
	local due=$((dequeued - dequeued0))

	[[ $kinds != noqueue ]] || due=$sent
	[[ $device != netif ]] || due=$((due > 0))
	is_empty && ((left - left0 >= due))
}

start_counting()
{
	sent=0 dequeued0=$dequeued dropped0=$dropped left0=$left
}

# Says what kind of failure a backlog is, from what more packets do to it.
blame_backlog()
{
	local backlog=$queued before=$left taken=$((dequeued + dropped))

	send "$BURST" || return
	if wait_until is_empty; then
		fail "stranded: $backlog, until more was sent"
	elif ((left > before && dequeued + dropped - taken >= BURST)); then
		fail "miscounted: $backlog at rest, while traffic flows"
	else
		fail "stuck: $backlog, whatever is sent"
	fi
}

expect_rest()
{
	wait_until is_empty || blame_backlog
}

expect_counted()
{
	local out drops

	if ! wait_until is_delivered; then
		is_empty || blame_backlog || return
		fail "stuck: the driver has sent $((left - left0)) of $sent"
		return
	fi
	out=$((dequeued - dequeued0)) drops=$((dropped - dropped0))
	[[ $kinds == noqueue ]] || ((sent == out + drops)) ||
		fail "miscounted: of $sent, $out left and $drops were dropped"
}

expect_flow()
{
	local before=$tx_packets

	start_counting
	send "$BURST" && expect_counted || return
	[[ $kinds == *blackhole* ]] || ((tx_packets > before)) ||
		fail "stuck: all new packets are dropped"
}

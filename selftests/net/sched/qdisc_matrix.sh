#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016 # the tables hold commands for later
#
# No qdisc, driver or control operation may leave a transmit queue stuck. Each
# case puts qdiscs on a device and takes it through some steps, while it is
# idle, under load, or has stopped its queue. matrix_check.sh says what must
# hold after each step.
#
# usage: qdisc_matrix.sh [-a] [-l] [CASE...]
#
#   -a   every parent over every child, not over one for each way of peeking
#   -l   list the cases
#
# NETIF names an unused interface to test as well. NETIF_STALL and
# NETIF_CARRIER are programs that take "on" or "off", and that stop it from
# sending and switch its carrier. NETIF_STALL_BARS names an event that must not
# be tried while it is stalled.

# Where a child goes: "-" nowhere, a number in that class, "queues" in a class
# for each tx queue, and "class" in one that is made with the last options.
#
#	 name		child	options [| options of a class, or of a change]
readonly QDISCS=(
	'bfifo		-'
	'blackhole	-'
	'cake		-'
	'cake_mq	-'
	'cbs		1	idleslope 9000 sendslope -1000 hicredit 1500
				locredit -1500 offload 0'
	'choke		-	limit 1000 min 100 max 300 bandwidth 10mbit'
	'codel		-'
	'drr		class'
	'dualpi2	-'
	'etf		-	clockid CLOCK_TAI delta 1990000000'
	'ets		3	bands 3'
	'fq		-'
	'fq_codel	-'
	'fq_pie		-'
	'gred		-	setup vqs 1 default 0'
	'hfsc		class	| sc rate 10mbit ul rate 10mbit'
	'hhf		-'
	'htb		class	| rate 10mbit quantum 1500'
	'mq		queues'
	'mqprio		queues	num_tc 1 map 0 queues 4@0 hw 0'
	'multiq		queues'
	'netem		1	delay 2ms limit 10'
	'noqueue	-'
	'pfifo		-'
	'pfifo_fast	-'
	'pfifo_head_drop -'
	'pie		-'
	'plug		-	limit 1000000 | release_indefinite'
	'prio		2'
	'qfq		class	| weight 1 maxpkt 2048'
	'red		1	limit 1m min 100k max 300k avpkt 1k
				bandwidth 10mbit'
	'sfb		1'
	'sfq		-'
	'skbprio	-'
	'taprio		queues	num_tc 2 map 0 queues 3@0 1@3 clockid CLOCK_TAI
				sched-entry S 3 8000000 sched-entry S 0 2000000'
	'tbf		1	rate 10mbit burst 2k limit 1m'
)
readonly ROOT_ONLY=' cake_mq mq mqprio noqueue taprio '
readonly MULTIQUEUE=' cake_mq mq mqprio multiq noqueue taprio '

# To be peeked at, these show their head, have a lockless ring of their own,
# dequeue and put the packet aside, and do that but may have none to show.
readonly PEEKERS='pfifo pfifo_fast fq_codel netem'

#	 name		stalled by	made by
readonly DRIVERS=(
	'tap		holder		hold tap'
	'veth		-		veth'
	'veth_gro	napi		veth_gro'
	'veth_xdp	napi		veth && flip_xdp'
	'slip		holder		hold slip'
	'netif		program		hold borrow "$NETIF"'
)

#	 name		steps, of which the last undoes the others
readonly EVENTS=(
	'none		:'
	'ring		ring tiny | ring least | ring most | ring back'
	'channels	channels 1 | channels "$queues"'
	'offloads	flip_offloads "$dev" | flip_offloads "$dev"'
	'mtu		link mtu 1280 | link mtu "$mtu"'
	'txqueuelen	link txqueuelen 10 | link txqueuelen "$TXQUEUELEN"'
	'carrier	carrier off && carrier on'
	'down		link down && link up'
	'root		stack pfifo | stack "$usual"'
	'child		try_stack "$classful" | graft pfifo | graft pfifo_fast'
	'peer_channels	peer_channels 1 | peer_channels "$queues"'
	'peer_offloads	flip_offloads peer0 | flip_offloads peer0'
	'peer_xdp	flip_xdp | flip_xdp'
)

readonly HERE=${0%/*} KSFT_SKIP=4
shopt -s extglob
source "$HERE/matrix_check.sh"
source "$HERE/matrix_devices.sh"
source "$HERE/matrix_events.sh"
source "$HERE/matrix_qdiscs.sh"

declare -A CASES
usual_cases=() all_cases=()

# add_case usual|rare NAME DRIVER STATE QDISCS STEPS
add_case()
{
	CASES[matrix_$2]="$3;$4;$5;$6"
	all_cases+=("matrix_$2")
	[[ $1 == rare ]] || usual_cases+=("matrix_$2")
}

# add_stack usual|rare QDISC...: SLIP has one queue, but stops on any kernel.
add_stack()
{
	local name="${*:2}" steps=': | link down && link up' on=(slip stopped)

	[[ $MULTIQUEUE != *" $2 "* && $name != *multiq* ]] || on=(veth load)
	(($# != 3)) || steps+=' | graft pfifo'
	(($# != 2)) || name=root_$name steps+=" | stack $2"
	add_case "$1" "${name// /_over_}" "${on[@]}" "${*:2}" "$steps"
}

list_stacks()
{
	local parent classes child kind

	for parent in "${QDISCS[@]}"; do
		read -r parent classes _ <<<"$parent"
		add_stack usual "$parent"
		[[ $classes != - ]] || continue
		for child in "${QDISCS[@]%%[[:blank:]]*}"; do
			[[ $ROOT_ONLY != *" $child "* ]] || continue
			kind=rare
			[[ " $PEEKERS " != *" $child "* ]] || kind=usual
			add_stack "$kind" "$parent" "$child"
		done
		# Some parents peek only when they are peeked at themselves.
		[[ $ROOT_ONLY == *" $parent "* ]] ||
			add_stack usual tbf "$parent" fq_codel
	done
}

list_events()
{
	local driver stall event steps state

	for driver in "${DRIVERS[@]}"; do
		read -r driver stall _ <<<"$driver"
		[[ $driver != netif || $NETIF ]] || continue
		for event in "${EVENTS[@]}"; do
			read -r event steps <<<"$event"
			[[ $event != peer_* || $driver == veth* ]] || continue
			for state in idle load stopped; do
				[[ $stall$state != -stopped ]] || continue
				add_case usual "${driver}_${event}_$state" \
					"$driver" "$state" '' "$steps"
			done
		done
	done
}

play()
{
	local driver state qdiscs steps step begun

	IFS=';' read -r driver state qdiscs steps <<<"${CASES[$1]}"
	IFS='|' read -ra steps <<<"$steps"
	[[ $1 != "matrix_netif_${NETIF_STALL_BARS}_stopped" ]] ||
		skip "NETIF_STALL_BARS rules it out" || return
	use_device "$driver" || return
	# shellcheck disable=SC2086 # one word for each qdisc
	first_stack ${qdiscs:-$usual} && expect_rest && start_counting || return
	for step in "${steps[@]}"; do
		if ! enter "$state"; then
			# The step before may have taken the peer's ring away.
			[[ $begun && $1:$verdict == *_peer_*:SKIP* ]] || return
		fi
		verdict='' begun=1
		eval "$step" && leave "$state" && expect_rest || return
		# Any other step may reset the qdisc, which drops uncounted.
		[[ ${step// /} != : ]] || expect_counted || return
		expect_flow || return
	done
}

report()
{
	case $verdict in
	'') echo "ok $1" ;;
	SKIP*) echo "ok $1 # $verdict" ;;
	*)
		echo "# To reproduce it, in the folder of this script:"
		printf '#   %s\n' "${prologue[@]}" "${made_by[@]}" "${log[@]}"
		echo "#   tc -s qdisc show dev $dev"
		echo "# ${stats//$'\n'/$'\n'# }"
		echo "not ok $1 # $verdict"
		;;
	esac
}

list_stacks
list_events
arguments=("$@") cases=("${usual_cases[@]}") list=
while getopts al option; do
	case $option in
	a) cases=("${all_cases[@]}") ;;
	l) list=1 ;;
	*) exit 2 ;;
	esac
done
((OPTIND > $#)) || cases=("${@:OPTIND}")
for name in "${cases[@]}"; do
	[[ ${CASES[$name]} ]] && continue
	echo "no case is called '$name'; -l -a lists them" >&2
	exit 2
done
if [[ $list ]]; then
	printf '%s\n' "${cases[@]}"
	exit
fi

enter_namespaces "$0" "${arguments[@]}"
lacking=$verdict passed=0 failed=0
trap 'trap "" HUP INT TERM; drop_device' EXIT
printf 'TAP version 13\n1..%d\n' "${#cases[@]}"
for i in "${!cases[@]}"; do
	verdict=$lacking log=() stats=
	[[ $verdict ]] || play "${cases[i]}"
	report "$((i + 1)) ${cases[i]}"
	case $verdict in
	'') ((++passed)) ;;
	SKIP*) drop_device ;;
	*) ((++failed)) && drop_device ;;
	esac
done
echo "# Totals: pass:$passed fail:$failed xfail:0 xpass:0" \
	"skip:$((${#cases[@]} - passed - failed)) error:0"
((!failed)) || exit 1
((passed)) || exit "$KSFT_SKIP"

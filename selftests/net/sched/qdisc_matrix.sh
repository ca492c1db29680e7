#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016 # the tables hold commands for later
#
# No qdisc, driver or control operation may leave a transmit queue stuck. A case
# of this script takes a device through some steps, while it is idle, under
# load, or has stopped its queue. matrix_check judges it after each step. The
# cases for the qdiscs are those of matrix_gen, which it calls.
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
	'root		put_qdisc root pfifo | put_qdisc root "$usual"'
	'child		begun= put_qdisc root "$classful" | graft pfifo |
			graft pfifo_fast'
	'peer_channels	peer_channels 1 | peer_channels "$queues"'
	'peer_offloads	flip_offloads peer0 | flip_offloads peer0'
	'peer_xdp	flip_xdp | flip_xdp'
)

HERE=.
[[ $0 != */* ]] || HERE=${0%/*}
readonly HERE KSFT_SKIP=4
shopt -s extglob
source "$HERE/matrix_devices.sh"
source "$HERE/matrix_events.sh"
source "$HERE/matrix_steps.sh"

declare -A CASES

# list_qdiscs [-a]
list_qdiscs()
{
	PATH=$HERE:$PATH matrix_gen -l "$@" && return
	echo "build the programs in this folder first" >&2
	return 2
}

list_events()
{
	local driver stall event steps state name

	for driver in "${DRIVERS[@]}"; do
		read -r driver stall _ <<<"$driver"
		[[ $driver != netif || $NETIF ]] || continue
		for event in "${EVENTS[@]}"; do
			read -r event steps <<<"${event//$'\n'/}"
			[[ $event != peer_* || $driver == veth* ]] || continue
			for state in idle load stopped; do
				[[ $stall$state != -stopped ]] || continue
				name=matrix_${driver}_${event}_$state
				CASES[$name]="$driver;$state;$steps"
				cases+=("$name")
			done
		done
	done
}

play()
{
	local driver state steps step begun

	IFS=';' read -r driver state steps <<<"${CASES[$1]}"
	IFS='|' read -ra steps <<<"$steps"
	[[ $1 != "matrix_netif_${NETIF_STALL_BARS}_stopped" ]] ||
		skip "NETIF_STALL_BARS rules it out" || return
	use_device "$driver" || return
	# The last case must have no part in this one.
	[[ ! $root ]] || tc qdisc del dev "$dev" root
	handles=0 sent=0
	put_qdisc root "$usual" || return
	for step in "${steps[@]}"; do
		if ! enter "$state"; then
			# The step before may have taken the peer's ring away.
			[[ $begun && $1:$verdict == *_peer_*:SKIP* ]] || return
		fi
		verdict='' begun=1
		eval "$step" && leave "$state" || return
		# Any other step may reset the qdisc, which drops uncounted.
		[[ $step == : ]] || sent=0
		check sent "$sent" || return
	done
}

# Sets $verdict from matrix_gen's result, and passes on the script it prints.
play_qdiscs()
{
	local line

	verdict="error: matrix_gen gave no result"
	while IFS= read -r line; do
		case $line in
		?(not\ )'ok '*' # '*) verdict=${line#* # } ;;
		'ok '*) verdict= ;;
		@(TAP|1..|'# Totals')*) ;;
		*) echo "$line" ;;
		esac
	done < <("$HERE/matrix_gen" "$1")
}

report()
{
	case $verdict in
	'') echo "ok $1" ;;
	SKIP*) echo "ok $1 # $verdict" ;;
	*)
		((${#log[@]} == 0)) || printf '#   %s\n' \
			"${prologue[@]}" "${made_by[@]}" "${log[@]}"
		echo "not ok $1 # $verdict"
		;;
	esac
}

arguments=("$@") cases=() all='' list=''
while getopts al option; do
	case $option in
	a) all=-a ;;
	l) list=1 ;;
	*) exit 2 ;;
	esac
done
qdiscs=$(list_qdiscs -a) || exit
mapfile -t cases < <(list_qdiscs $all)
list_events
((OPTIND > $#)) || cases=("${@:OPTIND}")
for name in "${cases[@]}"; do
	[[ ${CASES[$name]} || " ${qdiscs//$'\n'/ } " == *" $name "* ]] &&
		continue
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
	verdict=$lacking log=() player=play
	[[ ${CASES[${cases[i]}]} ]] || player=play_qdiscs
	[[ $verdict ]] || "$player" "${cases[i]}"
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

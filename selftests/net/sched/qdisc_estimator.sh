#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# pfifo_fast counts per CPU at the root, and in one place as a child. Its rate
# estimator must follow the counters that are in use.
#
# usage: qdisc_estimator.sh [-l | TEST...]

readonly KSFT_SKIP=4
readonly PFIFO_FAST=(estimator 250ms 1sec pfifo_fast)
readonly LEAST_PPS=10

attach()
{
	if [[ $1 == estimator_root ]]; then
		tc qdisc replace dev veth0 root handle 10: "${PFIFO_FAST[@]}"
	else
		tc qdisc replace dev veth0 root handle 1: mq &&
			tc qdisc add dev veth0 parent 1:1 handle 10: \
				"${PFIFO_FAST[@]}"
	fi
}

# However slow we are, the rate must rise, and it cannot be more than if all the
# packets had been sent in one interval.
rate_is_sane()
{
	local pattern='pfifo_fast 10:[^(]* ([0-9]+) pkt [^)]*\)\s+'
	local round i

	pattern+='(rate \S+ ([0-9]+)pps)?'
	for ((round = 0; round < 30; round++)); do
		for ((i = 0; i < 60; i++)); do
			echo >/dev/udp/192.0.2.2/9
		done
		sleep 0.1
		[[ $(tc -s qdisc show dev veth0) =~ $pattern ]] || return
		packets=${BASH_REMATCH[1]} pps=${BASH_REMATCH[3]:-0}
		((pps <= 4 * packets)) || return
		((round < 6 || pps < LEAST_PPS)) || return 0
	done
	return 1
}

set_up()
{
	echo 1 2>/dev/null >/proc/sys/net/ipv6/conf/default/disable_ipv6
	ip link add veth0 numtxqueues 2 type veth peer veth1 &&
		ip link set veth1 up && ip link set veth0 arp off up &&
		ip address add 192.0.2.1/24 dev veth0
}

tests=(estimator_root estimator_child)
if [[ $1 == -l ]]; then
	printf '%s\n' "${tests[@]}"
	exit
elif [[ $IN_NETNS ]]; then
	set_up || lacking="there is no veth"
elif hash ip tc && unshare --net true; then
	IN_NETNS=1 exec unshare --net "$BASH" "$0" "$@"
else
	lacking="this needs ip, tc and a network namespace"
fi

(($# == 0)) || tests=("$@")
printf 'TAP version 13\n1..%d\n' "${#tests[@]}"
status=0
for i in "${!tests[@]}"; do
	name="$((i + 1)) ${tests[i]}"
	if [[ $lacking ]]; then
		echo "ok $name # SKIP $lacking"
		status=$KSFT_SKIP
	elif attach "${tests[i]}" && rate_is_sane; then
		echo "ok $name"
	else
		echo "not ok $name # miscounted: ${pps}pps, $packets sent"
		status=1
	fi
done
exit "$status"

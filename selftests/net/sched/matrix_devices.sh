# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with qdisc_matrix.sh
#
# Makes the devices, and puts them into a state. A device serves one case after
# the other, until a case does not pass.

readonly TXQUEUELEN=200
readonly ENTER_NAMESPACES='unshare --net --mount bash 3</proc/self/ns/net'
readonly HOME_NETNS=--net=/proc/self/fd/3

# enter_namespaces COMMAND...: runs it again there. File 3 is the way back.
enter_namespaces()
{
	local ipv6=/proc/sys/net/ipv6/conf/default/disable_ipv6

	if [[ ! $MATRIX_NAMESPACES ]]; then
		hash ethtool ip mount nsenter tc unshare ||
			skip "no ethtool, iproute2 or util-linux" || return
		try unshare --net --mount true || return
		MATRIX_NAMESPACES=1 exec unshare --net --mount "$BASH" "$@" \
			3</proc/self/ns/net
	fi
	try mount -t sysfs none /sys || return
	[[ ! -e $ipv6 ]] || put 1 "$ipv6"
	prologue=("$ENTER_NAMESPACES" "${log[@]}")
}

put()
{
	log+=("echo $1 >$2")
	echo "$1" 2>/dev/null >"$2" || skip "cannot write $2"
}

link()
{
	if [[ $1 == up ]]; then
		run ip link set "$dev" up && wait_for_link 'up|unknown'
	else
		try ip link set "$dev" "$@"
	fi
}

# The qdisc follows the operational state, which lags behind the carrier.
wait_for_link()
{
	local deadline=$((SECONDS + 10 * SLOWNESS)) state

	while ((SECONDS < deadline)); do
		# Newer kernels catch up when the carrier is read.
		read -r state <"/sys/class/net/$dev/carrier"
		read -r state <"/sys/class/net/$dev/operstate"
		[[ $state != @($1) ]] || return 0
		sleep 0.02
	done
	lacks "the link stays $state"
}

hold()
{
	log+=("coproc $HERE/matrix_device $*")
	coproc "$HERE/matrix_device" "$@"
	holder=$COPROC_PID
	# Bash closes the originals as soon as the process has ended.
	exec {answers}<&"${COPROC[0]}" && hear
}

hear()
{
	local answer

	log[-1]+="; read -u \${COPROC[0]}"
	read -r -u "$answers" answer
	[[ $answer == "ok "* ]] || skip "${answer:-no device}" || return
	dev=${answer#ok }
}

tell()
{
	log+=("echo $* >&\${COPROC[1]}")
	echo "$*" >&"${COPROC[1]}" && hear
}

veth()
{
	local both=(numtxqueues 4 numrxqueues 4)

	try ip link add veth0 "${both[@]}" type veth peer peer0 "${both[@]}" &&
		dev=veth0 && run ip link set peer0 up
}

# The peer takes packets through NAPI only from a sender without TSO.
veth_gro()
{
	veth && read_offloads peer0 || return
	[[ ${offloads[*]} == *"gro off"* ]] ||
		skip "veth has no GRO mode" || return
	run ethtool -K peer0 gro on && run ethtool -K veth0 tso off
}

use_device()
{
	local row make found

	[[ $1 != "$device" ]] || return 0
	drop_device
	for row in "${DRIVERS[@]}"; do
		read -r device stall make <<<"$row"
		[[ $device != "$1" ]] || break
	done
	eval "$make" || return
	[[ $device != netif ]] || save_settings
	link txqueuelen "$TXQUEUELEN" && link up || return

	read -r mtu <"/sys/class/net/$dev/mtu"
	found=("/sys/class/net/$dev"/queues/tx-*)
	queues=${#found[@]} usual=mq classful=mq
	((queues > 1)) || usual=pfifo_fast classful=prio
	made_by=("${log[@]}") log=()
}

drop_device()
{
	local input=${COPROC[1]}

	[[ ! $flood ]] || leave load
	[[ $device != netif || ! $dev ]] || restore_settings
	if [[ $holder ]]; then
		[[ ! $input ]] || exec {input}>&-
		sed 's/^/# /' <&"$answers"
		exec {answers}<&-
		wait "$holder"
	elif [[ $dev ]]; then
		ip link del "$dev"
	fi
	device='' dev='' holder='' root='' xdp='' made_by=() log=()
}

stall_holder()
{
	if [[ $1 == on ]]; then tell stall; else tell resume; fi
}

stall_program()
{
	[[ $NETIF_STALL ]] || skip "NETIF_STALL is not set" || return
	run nsenter "$HOME_NETNS" "$NETIF_STALL" "$1"
}

centiseconds()
{
	local uptime

	read -r uptime _ </proc/uptime
	echo $((10#${uptime/./}))
}

# The step has to begin well before such a stall ends by itself.
has_time_left()
{
	[[ $stall != napi ]] || (($(centiseconds) + 20 < stall_ends)) ||
		skip "this machine is too slow: try KSFT_MACHINE_SLOW=yes"
}

# With deferred interrupts the peer polls once, and then not before the timeout.
stall_napi()
{
	local defer=0 ns=0

	[[ $1 == off ]] || defer=100 ns=$((SLOWNESS * 800000000))
	stall_ends=$(($(centiseconds) + ns / 10000000))
	put "$defer" /sys/class/net/peer0/napi_defer_hard_irqs &&
		put "$ns" /sys/class/net/peer0/gro_flush_timeout
}

fill()
{
	local tries drops dropped=/sys/class/net/$dev/statistics/tx_dropped

	drops=$(<"$dropped")
	for ((tries = 0; tries < 10; tries++)); do
		send $((queues > 1 ? 400 * queues : 20)) || return
		[[ $(tc -s qdisc show dev "$dev") != *backlog\ [^0]* ]] ||
			return 0
		(($(<"$dropped") == drops)) || break
	done
	skip "the driver does not stop its queue"
}

enter()
{
	case $1 in
	stopped) "stall_$stall" on && fill && has_time_left ;;
	load)
		log+=("$HERE/matrix_send $dev flood &")
		exec {counts}< <(exec "$HERE/matrix_send" "$dev" flood)
		flood=$!
		read -r -u "$counts" || fail "error: the flood does not start"
		;;
	esac
}

leave()
{
	local count

	case $1 in
	stopped) "stall_$stall" off ;;
	load)
		log+=('kill $!')
		kill "$flood"
		read -r -u "$counts" count
		exec {counts}<&-
		flood='' sent=$((sent + count))
		[[ $count ]] || fail "error: the flood has ended too soon"
		;;
	esac
}

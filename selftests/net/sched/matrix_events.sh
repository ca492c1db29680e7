# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with qdisc_matrix.sh
#
# The events that take more than one plain command.

# put_qdisc WHERE KIND: a new handle makes tc replace one of the same kind too.
put_qdisc()
{
	local handle

	printf -v handle %x: $((++handles))
	# shellcheck disable=SC2086 # it may be two words
	attempt tc qdisc replace dev "$dev" $1 handle "$handle" "$2" ||
		lacks "$2: ${output//$'\n'/ }" || return
	[[ $1 != root ]] || root=$handle
}

# graft KIND: replaces each child of mq, or that of prio which has the packets.
graft()
{
	local id

	for ((id = queues > 1 ? 1 : 2; id <= queues || id == 2; id++)); do
		put_qdisc "parent $root$(printf %x "$id")" "$1" || return
	done
}

# ethtool shows the limit first, and then the current size.
read_ring()
{
	local pattern='TX:[[:space:]]+([0-9]+).*TX:[[:space:]]+([0-9]+)'

	[[ $(ethtool -g "$dev" 2>&1) =~ $pattern ]] &&
		most=${BASH_REMATCH[1]} ring=${BASH_REMATCH[2]}
}

# A driver may refuse a size, but one that it takes has to work. A packet can
# need more than 16 descriptors.
ring()
{
	local size

	read_ring || skip "the driver has no ring to resize" || return
	case $1 in
	tiny) first_ring=$ring && attempt ethtool -G "$dev" tx 16 || : ;;
	least)
		for ((size = 1; size < first_ring; size *= 2)); do
			attempt ethtool -G "$dev" tx "$size" && break
			unset 'log[-1]'
		done
		((size < first_ring)) || skip "the ring cannot be made smaller"
		;;
	most) try ethtool -G "$dev" tx "$most" ;;
	*) ((ring == first_ring)) || run ethtool -G "$dev" tx "$first_ring" ;;
	esac && wait_for_link 'up|unknown'
}

channels()
{
	case $device in
	tap) tell queues "$1" ;;
	veth*) try ethtool -L "$dev" rx "$1" tx "$1" ;;
	*) try ethtool -L "$dev" combined "$1" && wait_for_link 'up|unknown' ;;
	esac
}

peer_channels()
{
	try ethtool -L peer0 rx "$1" tx "$1"
}

# Sets $offloads to what is asked of a device now, and $flipped to the opposite.
read_offloads()
{
	local name state

	offloads=() flipped=()
	while read -r name state; do
		case $name in
		generic-receive-offload:) name=gro ;;
		generic-segmentation-offload:) name=gso ;;
		tx-scatter-gather: | tx-tcp-segmentation:) name=${name%:} ;;
		*) continue ;;
		esac
		case $state in
		on | *'requested on]')
			offloads+=("$name" on) flipped+=("$name" off) ;;
		off | *'requested off]')
			offloads+=("$name" off) flipped+=("$name" on) ;;
		esac
	done <<<"$(ethtool -k "$1")"
}

flip_offloads()
{
	read_offloads "$1"
	try ethtool -K "$1" "${flipped[@]}" && wait_for_link 'up|unknown'
}

flip_xdp()
{
	local program=/sys/fs/bpf/pass

	if [[ $xdp ]]; then
		xdp=
		run ip link set peer0 xdpdrv off
		return
	fi
	[[ -d ${program%/*} ]] || skip "the kernel has no BPF" || return
	try mount -t bpf none "${program%/*}" &&
		try "$HERE/matrix_xdp" "$program" &&
		try ip link set peer0 xdpdrv pinned "$program" && xdp=1
}

carrier()
{
	local peer=down state='*down'

	[[ $1 == off ]] || peer=up state='up|unknown'
	if [[ $device == veth* ]]; then
		run ip link set peer0 "$peer"
	elif [[ $device == netif && $NETIF_CARRIER ]]; then
		run nsenter "$HOME_NETNS" "$NETIF_CARRIER" "$1"
	else
		link carrier "$1"
	fi && wait_for_link "$state"
}

# What matrix_device does not restore when it gives an interface back.
save_settings()
{
	read_offloads "$dev"
	saved_offloads=("${offloads[@]}") saved_ring=
	! read_ring || saved_ring=$ring
}

restore_settings()
{
	[[ ! $NETIF_STALL ]] || nsenter "$HOME_NETNS" "$NETIF_STALL" off
	[[ ! $NETIF_CARRIER ]] || nsenter "$HOME_NETNS" "$NETIF_CARRIER" on
	ethtool -K "$dev" "${saved_offloads[@]}" >/dev/null
	! read_ring || ((ring == saved_ring)) ||
		ethtool -G "$dev" tx "$saved_ring"
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --device vfio=ADDRESS: lends one of the user's NICs to the guest.

PCI=/sys/bus/pci
VFIO_LINKS=()

vfio_refuse() {
	die "refusing $VFIO_ADDRESS: $*"
}

vfio_check_link() {
	local uppers=("/sys/class/net/$1"/upper_*)

	[[ -z $(ip -o address show dev "$1") ]] ||
		vfio_refuse "$1 has an address (link-local ones count)"
	# IPv6 gives every link that is up a multicast route in the local table.
	if { ip -o -4 route show table all; ip -o -6 route show table all; } 2>/dev/null |
		grep -v ' table local ' | sed 's/$/ /' | grep -F " dev $1 " >/dev/null; then
		vfio_refuse "$1 has a route"
	fi
	[[ ! -e ${uppers[0]} ]] || vfio_refuse "${uppers[0]##*/upper_} is on top of $1"
	if tc qdisc show dev "$1" 2>/dev/null | grep -v '^qdisc [^ ]* 0: ' >/dev/null; then
		vfio_refuse "$1 has a qdisc that would be lost"
	fi
}

# vfio_check ADDRESS: reads, and changes nothing.
vfio_check() {
	local device group link

	VFIO_ADDRESS=${1,,}
	[[ $VFIO_ADDRESS == *:*:* ]] || VFIO_ADDRESS=0000:$VFIO_ADDRESS
	[[ $VFIO_ADDRESS =~ ^[0-9a-f]{4,}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]$ ]] ||
		die "--device vfio: '$1' is not a PCI address such as 0000:03:00.1"
	device=$PCI/devices/$VFIO_ADDRESS
	[[ -d $device ]] || die "--device vfio: there is no PCI device $VFIO_ADDRESS"
	[[ $(<"$device/class") == 0x02* ]] || vfio_refuse "it is not a NIC"

	need vfio
	VFIO_DRIVER=
	[[ ! -e $device/driver ]] || VFIO_DRIVER=$(basename "$(readlink "$device/driver")")
	for link in "$device"/net/* "$device"/virtio*/net/*; do
		[[ -e $link ]] || continue
		VFIO_LINKS+=("${link##*/}")
		vfio_check_link "${link##*/}"
	done
	if [[ $VFIO_DRIVER && $VFIO_DRIVER != vfio-pci ]] && ((!${#VFIO_LINKS[@]})); then
		vfio_refuse "$VFIO_DRIVER has it, but it has no interface in this network namespace"
	fi
	((${#VFIO_LINKS[@]} <= 1)) || vfio_refuse "it has several interfaces: ${VFIO_LINKS[*]}"
	[[ ! -e $device/virtfn0 ]] || vfio_refuse "it has virtual functions; pass one of those"

	if [[ ! -d $device/iommu_group ]] ||
		grep -qs noiommu "$device/iommu_group/name"; then
		vfio_refuse "it has no IOMMU (is intel_iommu=on or the like set?)"
	fi
	group=("$device"/iommu_group/devices/*)
	((${#group[@]} == 1)) ||
		vfio_refuse "it shares its IOMMU group: ${group[*]##*/}"
	[[ $VFIO_DRIVER == vfio-pci ]] || ((EUID == 0)) ||
		vfio_refuse "only root can bind it to vfio-pci"
}

# What a new bind to the driver would forget, as "FILE VALUE" lines.
vfio_save_link() {
	local sys=/sys/class/net/$1

	VFIO_SETTINGS=(name "$1" address "$(<"$sys/address")" mtu "$(<"$sys/mtu")"
		txqueuelen "$(<"$sys/tx_queue_len")")
	VFIO_STATE=down
	((!($(<"$sys/flags") & 1))) || VFIO_STATE=up
	grep -sH . /proc/sys/net/ipv[46]/{conf,neigh}/"$1"/* >"$WORK/sysctls" || true
}

vfio_restore_link() {
	local device=$PCI/devices/$VFIO_ADDRESS tries link line file

	for ((tries = 0; tries < 100; tries++)); do
		for link in "$device"/net/* "$device"/virtio*/net/*; do
			[[ ! -e $link ]] || break 2
		done
		sleep 0.1
	done
	# udev may be renaming it this moment.
	! have udevadm || udevadm settle --timeout=10 2>/dev/null
	for link in "$device"/net/* "$device"/virtio*/net/*; do
		[[ ! -e $link ]] || ip link set dev "${link##*/}" down "${VFIO_SETTINGS[@]}"
	done
	while read -r line; do
		file=${line%%:*}
		[[ $(cat "$file") == "${line#*:}" ]] || echo "${line#*:}" >"$file"
	done <"$WORK/sysctls" 2>/dev/null
	ip link set dev "${VFIO_LINKS[0]}" "$VFIO_STATE"
}

# Runs on every exit, once QEMU is gone, from whatever step was reached.
vfio_give_back() {
	local device=$PCI/devices/$VFIO_ADDRESS

	if [[ -e $PCI/drivers/vfio-pci/$VFIO_ADDRESS ]]; then
		echo "$VFIO_ADDRESS" >"$PCI/drivers/vfio-pci/unbind"
	fi
	echo "${VFIO_OVERRIDE/#(null)/}" >"$device/driver_override"
	[[ $VFIO_DRIVER ]] || return 0
	if [[ -e $device/driver ]] ||
		echo "$VFIO_ADDRESS" >"$PCI/drivers/$VFIO_DRIVER/bind"; then
		vfio_restore_link && say "   $VFIO_ADDRESS is back with $VFIO_DRIVER" && return
	fi
	say "unstuck: could not give $VFIO_ADDRESS back to $VFIO_DRIVER as it was"
}

vfio_take() {
	local device=$PCI/devices/$VFIO_ADDRESS

	[[ -d $PCI/drivers/vfio-pci ]] || modprobe vfio-pci 2>/dev/null ||
		die "--device vfio: this machine's kernel has no vfio-pci"
	VFIO_OVERRIDE=$(<"$device/driver_override")
	[[ -z $VFIO_DRIVER ]] || vfio_save_link "${VFIO_LINKS[0]}"
	at_exit vfio_give_back
	{
		echo vfio-pci >"$device/driver_override" &&
			{ [[ -z $VFIO_DRIVER ]] || echo "$VFIO_ADDRESS" >"$device/driver/unbind"; } &&
			echo "$VFIO_ADDRESS" >"$PCI/drivers/vfio-pci/bind"
	} 2>/dev/null || die "--device vfio: cannot bind $VFIO_ADDRESS to vfio-pci"
}

vfio_attach() {
	# A build may lie between the first check and now.
	VFIO_LINKS=()
	vfio_check "$VFIO_ADDRESS"
	[[ $VFIO_DRIVER == vfio-pci ]] || vfio_take
	GUEST_OPTIONS+=(-device "vfio-pci,host=$VFIO_ADDRESS,rombar=0")
	guest_step nic 1
}

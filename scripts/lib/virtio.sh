# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --device virtio-mq: a multiqueue virtio-net whose back end the guest can stall.

VIRTIO_QUEUES=4

virtio_check() {
	need virtio
	[[ -r /dev/net/tun && -w /dev/net/tun ]] ||
		die "--device virtio-mq: cannot open /dev/net/tun"
	VIRTIO_UNSHARE=(unshare --net)
	((EUID == 0)) || VIRTIO_UNSHARE+=(--user --map-root-user)
	"${VIRTIO_UNSHARE[@]}" true 2>/dev/null ||
		die "--device virtio-mq: no permission to make a network namespace"
}

virtio_attach() {
	[[ -p $WORK/stall.in ]] || mkfifo "$WORK/stall.in" "$WORK/stall.out"
	GUEST_WRAPPER=("${VIRTIO_UNSHARE[@]}" "$ROOT/scripts/guest/virtio-backend"
		"$WORK/stall")
	GUEST_OPTIONS+=(
		-netdev "tap,id=net,ifname=guest,queues=$VIRTIO_QUEUES,sndbuf=16384,vhost=off,script=no,downscript=no"
		-device "virtio-net-pci,netdev=net,mq=on,vectors=$((2 * VIRTIO_QUEUES + 2)),romfile="
		-chardev "pipe,id=stall,path=$(qemu_path "$WORK/stall")")
	mapfile -t -O "${#GUEST_OPTIONS[@]}" GUEST_OPTIONS < <(serial_port stall)
	guest_step nic "$VIRTIO_QUEUES"
	guest_step env NETIF_STALL /stall
}

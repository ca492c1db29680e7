# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the scripts that run inside a guest.
set -euo pipefail

if ! grep -q '^root / 9p ' /proc/mounts; then
	echo "this changes the machine's NICs, and runs only in a guest" >&2
	exit 2
fi

# expect STATUS REGEX COMMAND...
expect() {
	local status=0 output

	output=$("${@:3}" 2>&1) || status=$?
	echo "$output"
	if ((status != $1)) || [[ ! $output =~ $2 ]]; then
		echo "expected status $1 and '$2' from ${*:3}, got $status"
		exit 1
	fi
}

# Settings that a user may have made, on an interface that is up.
customize() {
	ip link set "$1" mtu 1400 txqueuelen 123 up
	echo 1 >"/proc/sys/net/ipv4/conf/$1/arp_ignore"
}

settings() {
	(cd "/sys/class/net/$1" && grep -sH . address flags mtu tx_queue_len) || true
	cat "/proc/sys/net/ipv4/conf/$1/arp_ignore"
	ip -o address show dev "$1"
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The guest's architecture, and all that depends on it.

# arch_use NAME [CROSS_COMPILE]
arch_use() {
	case $1 in
	x86_64 | x86-64 | x86 | amd64)
		GUEST_ARCH=x86_64 GUEST_UNAME=x86_64
		GUEST_IMAGE=arch/x86/boot/bzImage
		GUEST_MACHINE=q35 GUEST_CPU=qemu64
		GUEST_CONSOLE='console=ttyS0 tsc=reliable no_timer_check'
		;;
	arm64 | aarch64)
		GUEST_ARCH=arm64 GUEST_UNAME=aarch64
		GUEST_IMAGE=arch/arm64/boot/Image
		GUEST_MACHINE=virt,gic-version=max GUEST_CPU=cortex-a57
		GUEST_CONSOLE=console=ttyAMA0
		;;
	*) die "ARCH is x86_64 or arm64, not '$1'" ;;
	esac
	GUEST_CROSS=${2-}
	[[ $GUEST_CROSS || $GUEST_UNAME == "$HOST_UNAME" ]] ||
		GUEST_CROSS=$GUEST_UNAME-linux-gnu-
}

# Follows the options, or else the environment. People who build for boards have
# ARCH set all day, so one that we lack is no error there.
arch_choose() {
	if [[ $ARCH_WANTED ]]; then
		arch_use "$ARCH_WANTED" "$CROSS_WANTED"
	elif [[ ${ARCH-} == @(arm64|aarch64) ]]; then
		arch_use arm64 "${CROSS_WANTED:-${CROSS_COMPILE-}}"
	else
		[[ ${ARCH:-x86} == x86* ]] ||
			say "   note: there is no guest for ARCH=$ARCH, so this one is x86_64"
		arch_use x86_64 "$CROSS_WANTED"
	fi
	if [[ $GUEST_ACCEL == kvm && $GUEST_UNAME != "$HOST_UNAME" ]]; then
		die "--kvm: this machine is $HOST_UNAME, and the guest $GUEST_UNAME"
	fi
}

# arch_of_image FILE
arch_of_image() {
	if [[ $(head -c 60 "$1" | tail -c 4 | tr -d '\0') == ARMd ]]; then
		echo arm64
	else
		echo x86_64
	fi
}

need_compiler() {
	need compile
	[[ $GUEST_CROSS != aarch64-linux-gnu- ]] || need arm64
	have "${GUEST_CROSS}gcc" || die "missing: ${GUEST_CROSS}gcc"
}

need_emulator() {
	need guest
	[[ $GUEST_ARCH != arm64 ]] || need boards
}

# serial_port CHARDEV: QEMU's options, a line each, for the guest's next ttyS.
serial_port() {
	if [[ $GUEST_ARCH == arm64 ]]; then
		printf '%s\n' -device "pci-serial,chardev=$1"
	else
		printf '%s\n' -serial "chardev:$1"
	fi
}

HOST_UNAME=$(uname -m)
ARCH_WANTED=
CROSS_WANTED=
arch_use x86_64

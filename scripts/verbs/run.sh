# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Run the selftests in a guest.
#
# usage: unstuck run TREE [--config FILE]... [OPTION...]
#        unstuck run --kernel IMAGE [--modules DIR] [OPTION...]
#        unstuck run --mutant NAME [OPTION...]
#
#   --config FILE    merge this kconfig fragment last
#   ARCH=arm64       build for that, as in 'unstuck build'
#   --kernel IMAGE   boot this x86-64 or arm64 image, and build nothing
#   --modules DIR    where its modules are
#   --mutant NAME    switch a part of the fix off (see faults/mutants); TREE is
#                    5.10-mutants by default
#   --device DEVICE  tap (the default): devices that the tests make themselves
#                    virtio-mq: a virtio-net with 4 queue pairs
#                    vfio=ADDRESS: this NIC or VF of yours, passed through
#                    vfio: the same in an outer guest, with an emulated NIC
#   --test PATTERN   only the tests that match; may be repeated
#   --list           name the tests, and run none
#   --seconds N      keep at each test for this long
#   --rounds N       or for this many rounds
#   --cpus N         of the guest, 1 to 64; 2 by default
#   --kvm            use KVM, not emulation

# Where kselftest.h comes from when there is no tree.
HEADER_TREE=5.10

option() {
	case $1 in
	--kernel)
		check_file "$1" "$2"
		image=$(realpath -- "$2")
		;;
	--modules)
		[[ -d $2 ]] || die "--modules: '$2' is not a folder"
		modules=$(realpath -- "$2")
		;;
	--mutant)
		check_mutant "$2"
		mutant=$2
		;;
	--device)
		[[ $2 == @(tap|virtio-mq|vfio|vfio=*) ]] ||
			die "--device takes tap, virtio-mq, vfio or vfio=ADDRESS, not '$2'"
		device=$2
		;;
	--test) patterns+=("$2") ;;
	--list) list=1 ;;
	--seconds)
		check_number "$1" "$2" 1 86400
		seconds=$2
		;;
	--rounds)
		check_number "$1" "$2" 1 1000000000
		rounds=$2
		;;
	*) tree_option "$@" ;;
	esac
	# What the unstuck in an outer guest must be told too.
	[[ $1 != --@(mutant|test|seconds|rounds|cpus) ]] || inner+=("$@")
}

check_arguments() {
	[[ $tree || $image || -z $mutant ]] || tree=5.10-mutants
	[[ $tree || $image || $list ]] || die "run: which tree or --kernel? (see 'unstuck run --help')"
	[[ -z $tree || -z $image ]] || die "give TREE or --kernel, not both"
	[[ $image || -z $modules ]] || die "--modules goes with --kernel"
	[[ $tree ]] || ((!${#EXTRA_FRAGMENTS[@]})) || die "--config goes with TREE"
	[[ -z $seconds || -z $rounds ]] || die "give --seconds or --rounds, not both"
	[[ -z $tree ]] || check_tree "$tree"
	[[ -z $image || $ARCH_WANTED ]] || ARCH_WANTED=$(arch_of_image "$image")
	arch_choose
	[[ $device != vfio* || $GUEST_ARCH == x86_64 ]] || die "--device vfio is for x86_64 guests"
	[[ $list ]] || case $device in
	virtio-mq) virtio_check ;;
	vfio=*) vfio_check "${device#vfio=}" ;;
	esac
}

choose_tests() {
	case $device in
	virtio-mq) SUITE_ENV=(NETIF=nic NETIF_STALL=stall) ;;
	vfio*) SUITE_ENV=(NETIF=nic) ;;
	esac
	suite_select "${patterns[@]}"
	if [[ $seconds ]]; then
		SUITE_OPTIONS=(-t "$seconds")
		GUEST_PATIENCE=$((GUEST_PATIENCE + seconds))
	elif [[ $rounds ]]; then
		SUITE_OPTIONS=(-r "$rounds")
		GUEST_PATIENCE=$((GUEST_PATIENCE + rounds))
	fi
	if [[ ${KSFT_MACHINE_SLOW-} == yes ]]; then
		guest_step env KSFT_MACHINE_SLOW yes
		GUEST_PATIENCE=$((GUEST_PATIENCE * 5))
	fi
}

choose_kernel() {
	if [[ $image ]]; then
		IMAGE=$image
		SOURCE_ORIGIN="the image $image"
		SUITE_KERNEL=${UNSTUCK_KERNEL_NAME-}
		heading "$SOURCE_ORIGIN"
		return
	fi
	if [[ $mutant ]] && ! scratch grep -q qdisc_mutant HEAD -- net/sched/sch_generic.c; then
		die "--mutant: '$tree' lacks faults/mutants.patch"
	fi
	heading "$SOURCE_ORIGIN"
	kernel_build "$tree"
	SUITE_KERNEL=$tree
	is_tree_name "$tree" || SUITE_KERNEL=folder
}

attach_device() {
	local drivers=()

	case $device in
	virtio-mq) drivers=(virtio_pci virtio_net) ;;
	vfio=*) [[ -z $modules ]] || drivers=("${VFIO_DRIVER:-none}") ;;
	esac
	[[ -z $modules ]] || modules_add "$modules" "${drivers[@]}"
	case $device in
	virtio-mq) virtio_attach ;;
	vfio=*) vfio_attach ;;
	esac
}

run_nested() {
	local command=(env "UNSTUCK_KERNEL_NAME=$SUITE_KERNEL" "$ROOT/scripts/unstuck"
		run --kernel "$IMAGE" --device "vfio=$NESTED_ADDRESS" "${inner[@]}")

	[[ -z $modules ]] || command+=(--modules "$modules")
	EXTRA_FRAGMENTS=()
	GUEST_STEPS=()
	# The inner unstuck finds its programs built.
	source_open "$HEADER_TREE"
	programs_for_guest
	nested_machine
	nested_run "${command[@]}"
}

main() {
	local tree='' image='' modules='' mutant='' device=tap list='' seconds=''
	local rounds='' patterns=() inner=()

	parse_arguments '--arch --config --kernel --modules --mutant --device --test --seconds --rounds --cpus' \
		'--list --kvm' "$@"
	check_arguments
	need source compile ${tree:+kernel}
	need_emulator
	source_open "${tree:-$HEADER_TREE}"
	programs_for_guest
	choose_tests
	if [[ $list ]]; then
		printf '%s\n' "${SUITE[@]#* }"
		return
	fi

	choose_kernel
	[[ $device != vfio ]] || run_nested
	GUEST_APPEND+=${mutant:+ qdisc_mutant=$mutant}
	attach_device
	run_folder_new "$SOURCE_ORIGIN"
	heading "${#SUITE[@]} tests on $device${mutant:+, mutant $mutant}, $GUEST_CPUS CPUs; logs in $RUN"
	suite_run
	if [[ $mutant ]] && ! grep -aq "qdisc mutant: $mutant" "$RUN/boot1/console"; then
		die "--mutant: this kernel does not know '$mutant', and ran without it"
	fi
	suite_summary
	exit "$(suite_status)"
}

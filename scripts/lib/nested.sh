# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# --device vfio without an address: an outer guest with an emulated IOMMU and
# NIC stands in for the user's machine, and runs "--device vfio=ADDRESS".

NESTED_ADDRESS=0000:00:02.0
NESTED_TREE=5.10-fixed

# igb has several queues, and came with QEMU 8.
nested_nic() {
	if qemu-system-x86_64 -device igb,help 2>/dev/null | grep '^igb options' >/dev/null; then
		echo igb
	else
		echo e1000e
	fi
}

# Makes the next guest the outer one. Its NIC has carrier, and leads nowhere.
nested_machine() {
	source_open "$NESTED_TREE"
	kernel_build "the outer guest's kernel"
	programs_for_guest
	GUEST_MACHINE=q35,kernel-irqchip=split
	GUEST_MEGABYTES=2048
	GUEST_PATIENCE=$((GUEST_PATIENCE + 900))
	GUEST_APPEND=" intel_iommu=on"
	GUEST_OPTIONS+=(-device "intel-iommu,intremap=on,caching-mode=on"
		-device "$(nested_nic),addr=${NESTED_ADDRESS##*:},romfile=")
	guest_use_host "$CACHE"
	guest_step env XDG_CACHE_HOME "${CACHE%/*}"
	guest_step env UNSTUCK_INSTALL no
	guest_step env KSFT_MACHINE_SLOW yes
	guest_step env PATH "$PATH"
}

# Passes on the lines that the inner unstuck has printed since the last call.
nested_follow() {
	local lines

	lines=$(wc -l <"$1/output")
	head -n "$lines" "$1/output" | tail -n "+$((NESTED_SHOWN + 1))" |
		grep -av '^@' || true
	NESTED_SHOWN=$lines
}

# nested_run COMMAND...: runs it in the outer guest, and exits as it does.
nested_run() {
	local splat

	run_folder_new "the outer guest, $SOURCE_ORIGIN"
	heading "outer guest: emulated IOMMU and $(nested_nic); this takes minutes"
	NESTED_SHOWN=0
	GUEST_ON_OUTPUT=nested_follow guest_boot "$RUN/boot1" "$(job_line run / "$@")"
	splat=$(first_splat "$RUN/boot1")
	if [[ $GUEST_END != "done" || $splat ]]; then
		die "the outer guest failed: ${GUEST_WHY:-$splat} (see $RUN)"
	fi
	exit "$(sed -n 's/^@exit //p' "$RUN/boot1/output")"
}

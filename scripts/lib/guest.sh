# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One boot of IMAGE in QEMU, and how it ended.

GUEST_CPUS=2
GUEST_MEGABYTES=512
GUEST_ACCEL=tcg,thread=multi
GUEST_APPEND=
GUEST_OPTIONS=() # for QEMU
GUEST_WRAPPER=() # a command that ends by running QEMU
GUEST_STEPS=()   # for init, before those of a boot
GUEST_PATIENCE=120 # seconds of silence that end the guest

SPLATS='WARNING:|BUG[: ]|Oops|general protection|Kernel panic|detected stall|'\
'self-detected|blocked for more than|NETDEV WATCHDOG|unregister_netdevice: waiting'

use_kvm() {
	[[ -r /dev/kvm && -w /dev/kvm ]] || die "--kvm: cannot open /dev/kvm"
	GUEST_ACCEL=kvm
}

# A path inside one of QEMU's comma-separated options.
qemu_path() {
	printf '%s' "${1//,/,,}"
}

# A line of init's job, from its words.
job_line() {
	local IFS=$'\t'

	[[ $(printf '%s' "$@") != *[$'\t\n']* ]] ||
		die "a tab or a newline cannot be passed to the guest: '$*'"
	printf '%s\n' "$*"
}

guest_step() {
	GUEST_STEPS+=("$(job_line "$@")")
}

# guest_use_host FOLDER [cached]: the guest runs the host's programs. It sees all files
# read-only, and may write to FOLDER.
guest_use_host() {
	local share=security_model=none,multidevs=remap

	GUEST_OPTIONS+=(-virtfs "local,path=/,mount_tag=root,readonly=on,$share"
		-virtfs "local,path=$(qemu_path "$1"),mount_tag=share,$share")
	guest_step host "$@"
}

# guest_initramfs LINE...: all that is in $WORK/root, our programs and the job.
guest_initramfs() {
	mkdir -p "$WORK/root"
	{
		cp "$PROGRAMS"/* "$WORK/root" &&
			ln -sf init "$WORK/root/stall" &&
			printf '%s\n' "${GUEST_STEPS[@]}" "$@" >"$WORK/root/job" &&
			(cd "$WORK/root" && find . | cpio --quiet -o -H newc -R 0:0) \
				>"$WORK/initramfs"
	} 2>/dev/null || disk_full
}

# guest_watch FOLDER: fails once the guest has been silent for too long.
guest_watch() {
	local size

	size=$(stat -c %s "$1/output")
	if ((size != GUEST_HEARD)); then
		GUEST_HEARD=$size
		GUEST_HEARD_AT=$SECONDS
		"${GUEST_ON_OUTPUT:-true}" "$1"
		# A kernel that a test has wedged may not manage to power off.
		! grep -aqE '^(@done|Bail out!)' "$1/output" || return 1
	fi
	((SECONDS - GUEST_HEARD_AT < GUEST_PATIENCE))
}

first_splat() {
	grep -aE -m 1 "$SPLATS" "$1/console" | tr -d '\r' |
		sed 's/^\[[ 0-9.]*\] //' || true
}

# Sets GUEST_END to done, hung, panic, timeout or exit, and GUEST_WHY. A guest
# that did not get as far as its job is an error of the environment.
guest_classify() {
	local splat error

	splat=$(first_splat "$1")
	error=$(sed -n 's/^@error //p' "$1/output" | sed -n 1p)
	if ! grep -aq '^@boot' "$1/output"; then
		(($(free_megabytes) > 0)) || disk_full
		if ((JOB_STATUS == 143)); then
			error="no sign of init in $GUEST_PATIENCE s"
		else
			error=$(grep -av 'warning:' "$1/qemu.log" | sed -n 1p) || true
		fi
		die "failed boot: ${splat:-${error:-the guest stopped before init ran}} (see $1)"
	elif [[ $error ]]; then
		die "the guest could not be set up: $error (see $1)"
	elif grep -aq 'Kernel panic' "$1/console"; then
		GUEST_END=panic GUEST_WHY=$splat
	elif grep -aq '^Bail out!' "$1/output"; then
		GUEST_END=hung GUEST_WHY="a test is stuck in the kernel"
	elif grep -aq '^@done' "$1/output"; then
		GUEST_END="done" GUEST_WHY=
	elif ((JOB_STATUS == 143)); then
		GUEST_END=timeout GUEST_WHY="the guest was silent for $GUEST_PATIENCE s"
	else
		GUEST_END="exit" GUEST_WHY="the guest stopped without a verdict"
	fi
}

# guest_boot FOLDER LINE...: runs this job, and leaves the logs in FOLDER.
guest_boot() {
	local dir=$1 cpu=$GUEST_CPU qemu ports

	guest_initramfs "${@:2}"
	mkdir -p "$dir"
	touch "$dir/console" "$dir/output"
	cp "$WORK/root/job" "$dir/job"
	[[ $GUEST_ACCEL != kvm ]] || cpu=host
	mapfile -t ports < <(
		# There the console is no ttyS, so a spare port takes its number.
		[[ $GUEST_ARCH != arm64 ]] || printf '%s\n' -device pci-serial
		serial_port output)
	qemu=("qemu-system-$GUEST_UNAME" -nodefaults -no-user-config -display none
		-no-reboot -machine "$GUEST_MACHINE" -accel "$GUEST_ACCEL" -cpu "$cpu"
		-smp "$GUEST_CPUS" -m "$GUEST_MEGABYTES"
		-kernel "$IMAGE" -initrd "$WORK/initramfs"
		-append "$GUEST_CONSOLE loglevel=6 panic=-1 oops=panic panic_on_warn=1$GUEST_APPEND"
		-chardev "file,id=console,path=$(qemu_path "$dir/console")"
		-chardev "file,id=output,path=$(qemu_path "$dir/output")"
		-serial chardev:console "${ports[@]}" "${GUEST_OPTIONS[@]}")
	echo "${qemu[*]@Q}" >"$dir/qemu"

	GUEST_HEARD=0
	GUEST_HEARD_AT=$SECONDS
	# If we are killed outright, so is QEMU.
	job_start "${GUEST_WRAPPER[@]}" setpriv --pdeathsig KILL "${qemu[@]}" \
		>"$dir/qemu.log" 2>&1
	job_wait "$JOB" guest_watch "$dir"
	"${GUEST_ON_OUTPUT:-true}" "$dir"
	guest_classify "$dir"
}

# run_folder_new: sets RUN to a new folder that says what is being run.
run_folder_new() {
	RUN=$(mktemp -d "$CACHE/runs/$(date +%Y%m%d-%H%M%S)-XXXX")
	echo "${COMMAND[*]@Q}" >"$RUN/command"
	{
		echo "source: $1"
		echo "image: $IMAGE"
		echo "emulator: $("qemu-system-$GUEST_UNAME" --version | sed -n 1p), $GUEST_ACCEL"
	} >"$RUN/kernel"
	[[ ! -f ${IMAGE%/*}/config ]] || cp "${IMAGE%/*}/config" "$RUN/config"
}

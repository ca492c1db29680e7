# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the verbs and steps that build and boot have in common. Read it after
# common.sh.

# Takes TREE and kbuild's variables from the operands. It sets the caller's tree, arch
# and prefix, and adds the uses of --config to build, the options of plan-build.
# shellcheck disable=SC2154 # from read_arguments
build_arguments() {
	local word

	tree='' arch=${opt[arch]} prefix=''
	for word in "${operands[@]}"; do
		case $word in
		ARCH=*) arch=${word#*=} ;;
		CROSS_COMPILE=*) prefix=${word#*=} ;;
		CC=* | LLVM=*) export "${word?}" ;;
		*)
			[[ -z $tree ]] || bad_argument "$word"
			tree=$word
			;;
		esac
	done
	pass_on build config
}

# Makes $work/clone from the tree, and sets origin. A bad fragment or compiler among the
# options in build is refused before anything is downloaded.
open_for_build() {
	build+=(--arch "$arch" --cross "$prefix")
	plan-build "${build[@]}" "$work/plan"
	need-packages source kernel
	# shellcheck disable=SC2034 # for the caller
	origin=$(open-source "$tree" "$work/clone")
}

# arch_row KEY: of the architecture in the variable arch.
arch_row() {
	row "scripts/arch/$arch" "$1"
}

# list_arches KEY: those that have such a row.
list_arches() {
	grep -l "^$1\s" "$ROOT"/scripts/arch/* | sed 's|.*/||' | paste -sd ' '
}

# find_arch KEY NAME: prints the one of those that has this name or alias, or fails.
find_arch() {
	local arch

	for arch in $(list_arches "$1"); do
		[[ " $arch $(arch_row aliases) " != *" $2 "* ]] || { echo "$arch" && return; }
	done
	return 1
}

# guest_arch NAME [IMAGE]: prints the guest's architecture. If NAME is empty, that
# is the image's, or else the one in ARCH, or else this machine's.
guest_arch() {
	local name=$1 arch offset magic

	if [[ -z $name && ${2-} ]]; then
		for arch in $(list_arches qemu); do
			read -r offset magic <<<"$(arch_row magic)"
			! cmp -s -n "${#magic}" -i "$offset:0" -- "$2" - <<<"$magic" || name=$arch
		done
	elif [[ -z $name && ${ARCH-} ]]; then
		# People who build for boards have ARCH set all day, so this is no error.
		name=$(find_arch qemu "$ARCH") || say "   note: there is no guest for ARCH=$ARCH, so this one is $(uname -m)"
	fi
	find_arch qemu "${name:=$(uname -m)}" || die "ARCH is one of $(list_arches qemu), not '$name'"
}

# Sets compiler, the command that compiles C for arch, and completes prefix, which
# is kbuild's CROSS_COMPILE. The compiler is CC if that can compile for arch, or
# else clang if LLVM is set, or else gcc.
choose_compiler() {
	local triplet default command target purposes=(compile)

	triplet=$(arch_row triplet)
	if [[ ${triplet%%-*} != "$(uname -m)" ]]; then
		# The environment's CROSS_COMPILE goes with the environment's ARCH.
		[[ $(find_arch triplet "${ARCH:--}") != "$arch" ]] || prefix=${prefix:-${CROSS_COMPILE-}}
		[[ ${prefix:=$triplet-} != "$triplet-" ]] || purposes+=("cross-$arch")
	fi
	case ${LLVM-} in
	'') default=${prefix}gcc ;;
	*/) default=${LLVM}clang ;;
	-*) default=clang$LLVM ;;
	*) default=clang purposes+=(llvm) ;;
	esac
	need-packages "${purposes[@]}"

	for compiler in ${CC:+"$CC"} "$default"; do
		read -ra command <<<"$compiler"
		type -P "${command[0]}" >/dev/null || die "missing: ${command[0]}; install it, or name another compiler"
		[[ -z $prefix || $("${command[@]}" --version) != *clang* ]] || command+=("--target=$triplet")
		target=$("${command[@]}" -dumpmachine) || die "'$compiler' is not a C compiler"
		[[ $target != "${triplet%%-*}"* ]] || { compiler=${command[*]} && return; }
		[[ $compiler == "$default" ]] || say "   note: CC compiles for $target, so $default compiles for $arch"
	done
	die "$default compiles for $target, not for $arch; correct ARCH or CROSS_COMPILE"
}

# configure_kernel PLAN CLONE OBJECTS: brings the build folder OBJECTS up to date.
# The source is checked out beside it, so all configurations of a version share it.
# The caller holds the lock of the folder above OBJECTS.
configure_kernel() {
	local plan=$1 objects=$3 top=${3%/*} make plain inputs

	mapfile -t make <"$plan/make"
	make+=(-C "$top/src" -j "$(nproc)")
	check_out "$2" "$top/src" "$top/index"
	# O= refuses a source that was configured in place.
	if [[ -e $top/src/.config || -d $top/src/include/config ]] || compgen -G "$top/src/arch/*/include/generated"; then
		"${make[@]}" mrproper
	fi

	# A new folder starts as a copy of the plain configuration's.
	plain=$top/$(cat "$plan"/{make,version,quick} | digest)
	if [[ ! -d $objects && -d $plain ]]; then
		rm -rf "$top/copy"
		cp -a "$plain" "$top/copy"
		mv "$top/copy" "$objects"
	fi
	mkdir -p "$objects"

	inputs=$({
		cat "$plan"/*
		our_git -C "$2" ls-tree -r HEAD | sed -n '/Kconfig/p'
		our_git -C "$2" ls-tree HEAD Makefile scripts
	} | digest)
	! grep -qsx "$inputs" "$objects/configured" || return 0
	rm -f "$objects/configured"
	# The start is a kernel with next to nothing. The options that our fragments make
	# visible then get their defaults, because a vendor's tree may rely on its own.
	cp "$plan/defaults" "$objects/defaults.config"
	"${make[@]}" O="$objects" KCONFIG_ALLCONFIG="$objects/defaults.config" allnoconfig
	# Only a further fragment can ask for the driver of a NIC.
	[[ -s $plan/extra ]] || echo '# CONFIG_ETHERNET is not set' >>"$objects/.config"
	cat "$plan/defaults" "$plan/wanted" >>"$objects/.config"
	"${make[@]}" O="$objects" olddefconfig
	echo "$inputs" >"$objects/configured"
}

# lost_options LIST CONFIG: names each option of a plan's list that has another
# value in CONFIG.
lost_options() {
	comm -23 <(sed -n '/^CONFIG_/p' "$1" | sort) <(sort "$2") | cut -d = -f 1
	comm -12 <(sed -n 's/^# \(\w*\) is not set$/\1/p' "$1" | sort) <(cut -d = -f 1 "$2" | sort)
}

# describe_device DEVICE: checks its syntax, and sets what a guest needs for it.
# features are those of plan-build, drivers the modules to load, variables what the
# selftests find in their environment, and address is the NIC's on the PCI bus.
# shellcheck disable=SC2034 # for the caller
describe_device() {
	features='' drivers='' variables=NETIF=nic address=''
	case $1 in
	tap) variables='' ;;
	virtio-mq) drivers='virtio_pci virtio_net' variables+=' NETIF_STALL=stall' ;;
	vfio) features=nics drivers=igb address=0000:00:08.0 ;;
	vfio=*)
		features='acpi nics' address=${1#vfio=} address=${address,,}
		[[ $address == *:*:* ]] || address=0000:$address
		[[ $address =~ ^[0-9a-f]{4,}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]$ ]] ||
			die "--device vfio: '${1#vfio=}' is not a PCI address such as 0000:03:00.1"
		drivers=$(readlink "/sys/bus/pci/devices/$address/driver" | sed 's|.*/||; /^vfio-pci$/d') || true
		;;
	*) die "--device takes tap, virtio-mq, vfio or vfio=ADDRESS, not '$1'" ;;
	esac
}

check_kvm() {
	[[ $(arch_row triplet) == "$(uname -m)"-* ]] ||
		die "--kvm: this machine is $(uname -m), and the guest is $arch; leave --kvm out"
	[[ -r /dev/kvm && -w /dev/kvm ]] || die "--kvm: cannot open /dev/kvm; join its group, or leave --kvm out"
}

# new_run DEVICE ORIGIN COMMAND...: prints the path of a new folder for the
# logs of a run on arch, with the files that say what is run.
new_run() {
	local cache run accel=tcg command=("${@:3}")

	[[ -z ${opt[kvm]} ]] || accel=kvm
	cache=$(cache_folder)
	run=$(mktemp -d "$cache/runs/$(date +%Y%m%d-%H%M%S)-XXXX" 2>&1) || cannot_write_cache "$cache" "$run"
	echo "${command[*]@Q}" >"$run/command"
	printf '%s\t%s\t%s\n' "$arch" "$accel" "${1/#tap/-}" >"$run/guest"
	printf 'source: %s\nemulator: %s, %s\n' "$2" "$("$(arch_row qemu)" --version | sed -n 1p)" "$accel" >"$run/kernel"
	echo "$run"
}

# show_progress TITLE LOG: until standard input is closed. A terminal gets a live
# line, and anything else a line every 30 seconds.
show_progress() {
	local start=$SECONDS period=30 format='%.100s\n'

	[[ ! -t 2 ]] || period=1 format='\r\033[K%.79s'
	while read -r -t "$period" || (($? > 128)); do
		# shellcheck disable=SC2059 # it is one of the two above
		printf "$format" "   $1: $((SECONDS - start)) s  $(tail -n 1 "$2" | tr -s '[:space:]' ' ')"
	done
	[[ ! -t 2 ]] || printf '\r\033[K'
} >&2

# with_progress [--data] TITLE COMMAND...: runs a long command or function with its
# output in a log. If it fails, one line gives the cause, and the status is 2. With
# --data it writes to the folder for the user's work, and not to the cache.
with_progress() (
	_disk=(cache_folder XDG_CACHE_HOME)
	[[ $1 != --data ]] || { _disk=(data_folder XDG_DATA_HOME) && shift; }
	_work=$(work_folder)
	trap 'rm -rf "$_work"' EXIT
	# To test the status would turn "set -e" off in COMMAND.
	trap - ERR
	set +e
	_start=$SECONDS
	{ (set -e && "${@:2}") </dev/null &>"$_work/log"; exit; } | show_progress "$1" "$_work/log"
	if ((PIPESTATUS[0] == 0)); then
		say "   $1: done in $((SECONDS - _start)) s"
		exit 0
	fi
	! grep -aqE 'No space left|quota exceeded' "$_work/log" ||
		die "the disk that holds $("${_disk[0]}") is full; free some space, or set ${_disk[1]}"
	need_space 10
	log=$(cache_folder)/logs/${_work##*/}.log
	mv "$_work/log" "$log"
	die "$1 failed: $(first_error "$log") (log: $log)"
)

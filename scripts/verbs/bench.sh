# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Compare the speed of kernels, side by side in one run.
#
# usage: unstuck bench A B... [--output FILE] [--boots N] [--only PART,...]
#                      [--config FILE]... [--kvm] [--device DEVICE]
#                      [--peer ADDRESS:PORT --address ADDRESS]
#
# A kernel is a folder, a tree's name, an x86-64 image, or mutant:NAME. Ratios
# are to A, which is also run against itself. Keep the machine idle meanwhile.
#
#   --output FILE    for the samples; bench-DATE-TIME.tsv by default
#   --boots N        of each kernel, 2 to 100; 5 by default
#   --only PARTS     of exact, harness, pktgen, link, repeat, ramp and latency
#   --config FILE    merge this kconfig fragment last
#   --kvm            use KVM, not emulation; the exact part is always emulated
#   --device DEVICE  virtio-mq or vfio=ADDRESS: pktgen sends on that, not dummy.
#                    With vfio, link and repeat do too, and then need:
#   --peer A:PORT    a machine on its link that discards TCP at this port
#   --address A      a free IPv4 address in the peer's /24, for the guest

PARTS=(exact harness pktgen link repeat ramp latency)
MAX_KERNELS=16
# Counts repeat, and the harness is cheap.
EXACT_BOOTS=2
HARNESS_RUNS_A_BOOT=60
IPV4='[0-9]{1,3}(\.[0-9]{1,3}){3}'

option() {
	local part

	case $1 in
	--output) RESULTS=$2 ;;
	--boots)
		check_number "$1" "$2" 2 100
		boots=$2
		;;
	--only)
		IFS=', ' read -ra parts <<<"${2:-,}"
		for part in "${parts[@]}"; do
			[[ " ${PARTS[*]} " == *" $part "* ]] || die "--only takes ${PARTS[*]}, not '$part'"
		done
		;;
	--device)
		[[ $2 == @(virtio-mq|vfio=*) ]] || die "--device takes virtio-mq or vfio=ADDRESS, not '$2'"
		device=$2
		;;
	--peer)
		[[ $2 =~ ^$IPV4:[0-9]{1,5}$ ]] || die "--peer takes an IPv4 ADDRESS:PORT, not '$2'"
		peer=$2
		;;
	--address)
		[[ $2 =~ ^$IPV4$ ]] || die "--address takes an IPv4 address, not '$2'"
		address=$2
		;;
	operand) kernels+=("$2") ;;
	*) tree_option "$@" ;;
	esac
}

wanted() {
	local part

	for part; do
		[[ " ${parts[*]} " != *" $part "* ]] || echo "$part"
	done
}

check_arguments() {
	local kernel

	((${#kernels[@]} >= 2 && ${#kernels[@]} <= MAX_KERNELS)) ||
		die "bench: give 2 to $MAX_KERNELS kernels (see 'unstuck bench --help')"
	[[ $HOST_UNAME == x86_64 ]] || die "bench runs on x86-64 only"
	for kernel in "${kernels[@]}"; do
		job_line "$kernel" >/dev/null
		if [[ $kernel == mutant:* ]]; then
			check_mutant "${kernel#*:}"
		elif is_tree_name "$kernel" || [[ ! -f $kernel ]]; then
			check_tree "$kernel"
		fi
	done
	[[ ! -e $RESULTS ]] || die "--output: '$RESULTS' exists"
	[[ -w $(dirname -- "$RESULTS") ]] || die "--output: cannot write '$RESULTS'"
	if [[ $device == vfio=* ]]; then
		[[ $peer && $address || -z $(wanted link repeat) ]] ||
			die "link and repeat on a NIC need --peer and --address; or leave them out with --only"
		vfio_check "${device#vfio=}"
	else
		[[ -z $peer$address ]] || die "--peer and --address go with --device vfio=ADDRESS"
		[[ -z $device$(wanted link repeat) ]] || virtio_check
	fi
}

# prepare INDEX: fills labels, origins, images, appends and harnesses.
prepare() {
	local kernel=${kernels[$1]} tree

	labels[$1]=$kernel
	[[ $(printf '%s\n' "${kernels[@]:0:$1}" | grep -cxF -- "$kernel") == 0 ]] ||
		labels[$1]+=" ($(($1 + 1)))"
	if [[ -f $kernel ]] && ! is_tree_name "$kernel"; then
		images[$1]=$(realpath -- "$kernel")
		origins[$1]="the image ${kernel##*/}, sha256 $(digest <"$kernel")"
		return
	fi
	tree=${kernel/#mutant:*/5.10-mutants}
	source_open "$tree"
	heading "$SOURCE_ORIGIN"
	origins[$1]=$SOURCE_ORIGIN
	if [[ $(wanted "${PARTS[@]}") != harness ]]; then
		kernel_build "$tree"
		images[$1]=$IMAGE
	fi
	if [[ $kernel == mutant:* ]]; then
		appends[$1]=" qdisc_mutant=${kernel#*:}"
		origins[$1]+=",${appends[$1]}"
	elif [[ $(wanted harness) ]]; then
		if harness_build "$WORK/harness-$1"; then
			harnesses[$1]=$WORK/harness-$1/harness
		else
			say "   note: no harness for $kernel: $(first_error "$WORK/harness-$1/log")"
		fi
	fi
}

add_noise_floor() {
	local n=${#kernels[@]}

	labels[n]="${labels[0]} again" origins[n]=${origins[0]} images[n]=${images[0]-}
	appends[n]=${appends[0]-} harnesses[n]=${harnesses[0]-}
}

record_header() {
	local k config

	record unstuck-bench 1
	record machine date "$(date -u +%FT%TZ)"
	record machine cpu "$(sed -n 's/^model name\s*: //p' /proc/cpuinfo | sed -n 1p)"
	record machine cores "$(nproc)"
	record machine qemu "$(qemu-system-x86_64 --version | sed -nE '1s/.*version ([^ ]+).*/\1/p'), $GUEST_ACCEL"
	record machine compiler "gcc $(gcc -dumpfullversion)"
	[[ -z $device ]] || record machine device "$device"
	for k in "${!labels[@]}"; do
		record kernel "${labels[k]}" "${origins[k]}"
		config=${images[k]-}
		config=${config%/*}/config
		[[ ! -f $config ]] ||
			record config "${labels[k]}" "$(sed -n 's/^CONFIG_//p' "$config" | paste -sd' ')"
	done
}

# in_turns ROUNDS FUNCTION: each round has every kernel once, in random order.
in_turns() {
	local k

	for ((BOOT = 1; BOOT <= $1; BOOT++)); do
		[[ $2 == harness_turn ]] || say "   round $BOOT of $1, at $SECONDS s"
		for k in $(shuf -e "${!labels[@]}"); do
			LABEL=${labels[k]} IMAGE=${images[k]-} GUEST_APPEND=${appends[k]-} "$2" "$k"
		done
	done
}

harness_turn() {
	[[ -z ${harnesses[$1]-} ]] || measure_harness "${harnesses[$1]}"
}

pktgen_turn() {
	local GUEST_CPUS=$PKTGEN_CPUS GUEST_OPTIONS=("${GUEST_OPTIONS[@]}")
	local GUEST_STEPS=("${GUEST_STEPS[@]}") GUEST_WRAPPER=()

	[[ $device != virtio-mq ]] || virtio_attach
	measure_boot pktgen
}

# Without napi_tx a packet is not held against its socket while it is in the
# ring, so that even one stream fills that.
traffic_turn() {
	local GUEST_OPTIONS=("${GUEST_OPTIONS[@]}") GUEST_STEPS=("${GUEST_STEPS[@]}")
	local GUEST_WRAPPER=() GUEST_APPEND="$GUEST_APPEND virtio_net.napi_tx=0" names
	local VIRTIO_QUEUES=$GUEST_CPUS

	if [[ $device != vfio=* && $(wanted link repeat) ]]; then
		virtio_attach
		GUEST_WRAPPER=(env "SINK=$PROGRAMS/bench" "RATE=$LINK_RATE" "${GUEST_WRAPPER[@]}")
	fi
	guest_step env BENCH_ADDRESS "${address:-192.0.2.1}"
	guest_step env BENCH_PEER "${peer%:*}"
	guest_step env BENCH_PORT "${peer#*:}"
	mapfile -t names < <(wanted link repeat ramp latency)
	measure_boot "${names[@]}"
}

exact_part() {
	PLUGIN=
	if [[ $(qemu-system-x86_64 --version) =~ version\ [78]\. ]]; then
		PLUGIN=$PROGRAMS/count.so
	else
		say "   note: locked instructions and fences are counted only with QEMU 7 and 8"
	fi
	in_turns "$EXACT_BOOTS" measure_exact
}

main() {
	local kernels=() parts=("${PARTS[@]}") boots=5 device='' peer='' address='' k
	local labels=() origins=() images=() appends=() harnesses=()

	RESULTS=bench-$(date +%Y%m%d-%H%M%S).tsv
	parse_arguments '--output --boots --only --config --device --peer --address' --kvm "$@"
	check_arguments
	peer=${peer:-192.0.2.2:9}
	need source compile guest report
	cache_open
	for k in "${!kernels[@]}"; do
		prepare "$k"
	done
	add_noise_floor
	programs_build gcc benchmarks

	FAILURES=0
	record_header
	say "   samples go to $RESULTS"
	[[ -z $(wanted exact) ]] || { heading "exact counts"; exact_part; }
	[[ -z $(wanted harness) ]] ||
		{ heading "the harness"; in_turns "$((boots * HARNESS_RUNS_A_BOOT))" harness_turn; }
	[[ $device != vfio=* ]] || vfio_attach
	[[ -z $(wanted pktgen) ]] || { heading pktgen; in_turns "$boots" pktgen_turn; }
	[[ -z $(wanted link repeat ramp latency) ]] || { heading traffic; in_turns "$boots" traffic_turn; }

	"$ROOT/scripts/unstuck" report --output "${RESULTS%.tsv}-report" -- "$RESULTS"
	((!FAILURES)) || quit "$EXIT_FAULT" "$FAILURES boots failed, and their samples are missing"
}

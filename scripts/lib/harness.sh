# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A tree's own run and ring code, compiled into bench/harness.

HARNESS_FILES=(include/linux/ptr_ring.h include/linux/skb_array.h
	include/net/sch_generic.h include/net/pkt_sched.h net/sched/sch_generic.c
	net/core/dev.c)
HARNESS_ROOTS='Qdisc qdisc_state_t qdisc_skb_cb pfifo_fast_priv ptr_ring_init
	ptr_ring_init_noprof __dev_xmit_skb net_tx_action pfifo_fast_init
	pfifo_fast_enqueue pfifo_fast_dequeue'
# As the kernel is compiled. Where a function starts should not decide a race.
HARNESS_FLAGS=(-O2 -fno-strict-aliasing -fno-strict-overflow -fno-tree-vectorize
	-falign-functions=64 -D_GNU_SOURCE -pthread)

# harness_extract FOLDER: the C for bench/harness to include.
harness_extract() {
	cat "${HARNESS_FILES[@]/#/$1/}" | tr -d '\r' | sed -e ':a' -e '/\\$/{N; s/\\\n//; ba' -e '}' |
		grep -E '^#define\s+(QDISC_(STATE_|ALIGN)|PFIFO_FAST_|SKB_XOFF_MAGIC)'
	! grep -q ptr_ring_init_noprof "$1/include/linux/ptr_ring.h" ||
		echo '#define ptr_ring_init ptr_ring_init_noprof'
	! grep -qE '^\s+bool\s+empty;' "$1/include/net/sch_generic.h" ||
		echo '#define QDISC_HAS_EMPTY'
	KEEP_DIRECTIVES=1 definitions "$1" "${HARNESS_FILES[@]}" |
		awk -v "roots=${HARNESS_ROOTS//$'\n'/}" -f "$ROOT/bench/harness/reachable.awk" \
			"$ROOT/bench/harness/kernel.h" -
}

# harness_build FOLDER: for the scratch clone. If the tree has more than
# kernel.h stands in for, this fails, and FOLDER/log says why.
harness_build() {
	source_export "$1/source" "${HARNESS_FILES[@]}"
	harness_extract "$1/source" >"$1/tree.c" 2>"$1/log" &&
		gcc "${HARNESS_FLAGS[@]}" -Werror=implicit-function-declaration -I"$1" \
			-I"$ROOT/selftests/net/sched" -o "$1/harness" "$ROOT/bench/harness/harness.c" \
			"$ROOT/selftests/net/sched/lib/util.c" 2>"$1/log"
}

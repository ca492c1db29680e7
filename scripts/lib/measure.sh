# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One boot or one process of a benchmark. Its samples go to the file RESULTS as
# they come, under the name in LABEL and the number in BOOT.

PKTGEN_CPUS=16
HARNESS_MS=10
LINK_RATE=100mbit

# record FIELD...
record() {
	job_line "$@" >>"$RESULTS" || die "cannot write to '$RESULTS'"
}

record_sample() {
	record sample "$LABEL" "$BOOT" "$@"
}

follow_samples() {
	local fields

	while IFS=$'\t' read -ra fields; do
		record_sample "${fields[@]:1}"
		FOLLOWED=$((FOLLOWED + 1))
	done < <(head -n "$(wc -l <"$1/output")" "$1/output" | grep -a '^@sample' |
		tail -n "+$((FOLLOWED + 1))")
}

# measure_boot BENCHMARK...: leaves the guest's logs in $WORK/boot.
measure_boot() {
	local name job=() why

	for name; do
		job+=("$(job_line run / /bench "$name")")
	done
	rm -rf "${WORK:?}/boot"
	FOLLOWED=0
	GUEST_ON_OUTPUT=follow_samples guest_boot "$WORK/boot" "${job[@]}"
	why=$(first_splat "$WORK/boot")
	why=${why:-$(sed -n 's/^@failed //p' "$WORK/boot/output" | sed -n 1p)}
	[[ $GUEST_END != "done" || $why ]] || return 0
	name=$(mktemp -d "$CACHE/runs/$(date +%Y%m%d-%H%M%S)-XXXX")
	cp "$WORK"/boot/* "$name"
	record failure "$LABEL" "$BOOT" "${why:-$GUEST_WHY}"
	say "   $LABEL, boot $BOOT failed: ${why:-$GUEST_WHY} (see $name)"
	FAILURES=$((FAILURES + 1))
}

# The plugin's counts at the start and end of four runs: few packets and many,
# without the qdisc and with it.
record_plugin_counts() {
	local metric value

	while read -r metric value; do
		record_sample exact 1 "$metric" "$value"
	done < <(awk -v "packets=$(sed -n 's/^@packets //p' "$WORK/boot/output")" '
		{ for (i = 1; i <= 2; i++) count[i] += substr("-++-+--+", NR, 1) == "+" ? $i : -$i }
		END {
			if (NR != 8 || !packets)
				exit
			for (i = 1; i <= 2; i++)
				printf "qdisc-%s/packet %.2f\n", i == 1 ? "locked" : "fences",
					int(100 * count[i] / packets + 0.5) / 100
		}' "$WORK/counts")
}

# On one CPU the kernel would patch its lock prefixes out.
measure_exact() {
	local GUEST_ACCEL=tcg GUEST_CPUS=1 GUEST_APPEND="$GUEST_APPEND noreplace-smp"
	local GUEST_OPTIONS=(-icount "shift=0,sleep=off")

	: >"$WORK/counts"
	[[ -z $PLUGIN ]] || GUEST_OPTIONS+=(-plugin "$(qemu_path "$PLUGIN"),out=$(qemu_path "$WORK/counts")")
	measure_boot exact
	record_plugin_counts
}

# measure_harness PROGRAM
measure_harness() {
	local threads ns

	for ((threads = 1; threads <= $(nproc) && threads <= PKTGEN_CPUS; threads *= 2)); do
		ns=$("$1" "$threads" "$HARNESS_MS") || die "the harness failed on $LABEL"
		record_sample harness "$threads" ns/packet "${ns% *}"
		record_sample harness "$threads" Mpps "${ns#* }"
	done
}

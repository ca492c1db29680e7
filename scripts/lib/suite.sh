# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Runs selftests in guests, and takes the verdict from their TAP. Each test
# that was asked for ends up in $RUN/results: VERDICT, NAME and REASON.

SUITE=()         # "PROGRAM TEST"
SUITE_OPTIONS=() # for each program
SUITE_ENV=()     # what the guest's environment will say about the device
SUITE_KERNEL=    # as scripts/tables/expected calls it

# suite_select [PATTERN...]: fills SUITE.
suite_select() {
	local program name pattern all=() entry
	local -A used=()

	for program in "$HOST_PROGRAMS"/qdisc_*; do
		while read -r name; do
			all+=("${program##*/} $name")
		done < <(env -u NETIF -u NETIF_STALL "${SUITE_ENV[@]}" "$program" -l)
	done
	SUITE=()
	for entry in "${all[@]}"; do
		name=
		for pattern in "${@-*}"; do
			# shellcheck disable=SC2053 # it is a pattern
			[[ ${entry#* } != $pattern ]] || used[$pattern]=1 name=$entry
		done
		[[ -z $name ]] || SUITE+=("$entry")
	done
	for pattern in "$@"; do
		[[ ${used[$pattern]-} ]] ||
			die "no test for this device matches '$pattern' ('unstuck run --list' shows them)"
	done
}

# TAP, also nested in kselftest's own, as rows of results. Leaves out a last
# line that is not whole yet.
tap_results() {
	head -n "$(wc -l <"$1")" "$1" | tr -d '\r' | sed -nE -e 's/^# ((not )?ok )/\1/' \
		-e 's/^ok [0-9]+ # (SKIP|skip) ([a-z_]+): /SKIP\t\2\t/p' \
		-e 's/^ok [0-9]+ ([a-z_]+)$/PASS\t\1\t/p' \
		-e 's/^not ok [0-9]+ ([a-z_]+) # /FAIL\t\1\t/p'
}

# known_fault TEST REASON: what the table calls this failure on this kernel.
known_fault() {
	local kernels test reason fault kernel list

	while read -r kernels test reason _ fault; do
		IFS=, read -ra list <<<"$kernels"
		for kernel in "${list[@]}"; do
			# shellcheck disable=SC2053 # they are patterns
			if [[ $SUITE_KERNEL == $kernel && $1 == $test &&
				,$reason, == *,${2%%:*},* ]]; then
				echo "$fault"
				return
			fi
		done
	done < <(table scripts/tables/expected)
}

# suite_record VERDICT TEST REASON
suite_record() {
	local fault=

	[[ $1 != FAIL ]] || fault=$(known_fault "$2" "$3")
	set -- "$1" "$2" "$3${fault:+ [known: $fault]}"
	printf '%s\t%s\t%s\n' "$@" >>"$RUN/results"
	[[ ${SUITE_QUIET-} ]] || printf '%s  %s%s\n' "$1" "$2" "${3:+  $3}"
}

# Records the results that have come in since the last call.
suite_follow() {
	local verdict test reason

	[[ $SUITE_KERNEL ]] || SUITE_KERNEL=$(sed -n 's/^@boot \(.*\)$/image:\1/p' \
		<(head -n "$(wc -l <"$1/output")" "$1/output"))
	while IFS=$'\t' read -r verdict test reason; do
		suite_record "$verdict" "$test" "$reason"
		SUITE_FOLLOWED=$((SUITE_FOLLOWED + 1))
	done < <(tap_results "$1/output" | tail -n "+$((SUITE_FOLLOWED + 1))")
}

# The entries of SUITE that have no result yet.
suite_pending() {
	local entry

	for entry in "${SUITE[@]}"; do
		grep -q $'\t'"${entry#* }"$'\t' "$RUN/results" || echo "$entry"
	done
}

# A line of init's job for each program that has tests pending.
suite_job() {
	local program names

	for program in $(suite_pending | cut -d' ' -f1 | uniq); do
		mapfile -t names < <(suite_pending | sed -n "s/^$program //p")
		job_line run / "/$program" "${SUITE_OPTIONS[@]}" "${names[@]}"
	done
}

# suite_judge FOLDER: what the boot did wrong besides failing a test. Only the
# test that was running is blamed for the guest's death.
suite_judge() {
	local running splat

	running=$(suite_pending | sed -n '1s/.* //p')
	splat=$(first_splat "$1")
	if [[ $GUEST_END != @(done|hung) ]]; then
		suite_record FAIL "${running:-guest}" "$GUEST_END: $GUEST_WHY"
		return
	fi
	[[ -z $splat ]] || suite_record FAIL console "splat: $splat"
	if [[ $running ]] && { [[ $GUEST_END == "done" ]] || ((!SUITE_FOLLOWED)); }; then
		suite_record FAIL "$running" "silence: it printed no result"
	fi
}

# suite_boot FOLDER LINE...
suite_boot() {
	SUITE_FOLLOWED=0
	touch "$RUN/results"
	GUEST_ON_OUTPUT=suite_follow guest_boot "$@"
	sed -n 's/^@boot /release: /p' "$1/output" >"$WORK/release"
	grep -q '^release: ' "$RUN/kernel" || cat "$WORK/release" >>"$RUN/kernel"
	grep -av '^@' "$1/output" >>"$RUN/tap" || true
	suite_judge "$1"
}

# Boots again after a crash, until every test has a result.
suite_run() {
	local boot=0 job

	touch "$RUN/results"
	while [[ $(suite_pending) ]]; do
		boot=$((boot + 1))
		mapfile -t job < <(suite_job)
		suite_boot "$RUN/boot$boot" "${job[@]}"
	done
}

suite_count() {
	grep -c "^$1" "$RUN/results" || true
}

# The exit status that $RUN/results calls for.
suite_status() {
	if (($(suite_count FAIL))); then
		echo "$EXIT_FAULT"
	elif (($(suite_count SKIP))); then
		echo "$EXIT_UNKNOWN"
	else
		echo 0
	fi
}

suite_summary() {
	echo "$(suite_count PASS) passed, $(suite_count FAIL) failed, $(suite_count SKIP) skipped"
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the project's own tests share. A case is a function called test_NAME; it
# runs in a subshell, and fails at its first failing command.
set -euo pipefail
shopt -s inherit_errexit

ROOT=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/lib/all.sh
. "$ROOT/scripts/lib/all.sh"

UNSTUCK=$ROOT/scripts/unstuck
cache_open
OUT=$WORK/out
ERR=$WORK/err
: >"$WORK/tally"

# count PASS|FAIL|SKIP: tests/run adds up what is written to $TALLY.
count() {
	echo "$1" | tee -a "${TALLY:-/dev/null}" >>"$WORK/tally"
}

# print_tally FILE
print_tally() {
	awk '{ n[$1]++ } END { printf "%d passed, %d failed, %d skipped\n",
		n["PASS"], n["FAIL"], n["SKIP"] }' "$1"
}

finish() {
	[[ ${TALLY-} ]] || print_tally "$WORK/tally"
	grep -q PASS "$WORK/tally" && ! grep -q FAIL "$WORK/tally"
}

# capture COMMAND...: leaves STATUS, and what it printed in $OUT and $ERR.
capture() {
	STATUS=0
	"$@" >"$OUT" 2>"$ERR" </dev/null || STATUS=$?
}

unstuck() {
	capture "$UNSTUCK" "$@"
}

# The run folder that the last unstuck named.
last_run() {
	sed -n 's/.*logs in //p' "$ERR" | tail -n 1
}

fail() {
	echo "$*"
	tail -q -n 40 "$OUT" "$ERR"
	exit 1
}

skip() {
	echo "$*"
	exit "$EXIT_UNKNOWN"
}

expect_status() {
	((STATUS == $1)) || fail "expected exit status $1, got $STATUS"
}

# expect_line FILE REGEX
expect_line() {
	grep -aqE -- "$2" "$1" || fail "no line matches: $2"
}

expect_equal() {
	[[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# expect_refusal STATUS REGEX: one line says why, and besides progress that is
# all.
expect_refusal() {
	expect_status "$1"
	expect_equal 1 "$(grep -acvE '^(== |   )' "$ERR")"
	expect_line "$ERR" "^unstuck: .*$2"
}

# wait_until SECONDS COMMAND...
wait_until() {
	local deadline=$((SECONDS + $1))

	until "${@:2}"; do
		((SECONDS < deadline)) || fail "timed out waiting for: ${*:2}"
		sleep 0.2
	done
}

# Starts it as a terminal would. If the tests themselves run in the background
# they have SIGINT ignored, and a shell that inherits that cannot catch it.
unstuck_start() {
	job_start env --default-signal=INT "$UNSTUCK" "$@" >"$OUT" 2>"$ERR"
}

has_ended() {
	! kill -0 "$1" 2>/dev/null
}

# Ends what unstuck_start started.
press_ctrl_c() {
	kill -INT -- "-$JOB"
	wait_until 60 has_ended "$JOB"
	job_wait "$JOB"
	expect_equal 130 "$JOB_STATUS"
}

# A subshell starts without traps, and must end its own jobs only.
enter_subshell() {
	JOBS=()
	AT_EXIT=()
	catch_exit
	trap 'echo "line $LINENO failed: $BASH_COMMAND"' ERR
	set -E
}

run_lane() {
	enter_subshell
	WORK=$PWD/$1
	mkdir "$WORK"
	cd "$WORK"
	"$1"
}

# side_by_side FUNCTION...: at once, each in a folder and scratch clone of its own.
side_by_side() {
	local lane lanes=()

	for lane; do
		job_start run_lane "$lane"
		lanes+=("$JOB")
	done
	for lane in "${lanes[@]}"; do
		job_wait "$lane"
		expect_equal 0 "$JOB_STATUS"
	done
}

run_case() {
	enter_subshell
	rm -rf "$WORK/case"
	mkdir "$WORK/case"
	cd "$WORK/case"
	"test_$1"
}

# run_cases [NAME...]: those of the calling file, in its order. One that is
# marked "# deep" runs when it is named, or with DEEP=1.
run_cases() {
	local name start verdict names=("$@")

	(($#)) || mapfile -t names < <(sed -nE "s/^test_(\w+)\(\) \{${DEEP:+( # deep)?}\$/\1/p" "$0")
	for name in "${names[@]}"; do
		start=$SECONDS
		STEP_SHOWN=0
		: >"$OUT" 2>"$ERR"
		job_start run_case "$name" >"$WORK/case.log" 2>&1
		job_wait "$JOB" step_progress "$name" "$ERR" "$start"
		[[ ! -t 2 ]] || printf '\r\033[K' >&2
		case $JOB_STATUS in
		0) verdict=PASS ;;
		"$EXIT_UNKNOWN") verdict=SKIP ;;
		*) verdict=FAIL ;;
		esac
		count "$verdict"
		echo "$verdict  ${0##*/}: $name ($((SECONDS - start)) s)"
		[[ $verdict == PASS && -z ${VERBOSE-} ]] || sed 's/^/      /' "$WORK/case.log"
	done
	finish
}

# small_tree NAME FOLDER [PATH...]: a repository with those few files of the
# tree that our patches touch and status reads.
small_tree() {
	source_open_narrow "$1" "${MARKED_FILES[@]}" Kconfig "$SELFTESTS" "${@:3}"
	source_export "$2" .
	our_git -C "$2" init -q
	our_git -C "$2" add -A
	our_git -C "$2" commit -qm "$1"
}

# What a user would miss if it changed: the files, the refs, HEAD and the index.
tree_state() {
	(cd "$1" && find . -name .git -prune -o -type f -print0 | sort -z | xargs -0 sha256sum)
	git -C "$1" for-each-ref
	git -C "$1" rev-parse HEAD --symbolic-full-name HEAD
	git -C "$1" ls-files -s
}

# each_series FUNCTION [PATTERN]: calls it with a series and its base, if that matches.
each_series() {
	local series base

	while read -r -u 3 series base _; do
		# shellcheck disable=SC2053 # it is a pattern
		[[ $base != ${2:-*} ]] || "$1" "$series" "$base"
	done 3< <(table patches/series)
}

# expect_clean_builds SERIES BASE
expect_clean_builds() {
	local base

	source_open "$2"
	base=$(scratch rev-parse HEAD)
	source_am "patches/$1"
	review_builds "$base" "$(scratch rev-parse HEAD)" >findings
	expect_equal '' "$(<findings)"
}

# boot_with TREE: readies a run folder, for a test that boots guests itself.
boot_with() {
	source_open "$1"
	kernel_build "$1"
	programs_for_guest
	rm -rf "$WORK/root"
	COMMAND=("$0")
	SUITE_KERNEL=$1
	run_folder_new "$SOURCE_ORIGIN"
}

# expect_only_known_faults KERNEL: the run in $OUT failed each test that
# scripts/tables/expected says it must, and none that it does not name.
expect_only_known_faults() {
	local kernels test when name verdict

	cat "$OUT"
	expect_line "$OUT" '^[0-9]+ passed, [0-9]+ failed, 0 skipped$'
	expect_equal '' "$(grep '^FAIL' "$OUT" | grep -v '\[known: ' || true)"
	while read -r kernels test _ when _; do
		[[ $when == must && ,$kernels, == *,"$1",* ]] || continue
		while read -r verdict name _; do
			# shellcheck disable=SC2053 # it is a pattern
			[[ $verdict != PASS || $name != $test ]] || fail "$name passed on $1"
		done <"$OUT"
	done < <(table scripts/tables/expected)
}

# in_guest SCRIPT ARGUMENT...: runs tests/guest/SCRIPT over the host's tools.
in_guest() {
	guest_boot "$RUN/$1" "$(job_line run / "$ROOT/tests/guest/$1" "${@:2}")"
	cat "$RUN/$1/output"
	expect_equal 'done' "$GUEST_END"
	expect_equal '' "$(first_splat "$RUN/$1")"
	expect_line "$RUN/$1/output" '^@exit 0$'
}

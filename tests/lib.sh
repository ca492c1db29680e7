# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the project's own tests share. A case is a function called test_NAME. It
# runs in a subshell, in an empty folder, and fails at its first failing command.

# shellcheck source=scripts/lib/common.sh
. "${BASH_SOURCE[0]%/*}/../scripts/lib/common.sh"

trap - ERR
UNSTUCK=$ROOT/scripts/unstuck
export UNSTUCK_CFLAGS=-Werror
WORK=$(work_folder)
trap 'rm -rf "$WORK"' EXIT
OUT=$WORK/out
ERR=$WORK/err
: >"$WORK/tally"

# count PASS|FAIL|SKIP: tests/run adds up what is written to $TALLY.
count() {
	echo "$1" | tee -a "${TALLY:-/dev/null}" >>"$WORK/tally"
}

# print_tally FILE
print_tally() {
	echo "$(grep -c PASS "$1") passed, $(grep -c FAIL "$1") failed, $(grep -c SKIP "$1") skipped"
}

# all_passed FILE: a skip is not a pass, and neither is running nothing.
all_passed() {
	grep -q PASS "$1" && ! grep -qv PASS "$1"
}

finish() {
	[[ ${TALLY-} ]] || print_tally "$WORK/tally"
	all_passed "$WORK/tally"
}

# capture COMMAND...: leaves STATUS, and what it printed in $OUT and $ERR.
capture() {
	STATUS=0
	("$@") >"$OUT" 2>"$ERR" </dev/null || STATUS=$?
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

# Only this makes a case a skip. No exit status does.
skip() {
	echo "$*"
	touch "$WORK/skipped"
	exit 0
}

expect_status() {
	((STATUS == $1)) || fail "expected exit status $1, got $STATUS"
}

# expect_line FILE REGEX
expect_line() {
	grep -aqE -- "$2" "$1" || fail "no line matches: $2"
}

# expect_no_line FILE REGEX
expect_no_line() {
	[[ -r $1 ]] || fail "cannot read $1"
	! grep -aE -- "$2" "$1" || fail "a line matches: $2"
}

expect_equal() {
	[[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# expect_refusal STATUS REGEX: apart from progress, one line says why.
expect_refusal() {
	expect_status "$1"
	expect_equal 1 "$(grep -acvE '^(== |   )' "$ERR")"
	expect_line "$ERR" "^unstuck: .*$2"
}

# matches TEXT PATTERN,...
matches() {
	# shellcheck disable=SC2053 # they are patterns
	[[ $1 == @(${2//,/|}) ]]
}

# json EXPRESSION: prints it, with the last output as j.
json() {
	/usr/bin/python3 -ISc "import json, sys; j = json.load(sys.stdin); print($1)" <"$OUT"
}

# mock PROGRAM: a script from standard input, first in PATH. REAL is the program.
mock() {
	local real

	mkdir -p bin
	rm -f "bin/$1"
	hash -r
	real=$(type -P "$1") || true
	{ printf '#!/bin/bash\nREAL=%q\n' "$real" && cat; } >"bin/$1"
	chmod +x "bin/$1"
	[[ $PATH == "$PWD/bin:"* ]] || PATH=$PWD/bin:$PATH
}

# wait_until SECONDS COMMAND...
wait_until() {
	local deadline=$((SECONDS + $1))

	until "${@:2}"; do
		((SECONDS < deadline)) || fail "timed out waiting for: ${*:2}"
		sleep 0.2
	done
}

# Starts unstuck as a terminal would, in a process group whose id is left in
# JOB. If the tests themselves run in the background they have SIGINT ignored,
# and a shell that inherits that cannot catch it.
unstuck_start() {
	setsid env --default-signal=INT "$UNSTUCK" "$@" >"$OUT" 2>"$ERR" </dev/null &
	JOB=$!
	trap 'kill -TERM -- "-$JOB" 2>/dev/null || true' EXIT
}

has_ended() {
	! kill -0 "$1" 2>/dev/null
}

# expect_job STATUS: what unstuck_start has started ends so.
expect_job() {
	STATUS=0
	wait "$JOB" || STATUS=$?
	expect_status "$1"
}

# Ends what unstuck_start started.
press_ctrl_c() {
	kill -INT -- "-$JOB"
	wait_until 60 has_ended "$JOB"
	expect_job 130
}

# in_new_folder FOLDER COMMAND...: to be started with "&", because bash turns
# "set -e" off in a command whose status is tested.
in_new_folder() {
	trap 'echo "line $LINENO failed: $BASH_COMMAND"' ERR
	trap 'exit 130' INT
	rm -rf "$1"
	mkdir "$1"
	cd "$1"
	"${@:2}"
}

# side_by_side FUNCTION...: runs them at once, each in a folder of its own.
side_by_side() {
	local lane lanes=() failed=0

	for lane; do
		OUT=$PWD/$lane.out ERR=$PWD/$lane.err in_new_folder "$lane" "$lane" &
		lanes+=($!)
	done
	for lane in "${lanes[@]}"; do
		wait "$lane" || failed=1
	done
	return "$failed"
}

# list_cases FILE MARKS: those whose first line ends in a match of this regex.
list_cases() {
	sed -nE "s/^test_(\w+)\(\) \{($2)\$/\1/p" -- "$1"
}

# run_cases [NAME...]: those of the calling file, in its order. One that is
# marked "# deep" runs when it is named, or with DEEP=1.
run_cases() {
	local name start verdict names=("$@")

	(($#)) || mapfile -t names < <(list_cases "$0" "| # alone${DEEP:+| # deep}")
	for name in "${names[@]}"; do
		start=$SECONDS verdict=PASS
		: >"$OUT" 2>"$ERR"
		rm -f "$WORK/skipped"
		in_new_folder "$WORK/case" "test_$name" >"$WORK/case.log" 2>&1 </dev/null &
		wait $! || verdict=FAIL
		[[ $verdict == FAIL || ! -e $WORK/skipped ]] || verdict=SKIP
		count "$verdict"
		# It is printed in one piece, because other files may be running.
		{
			echo "$verdict  ${0##*/}: $name ($((SECONDS - start)) s)"
			[[ $verdict == PASS && -z ${VERBOSE-} ]] || sed 's/^/      /' "$WORK/case.log"
		} >"$WORK/report"
		cat "$WORK/report"
	done
	finish
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Child processes and clean-up: nothing outlives the command.

JOBS=()
AT_EXIT=()

# Registers a function. They run last first, after all jobs have ended.
at_exit() {
	AT_EXIT=("$1" "${AT_EXIT[@]}")
}

# Starts a command in a process group of its own, whose id is left in JOB.
job_start() {
	set -m
	"$@" </dev/null &
	JOB=$!
	set +m
	JOBS[JOB]=1
}

# job_stop PID: ends the job's whole group, and waits until it is gone.
job_stop() {
	local tenths

	kill -TERM -- "-$1" || true
	for ((tenths = 0; tenths < 50; tenths++)); do
		pgrep -g "$1" -r D,R,S,T >/dev/null || break
		sleep 0.1
	done
	kill -KILL -- "-$1" || true
	wait "$1" || true
	unset "JOBS[$1]"
} 2>/dev/null

# job_wait PID [TICK...]: leaves the job's exit status in JOB_STATUS. TICK is
# called a few times a second meanwhile, and stops the job by failing.
job_wait() {
	local pid=$1

	shift
	JOB_STATUS=0
	while (($#)) && kill -0 "$pid" 2>/dev/null; do
		if ! "$@"; then
			job_stop "$pid"
			JOB_STATUS=143
			return
		fi
		sleep 0.2
	done
	wait "$pid" 2>/dev/null || JOB_STATUS=$?
	unset "JOBS[$pid]"
}

clean_up() {
	local pid action

	trap '' INT TERM HUP PIPE
	set +e
	for pid in "${!JOBS[@]}"; do
		job_stop "$pid"
	done
	for action in "${AT_EXIT[@]}"; do
		"$action"
	done
}

catch_exit() {
	trap clean_up EXIT
	trap 'exit 129' HUP
	trap 'exit 130' INT
	trap 'exit 141' PIPE
	trap 'exit 143' TERM
}

catch_exit

# step_progress TITLE LOG START: a live line on a terminal, else one in 30 s.
step_progress() {
	local elapsed=$((SECONDS - $3)) period=30 line

	[[ ! -t 2 ]] || period=1
	((elapsed >= STEP_SHOWN + period)) || return 0
	STEP_SHOWN=$elapsed
	line="   $1: $elapsed s  $(tail -n 1 "$2" | tr -s '[:space:]' ' ')"
	if [[ -t 2 ]]; then
		printf '\r\033[K%.79s' "$line" >&2
	else
		printf '%.100s\n' "$line" >&2
	fi
}

# The line of a log that best explains a failure.
first_error() {
	grep -a -m 1 -E '^(E:|fatal:|unstuck:|xz:|tar:)|[Ee]rror[: ]|\*\*\*' "$1" ||
		tail -n 1 "$1"
}

# step TITLE COMMAND...: a long command, with its output in a log. If it fails
# we do, with one line. It runs in a subshell and so cannot set variables.
step() {
	local title=$1 log=$WORK/step.log start=$SECONDS kept

	shift
	STEP_SHOWN=0
	{ : >"$log"; } 2>/dev/null || disk_full
	job_start "$@" >>"$log" 2>&1
	job_wait "$JOB" step_progress "$title" "$log" "$start"
	[[ ! -t 2 ]] || printf '\r\033[K' >&2
	if ((JOB_STATUS == 0)); then
		say "   $title: done in $((SECONDS - start)) s"
		return
	fi
	if grep -aqE 'No space left|quota exceeded' "$log" ||
		(($(free_megabytes) < 10)); then
		disk_full
	fi
	kept=$CACHE/logs/${WORK##*/}.log
	mv "$log" "$kept"
	die "$title failed: $(first_error "$kept" | sed 's/^unstuck: //') (log: $kept)"
}

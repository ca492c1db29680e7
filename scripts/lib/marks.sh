# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Which faults a source has, and which series is for it: see tables/marks.

MARKED_FILES=(include/asm-generic/bitops/atomic.h include/net/pkt_sched.h
	include/net/sch_generic.h net/core/dev.c net/sched/sch_generic.c
	net/sched/sch_teql.c)

# definitions FOLDER FILE...: of those of the files that exist.
definitions() (
	cd "$1" || exit
	shift
	for file; do
		shift
		[[ ! -e $file ]] || set -- "$@" "$file"
	done
	awk -v "keep_directives=${KEEP_DIRECTIVES-0}" \
		-f "$ROOT/scripts/awk/definitions.awk" "$@" </dev/null
)

# marks_read FOLDER: sets MARKS, a line each of name, verdict, file and line.
marks_read() {
	local file

	for file in "${MARKED_FILES[@]}"; do
		[[ -r $1/$file || ! -e $1/$file ]] || die "cannot read '$1/$file'"
	done
	MARKS=$(definitions "$1" "${MARKED_FILES[@]}" |
		awk -f "$ROOT/scripts/awk/marks.awk" <(table scripts/tables/marks) -)
}

# source_export FOLDER FILE...: those of the files that the scratch clone has.
source_export() {
	local files

	mapfile -t files < <(scratch ls-tree -r --name-only HEAD -- "${@:2}")
	rm -rf "$1"
	mkdir -p "$1"
	((!${#files[@]})) || scratch archive HEAD "${files[@]}" | tar -x -C "$1"
}

marks_read_scratch() {
	source_export "$WORK/marked" "${MARKED_FILES[@]}"
	marks_read "$WORK/marked"
}

# mark NAME: its verdict, or nothing for an unknown one.
mark() {
	awk -F '\t' -v "name=$1" '$1 == name && $2 != "unknown" { print $2 }' <<<"$MARKS"
}

# faults_that VERDICT
faults_that() {
	awk -F '\t' -v "verdict=$1" '$1 ~ /^[FN][0-9]/ && $2 == verdict { print $1 }' <<<"$MARKS"
}

# What to tell the owner of a tree that no series is for.
no_series_reason() {
	local left

	left=$(faults_that 'has it' | paste -sd' ')
	if [[ $(mark form) == realtime ]]; then
		echo "it has a PREEMPT_RT form of qdisc_run_begin(), which no series fits"
	elif [[ $(mark form) == locked ]]; then
		echo "its pfifo_fast is not lockless"
	elif [[ $(mark first) ]]; then
		echo "take commit $(mark first) first"
	elif [[ $(faults_that unknown) ]]; then
		echo "its qdisc code is not recognised"
	elif [[ $left == N6 ]]; then
		echo "only N6 is left, which no patch is offered for"
	elif [[ $left ]]; then
		echo "there is none for $left in this form of the code"
	else
		echo "it has none of the faults"
	fi
}

# Is there nothing that we have a patch for, or could have?
nothing_to_fix() {
	[[ -z $(faults_that unknown) && $(faults_that 'has it') == @(|N6) ]]
}

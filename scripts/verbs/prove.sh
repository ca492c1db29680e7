# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Show a tree's faults in a guest, apply the series, and show them gone.
#
# usage: unstuck prove [TREE] [--config FILE]... [ARCH=arm64] [--boots N]
#                      [--rounds N] [--cpus N] [--kvm]
#
# TREE is a folder or a name, and 5.10-unfixed by default. Of a git tree HEAD is
# used. All work is done on a scratch clone, and TREE is only read.
#
#   --config FILE   merge this kconfig fragment last
#   ARCH=arm64      build for that, as in 'unstuck build'
#   --boots N       boots that hunt for a stranded packet before; 10 by default
#   --rounds N      rounds of that hunt after; 1000000 by default
#   --cpus N        of the guest, 1 to 64; 2 by default
#   --kvm           use KVM, not emulation
#
# Exit status: 0 shown and then gone, 1 still there, 2 usage or environment,
# 4 never shown, or could not tell.

RACE=enqueue_two_senders
# What a careless fix breaks.
SIDE_EFFECTS=(deactivate_link_down deactivate_replace stopped_by_driver)
# If this many boots show nothing, more will not.
FRUITLESS_BOOTS=3

option() {
	case $1 in
	--boots)
		check_number "$1" "$2" 1 1000
		boots=$2
		;;
	--rounds)
		check_number "$1" "$2" 10000 1000000000
		rounds=$2
		;;
	*) tree_option "$@" ;;
	esac
}

# Sets SERIES, race if the tree can strand a packet, and others: "FAULT TEST".
plan() {
	local fault test

	marks_read_scratch
	read -ra SERIES <<<"$(mark series)"
	if ((!${#SERIES[@]})); then
		[[ -z $(mark first) ]] || quit "$EXIT_UNKNOWN" "no series is for '$tree': $(no_series_reason)"
		[[ $(mark F1) != @(cured|'not applicable') ]] ||
			quit "$EXIT_UNKNOWN" "'$tree' already has the fix or needs none, so there is nothing to prove ($(no_series_reason)); 'unstuck run' tests it"
		die "no series ($(keys patches/series)) applies to '$tree', Linux $(source_version): $(no_series_reason)"
	fi
	series_try "$tree"
	for fault in $(faults_that 'has it'); do
		read -r test _ < <(row scripts/tables/faults "$fault")
		case $test in
		"$RACE") race=$fault ;;
		-) untested+=("$fault") ;;
		*) others+=("$fault $test") ;;
		esac
	done
}

# Notes "ROUND SECONDS" for each boot that strands a packet.
show_race() {
	local verdict reason seconds=20

	[[ $race == F1 ]] || seconds=60
	suite_select "$RACE"
	SUITE_OPTIONS=(-t "$seconds")
	for ((booted = 1; ; booted++)); do
		run_folder_new "$SOURCE_ORIGIN"
		SUITE_QUIET=1 suite_run
		IFS=$'\t' read -r verdict _ reason <"$RUN/results"
		reason=${reason% \[known:*}
		say "   boot $booted: ${reason:-no packet was stranded}"
		if [[ $reason =~ ^stranded:.*round\ ([0-9]+),\ after\ ([0-9.]+) ]]; then
			echo "${BASH_REMATCH[*]:1}" >>"$WORK/strands"
		elif [[ $verdict == FAIL && $reason != reordered:* ]]; then
			quit "$EXIT_UNKNOWN" "'$tree' fails before the series in another way: $reason (see $RUN)"
		fi
		if [[ ! -s $WORK/strands ]] &&
			((booted == FRUITLESS_BOOTS || booted == boots)); then
			quit "$EXIT_UNKNOWN" "the fault was never shown on '$tree': ${reason:-no packet was stranded} (see $RUN)"
		fi
		((booted < boots)) || break
	done
}

# A boot each, since F8 corrupts memory, and may leave the guest silent.
show_others() {
	local entry verdict reason GUEST_PATIENCE=40

	SUITE_OPTIONS=(-t 5)
	for entry in "${others[@]}"; do
		suite_select "${entry#* }"
		run_folder_new "$SOURCE_ORIGIN"
		SUITE_QUIET=1 suite_run
		IFS=$'\t' read -r verdict _ reason <"$RUN/results"
		say "   ${entry/ /, }: ${reason:-passed}"
		# A stranded packet is F1's doing, whichever test meets it.
		if [[ $verdict == FAIL && ( -z $race || $reason != stranded:* ) ]]; then
			before[${entry% *}]=${reason%%:*}
		fi
	done
	[[ $race ]] || ((${#before[@]})) ||
		quit "$EXIT_UNKNOWN" "the faults were never shown on '$tree' (see $RUN)"
}

show_faults_gone() {
	local job=() rest

	run_folder_new "$SOURCE_ORIGIN + $(series_phrase)"
	say "   ${race:+$rounds rounds; }logs in $RUN"
	touch "$RUN/results"
	suite_select "${SIDE_EFFECTS[@]}" "${others[@]#* }"
	SUITE_OPTIONS=(-t 2)
	mapfile -t rest < <(suite_job)
	if [[ $race ]]; then
		SUITE=("qdisc_enqueue $RACE" "${SUITE[@]}")
		job=("$(job_line run / /qdisc_enqueue -r "$rounds" "$RACE")")
		GUEST_PATIENCE=$((GUEST_PATIENCE + rounds / 1000))
	fi
	suite_boot "$RUN/boot1" "${job[@]}" "${rest[@]}" >&2
}

print_race() {
	local format='%-8s %-18s %s\n' stranded=0 result

	result=$(sed -nE "s/^# $RACE: ([0-9]+) rounds in ([0-9.]+) s; in ([0-9]+) .*/none in \1 rounds, \2 s (the senders met in \3)/p" "$RUN/tap")
	if grep -q "^FAIL.$RACE.stranded" "$RUN/results"; then
		stranded=1
	fi
	# shellcheck disable=SC2059 # one format for all rows
	{
		printf "\n$format" '' 'boots that strand' 'first stranded packet'
		printf "$format" before "$(wc -l <"$WORK/strands") of $booted" "$(awk '
			$1 > round { round = $1 }
			$2 > time { time = $2 }
			END { printf "by round %d and %.2f s, at the latest", round, time }
			' "$WORK/strands")"
		printf "$format" after "$stranded of 1" \
			"${result:-$(sed -n "s/^[A-Z]*.$RACE.//p" "$RUN/results")}"
	}
}

print_others() {
	local format='%-8s %-30s %-12s %s\n' entry after

	# shellcheck disable=SC2059 # one format for all rows
	printf "\n$format" fault test before after
	for entry in "${others[@]}"; do
		after=$(awk -F '\t' -v "test=${entry#* }" '$2 == test {
			sub(/:.*/, "", $3)
			print $1 == "PASS" ? "passes" : $1 == "SKIP" ? "skipped" : $3 }' "$RUN/results")
		# shellcheck disable=SC2059
		printf "$format" "${entry% *}" "${entry#* }" \
			"${before[${entry% *}]-not shown}" "${after:-not run}"
	done
}

main() {
	local tree='' boots=10 rounds=1000000 booted race='' others=() untested=() series
	local -A before=()

	parse_arguments '--arch --config --boots --rounds --cpus' --kvm "$@"
	arch_choose
	tree=${tree:-5.10-unfixed}
	check_tree "$tree"
	need source compile kernel
	need_emulator
	source_open "$tree"
	plan

	heading "before: $SOURCE_ORIGIN"
	programs_for_guest
	kernel_build "the unfixed kernel"
	SUITE_KERNEL=folder
	[[ -z $race ]] || show_race
	show_others

	heading "after: git am $(printf 'patches/%s/*.patch ' "${SERIES[@]}" | sed 's/ $//')"
	for series in "${SERIES[@]}"; do
		source_am "patches/$series"
	done
	kernel_build "the fixed kernel"
	show_faults_gone

	[[ -z $race ]] || print_race
	((!${#others[@]})) || print_others
	echo
	((!${#untested[@]})) || echo "Found in the source, and not tried here: ${untested[*]}."
	case $(suite_status) in
	0)
		if [[ $race ]]; then
			echo "The fault was shown, and $(series_phrase) cures it."
		else
			echo "What was shown is gone with $(series_phrase)."
		fi
		;;
	"$EXIT_FAULT") quit "$EXIT_FAULT" "with the series a test still fails (see $RUN)" ;;
	*) quit "$EXIT_UNKNOWN" "could not tell whether the fault is gone (see $RUN)" ;;
	esac
}

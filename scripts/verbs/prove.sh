# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Show the fault in a guest, apply the series, and show it gone.
#
# usage: unstuck prove [TREE] [--config FILE]... [--boots N] [--rounds N]
#                      [--cpus N] [--kvm]
#
# TREE is a folder or a name, and 5.10-unfixed by default. Of a git tree HEAD is
# used. All work is done on a scratch clone, and TREE is only read.
#
#   --config FILE   merge this kconfig fragment last
#   --boots N       boots of the unfixed kernel; 10 by default
#   --rounds N      rounds on the fixed one; 1000000 by default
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

# Notes "ROUND SECONDS" for each boot that strands a packet.
show_fault() {
	local verdict reason

	suite_select "$RACE"
	SUITE_OPTIONS=(-t 20)
	: >"$WORK/strands"
	for ((booted = 1; ; booted++)); do
		run_folder_new "$SOURCE_ORIGIN"
		SUITE_QUIET=1 suite_run
		IFS=$'\t' read -r verdict _ reason <"$RUN/results"
		reason=${reason% \[known:*}
		say "   boot $booted: ${reason:-no packet was stranded}"
		if [[ $reason =~ ^stranded:.*round\ ([0-9]+),\ after\ ([0-9.]+) ]]; then
			echo "${BASH_REMATCH[*]:1}" >>"$WORK/strands"
		elif [[ $verdict == FAIL ]]; then
			quit "$EXIT_UNKNOWN" "'$tree' fails before the series in another way: $reason (see $RUN)"
		fi
		if [[ ! -s $WORK/strands ]] &&
			((booted == FRUITLESS_BOOTS || booted == boots)); then
			quit "$EXIT_UNKNOWN" "the fault was never shown on '$tree': ${reason:-no packet was stranded} (see $RUN)"
		fi
		((booted < boots)) || break
	done
}

show_fault_gone() {
	run_folder_new "$SOURCE_ORIGIN + patches/$SERIES"
	say "   $rounds rounds; logs in $RUN"
	suite_select "$RACE" "${SIDE_EFFECTS[@]}"
	GUEST_PATIENCE=$((GUEST_PATIENCE + rounds / 1000))
	SUITE_KERNEL=folder
	suite_boot "$RUN/boot1" "$(job_line run / /qdisc_enqueue -r "$rounds" "$RACE")" \
		"$(job_line run / /qdisc_deactivate -t 2 "${SIDE_EFFECTS[@]:0:2}")" \
		"$(job_line run / /qdisc_stopped -t 1 "${SIDE_EFFECTS[2]}")" >&2
}

print_table() {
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
		echo
	}
}

main() {
	local tree='' boots=10 rounds=1000000 booted

	parse_arguments '--config --boots --rounds --cpus' --kvm "$@"
	tree=${tree:-5.10-unfixed}
	check_tree "$tree"
	need source compile kernel guest
	source_open "$tree"
	series_find "$tree"

	heading "before: $SOURCE_ORIGIN"
	programs_for_guest
	kernel_build "the unfixed kernel"
	show_fault

	heading "after: git am patches/$SERIES/*.patch"
	source_am "patches/$SERIES"
	kernel_build "the fixed kernel"
	show_fault_gone

	print_table
	case $(suite_status) in
	0) echo "The fault was shown, and patches/$SERIES cures it." ;;
	"$EXIT_FAULT") quit "$EXIT_FAULT" "with the series a test still fails (see $RUN)" ;;
	*) quit "$EXIT_UNKNOWN" "could not tell whether the fault is gone (see $RUN)" ;;
	esac
}

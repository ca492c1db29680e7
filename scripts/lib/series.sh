# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Which series fits the source in the scratch clone.

# Do the patches of this series apply, in sequence, to a temporary index?
series_applies() {
	local patch

	list_patches "patches/$1"
	GIT_INDEX_FILE=$WORK/try-index scratch read-tree HEAD
	for patch in "${PATCHES[@]}"; do
		GIT_INDEX_FILE=$WORK/try-index scratch apply --cached "$patch" \
			2>"$WORK/try.log" || return 1
	done
}

# series_find TREE: sets SERIES, or says why there is none and exits.
series_find() {
	while read -r SERIES _; do
		if series_applies "$SERIES"; then
			return
		fi
	done < <(table patches/series)

	if scratch grep -q __QDISC_STATE_MISSED HEAD -- include/net/sch_generic.h; then
		quit "$EXIT_UNKNOWN" "'$1' already has the fix (__QDISC_STATE_MISSED), so there is nothing to prove; 'unstuck run' tests it"
	fi
	die "no series ($(keys patches/series)) applies to '$1', Linux $(source_version): $(first_error "$WORK/try.log")"
}

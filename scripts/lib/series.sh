# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The series, and trying them on the source in the scratch clone.

check_series() {
	[[ $(row patches/series "$1") ]] ||
		die "no series is called '$1' ($(keys patches/series))"
}

series_names() {
	table patches/series | cut -f1
}

subject_of() {
	our_git mailinfo /dev/null /dev/null <"$1" | sed -n 's/^Subject: //p'
}

# series_try TREE [APPLY_OPTION...]: dies unless all of SERIES apply, in
# sequence, to a temporary index.
series_try() {
	local series patch index=$WORK/try-index

	GIT_INDEX_FILE=$index scratch read-tree HEAD
	for series in "${SERIES[@]}"; do
		list_patches "patches/$series"
		for patch in "${PATCHES[@]}"; do
			GIT_INDEX_FILE=$index scratch apply --cached --ignore-whitespace \
				"${@:2}" "$patch" 2>"$WORK/try.log" ||
				die "patches/$series/${patch##*/} does not apply to '$1': $(
					sed -n 's/^error: //p' "$WORK/try.log" | sed -n 1p)"
		done
	done
}

# "patches/a and patches/b", for a message.
series_phrase() {
	local phrase=${SERIES[*]/#/patches/}

	echo "${phrase// / and }"
}

# series_applied SERIES: if the scratch clone's recent commits have its subjects
# in order, prints how far below HEAD the last is, and how many there are.
series_applied() {
	local patch

	list_patches "patches/$1"
	for patch in "${PATCHES[@]}"; do
		subject_of "$patch"
	done | awk 'NR == FNR { want[++n] = $0; next }
		{ have[FNR - 1] = $0 }
		END {
			for (top = 0; top in have; top++) {
				for (i = 0; i < n && (top + i) in have && have[top + i] == want[n - i]; i++)
					;
				if (i == n) {
					print top, n
					exit
				}
			}
		}' - <(scratch log --first-parent -n 200 --format=%s HEAD)
}

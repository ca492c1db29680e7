# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Apply the series that is for a tree, on a new branch.
#
# usage: unstuck apply TREE [--series NAME] [--branch NAME]
#
# TREE is a git tree with no uncommitted changes, or a name, which stands for
# the tree that 'unstuck tree' prints. It gets all of the series and is switched
# to the new branch, or it is left as it was.
#
#   --series NAME   this one, and not what 'unstuck status' says
#   --branch NAME   unstuck/SERIES by default
#
# Exit status: 0 applied, or nothing to do; 2 refused; 4 no series is for it.

option() {
	case $1 in
	--series)
		check_series "$2"
		SERIES=("$2")
		;;
	*) repo_option "$@" ;;
	esac
}

nothing_to_do() {
	echo "Nothing to do: $1."
	exit 0
}

choose_series() {
	if ((${#SERIES[@]})); then
		[[ -z $(series_applied "${SERIES[0]}") ]] ||
			nothing_to_do "'$tree' has $(series_phrase) already"
		return
	fi
	marks_read "$REPO/$REPO_PREFIX"
	read -ra SERIES <<<"$(mark series)"
	((!${#SERIES[@]})) || return 0
	! nothing_to_fix || nothing_to_do "'$tree' needs no series, as $(no_series_reason)"
	quit "$EXIT_UNKNOWN" "no series is for '$tree': $(no_series_reason)"
}

commit_series() {
	local series

	if ! repo_identity; then
		REPO_NAME=unstuck REPO_EMAIL=unstuck@localhost
		say "   note: git has no identity for you, so the committer is $REPO_EMAIL"
	fi
	for series in "${SERIES[@]}"; do
		list_patches "patches/$series"
		as_user git am -q --ignore-whitespace "${directory[@]}" "${PATCHES[@]}" \
			>"$WORK/am.log" 2>&1 || die "git am failed: $(first_error "$WORK/am.log")"
	done
}

check_branch_is_new() {
	local old

	old=$(repo rev-parse -q --verify "refs/heads/$branch^{tree}") || return 0
	[[ $old != "$(scratch rev-parse 'HEAD^{tree}')" ]] ||
		nothing_to_do "the branch $branch has $(series_phrase) already"
	die "'$REPO' has another branch called $branch: give --branch"
}

# git would overwrite a file that it ignores without asking.
check_nothing_in_the_way() {
	local file

	while IFS= read -r -d '' file; do
		[[ ! -e $REPO/$file ]] || die "the series adds $file, which is there already, untracked"
	done < <(scratch diff-tree -r -z --name-only --diff-filter=A "$REPO_HEAD" HEAD)
}

switch_branch() {
	local commit

	commit=$(scratch rev-parse HEAD)
	repo_receive "$commit" "$REPO_HEAD"
	# Half a checkout is what we must not leave.
	trap '' INT TERM HUP
	repo branch -- "$branch" "$commit" 2>"$WORK/git.log" ||
		die "cannot make the branch $branch: $(first_error "$WORK/git.log")"
	repo checkout -q "$branch" -- 2>"$WORK/git.log" && return
	# A failing post-checkout hook does not undo the checkout.
	[[ $(repo rev-parse HEAD) != "$commit" ]] || return 0
	repo branch -q -D -- "$branch"
	die "cannot switch to $branch: $(first_error "$WORK/git.log")"
}

main() {
	local tree='' branch='' directory=()

	SERIES=()
	parse_arguments '--series --branch' '' "$@"
	[[ $tree ]] || die "apply: which tree? (see 'unstuck apply --help')"
	repo_open "$tree"
	repo_check_idle
	choose_series
	branch=${branch:-unstuck/${SERIES[-1]}}
	[[ -z $REPO_PREFIX ]] || directory=("--directory=$REPO_PREFIX")

	series_try "$tree" "${directory[@]}"
	commit_series
	check_branch_is_new
	check_nothing_in_the_way
	switch_branch
	repo log --reverse --format='%h %s' "$REPO_HEAD..HEAD"
	echo "'$REPO' is on the new branch $branch, with $(series_phrase)."
}

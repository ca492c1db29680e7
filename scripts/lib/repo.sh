# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A user's repository, for the verbs that give it a branch. Commits are made in
# the scratch clone, and copied over only when all went well.

repo() {
	git --no-optional-locks -C "$REPO" "$@"
}

repo_path() {
	repo rev-parse --path-format=absolute --git-path "$1"
}

# repo_open TREE: sets REPO, its top folder, REPO_PREFIX, the kernel's place in
# that, and REPO_HEAD, which becomes the scratch clone's HEAD too.
repo_open() {
	local folder

	need source
	if is_tree_name "$1"; then
		folder=$("$ROOT/scripts/unstuck" tree "$1")
	else
		folder=$(kernel_folder "$1")
	fi
	cache_open
	REPO=$(git -C "$folder" rev-parse --show-toplevel 2>"$WORK/git.log") || {
		! grep -q 'not a git repository' "$WORK/git.log" ||
			die "'$1' is not in a git repository: run 'git init' and commit it, or use 'patch -p1'"
		die "git cannot use '$1': $(first_error "$WORK/git.log")"
	}
	REPO_PREFIX=$(git -C "$folder" rev-parse --show-prefix)
	repo cat-file -e "HEAD:${REPO_PREFIX}net/sched/sch_generic.c" 2>/dev/null ||
		die "the kernel in '$1' is not committed"
	REPO_HEAD=$(repo rev-parse HEAD)

	our_git init -q --template= "$WORK/scratch"
	repo_path objects >"$WORK/scratch/.git/objects/info/alternates"
	[[ ! -f $(repo_path shallow) ]] || cp "$(repo_path shallow)" "$WORK/scratch/.git"
	scratch_reset "$REPO_HEAD"
}

repo_check_idle() {
	local file what

	while read -r file what; do
		[[ ! -e $(repo_path "$file") ]] ||
			die "'$REPO' is in the middle of $what: finish or abort that first"
	done <<-'EOT'
		rebase-apply/applying git am
		rebase-apply a rebase
		rebase-merge a rebase
		MERGE_HEAD a merge
		CHERRY_PICK_HEAD a cherry-pick
		REVERT_HEAD a revert
	EOT
	file=$(repo status --porcelain -uno | sed -n '1s/^...//p')
	[[ -z $file ]] || die "'$REPO' has uncommitted changes, in $file: commit or stash them first"
}

# What apply and submit have in common: the verb's $branch and $tree.
repo_option() {
	if [[ $1 == operand ]]; then
		[[ -z $tree ]] || bad_argument "$2"
		tree=$2
	elif [[ $2 != -* ]] && git check-ref-format "refs/heads/$2"; then
		branch=$2
	else
		die "'$2' cannot be the name of a branch"
	fi
}

# Sets REPO_NAME and REPO_EMAIL, or fails if the user has told git neither.
repo_identity() {
	local ident

	ident=$(repo -c user.useConfigOnly=true var GIT_COMMITTER_IDENT 2>/dev/null) || return
	REPO_NAME=${ident%% <*}
	REPO_EMAIL=${ident#*<}
	REPO_EMAIL=${REPO_EMAIL%%>*}
}

# as_user COMMAND...: in the scratch clone, with that identity and today's date.
as_user() {
	env -C "$WORK/scratch" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
		GIT_AUTHOR_NAME="$REPO_NAME" GIT_AUTHOR_EMAIL="$REPO_EMAIL" \
		GIT_COMMITTER_NAME="$REPO_NAME" GIT_COMMITTER_EMAIL="$REPO_EMAIL" "$@"
}

# repo_receive COMMIT BASE: copies the commits between these from the scratch
# clone.
repo_receive() {
	printf '%s\n' "$1" "^$2" | scratch pack-objects -q --revs --stdout |
		repo unpack-objects -q 2>"$WORK/git.log" ||
		die "cannot write to '$REPO': $(first_error "$WORK/git.log")"
}

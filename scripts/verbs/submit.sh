# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Make a b4 branch of an applied series, check it, and write its mails.
#
# usage: unstuck submit TREE --output DIR [--sign] [--series NAME]
#                       [--prefix TEXT] [--branch NAME] [--no-build]
#
# Nothing is sent. TREE gets one more branch, and stays on the one that it is on.
#
#   --output DIR    for the mails; it must be empty or new
#   --sign          you become the author, and sign off; review the patches first
#   --series NAME   if TREE has several; the topmost by default
#   --prefix TEXT   for the subjects; net, net-next, or as in 5.10 and 4.19.y-cip
#   --branch NAME   b4/unstuck-SERIES by default
#   --no-build      leave out the check that each patch builds without warnings
#
# Exit status: 0 written, 1 a check failed, 2 usage or environment.

option() {
	case $1 in
	--output) output=$2 ;;
	--sign) sign=1 ;;
	--no-build) build= ;;
	--series)
		check_series "$2"
		series=$2
		;;
	--prefix)
		[[ $2 =~ ^[[:alnum:]][-[:alnum:]._/\ ]*$ ]] || die "--prefix takes words, not '$2'"
		prefix=$2
		;;
	*) repo_option "$@" ;;
	esac
}

check_output() {
	[[ $output ]] || die "submit: give --output DIR (see 'unstuck submit --help')"
	if [[ -e $output && ( ! -d $output || $(ls -A -- "$output") ) ]]; then
		die "--output: '$output' is not an empty folder"
	fi
}

# Sets series, and base and tip: the commits before it and at its end. Of two
# that end at one commit the longer is meant.
find_series() {
	local name top count

	for name in ${series:-$(series_names)}; do
		series_applied "$name" | sed "s/\$/ $name/"
	done | sort -s -k1,1n -k2,2nr >"$WORK/applied"
	read -r top count series <"$WORK/applied" ||
		die "'$tree' does not have ${series:-a series} in its last 200 commits: run 'unstuck apply' first"
	tip=$(scratch rev-parse "HEAD~$top")
	base=$(scratch rev-parse "HEAD~$((top + count))")
	if [[ $series == net-next ]] && grep -q ' net$' "$WORK/applied"; then
		say "   note: this is net-next; net goes first, with --series net"
	fi
}

# Sets to, the list that is not in MAINTAINERS, and prefix.
find_destination() {
	local version

	version=$(source_version)
	read -r _ to _ < <(row patches/series "$series")
	[[ $to != stable || -z $(scratch ls-tree HEAD localversion-cip) ]] || to=cip
	case $to in
	stable) prefix=${prefix:-${version%.*}} to=stable@vger.kernel.org ;;
	cip) prefix=${prefix:-${version%.*}.y-cip} to=cip-dev@lists.cip-project.org ;;
	*) prefix=${prefix:-$to} to= ;;
	esac
}

# The branch may be made again, until the user has changed it.
check_branch_is_ours() {
	local now

	now=$(repo rev-parse -q --verify "refs/heads/$branch") || return 0
	[[ $now == "$(repo config "branch.$branch.unstuck-tip")" ]] ||
		die "'$REPO' has a branch called $branch with work of yours: give --branch"
}

run_checks() {
	local patch

	heading "netdev's checks"
	scratch -c core.abbrev=12 format-patch -q -N --zero-commit -o "$WORK/patches" "$base..$tip"
	if scratch grep -qi assisted-by HEAD -- scripts/checkpatch.pl; then
		checkpatch_export "$WORK/checkpatch"
	else
		checkpatch_fetch "$WORK/checkpatch"
	fi
	{
		review_messages "$WORK"/patches/*
		for patch in "$WORK"/patches/*; do
			checkpatch "$WORK/checkpatch" "$patch"
		done
		[[ -z $build ]] || review_builds "$base" "$tip"
	} >"$WORK/findings"
	if [[ -s $WORK/findings ]]; then
		sed "s|$WORK/patches/||" "$WORK/findings"
		quit "$EXIT_FAULT" "the series fails netdev's checks, so no mail was written"
	fi
	say "   passed: checkpatch, tags, order of variables${build:+, W=1 and sparse for each patch}"
}

sign_off() {
	git interpret-trailers --if-exists addIfDifferent \
		${sign:+--trailer "Signed-off-by: $REPO_NAME <$REPO_EMAIL>"}
}

# The stable trees want a backport's origin on its first line. checkpatch does
# not, so the patches have it as a link.
message_of() {
	local id

	scratch log -1 --format=%B "$1" >"$WORK/message"
	id=$(sed -n 's|^Link: https://git.kernel.org/linus/||p' "$WORK/message")
	if [[ $to && $id ]] && ! grep -q '^\[ Upstream commit' "$WORK/message"; then
		sed -i "2a [ Upstream commit $id ]\n" "$WORK/message"
	fi
	sign_off <"$WORK/message" | git stripspace
}

# Copies the series onto the branch, as it is to be sent.
copy_commits() {
	local commit parent=$base name email date

	for commit in $(scratch rev-list --reverse "$base..$tip"); do
		IFS=$'\t' read -r name email date < <(scratch log -1 --format='%an%x09%ae%x09%aI' "$commit")
		[[ -z $sign ]] || name=$REPO_NAME email=$REPO_EMAIL
		parent=$(message_of "$commit" | as_user env GIT_AUTHOR_NAME="$name" \
			GIT_AUTHOR_EMAIL="$email" GIT_AUTHOR_DATE="$date" \
			git commit-tree -p "$parent" "$commit^{tree}")
	done
	scratch update-ref "refs/heads/$branch" "$parent"
	scratch symbolic-ref HEAD "refs/heads/$branch"
}

# b4 wants files, but few.
check_out_for_b4() {
	scratch config core.sparseCheckout true
	mkdir -p "$WORK/scratch/.git/info"
	printf '/%s\n' "${TOP_FILES[@]}" .mailmap .get_maintainer.ignore \
		scripts/get_maintainer.pl >"$WORK/scratch/.git/info/sparse-checkout"
	scratch reset -q --hard
}

run_b4() {
	as_user env XDG_CACHE_HOME="$WORK" XDG_DATA_HOME="$WORK" LC_ALL=C.UTF-8 \
		EDITOR="cp $WORK/cover" b4 --offline-mode "$@"
}

# maintainers TRAILER OPTION
maintainers() {
	(cd "$WORK/scratch" && mkdir -p "${TOP_FOLDERS[@]}" &&
		cat "$WORK"/patches/* | perl scripts/get_maintainer.pl --nogit --nogit-fallback \
			--norolestats "$2") | sed -e '/\.invalid>/d' -e "s/^/$1: /"
}

cover_letter() {
	cat "$ROOT/patches/$series/cover-letter.txt"
	echo
	[[ -z $to ]] || echo "To: $to"
	maintainers To --nol
	maintainers Cc --nom
}

write_mails() {
	scratch config user.name "$REPO_NAME"
	scratch config user.email "$REPO_EMAIL"
	scratch config sendemail.smtpserver /bin/false
	check_out_for_b4
	cover_letter | sign_off >"$WORK/cover"

	# shellcheck disable=SC2086 # several words
	run_b4 prep --enroll "$base" --set-prefixes $prefix
	run_b4 prep --edit-cover
	run_b4 send --no-sign -o "$WORK/mails"
	# Debian 12's b4 am cannot read a subject that its b4 send has folded.
	perl -0777 -pi -e 's/^Subject: .*(\n[ \t].*)*/$& =~ s,\r?\n,,gr/me' "$WORK"/mails/*
}

hand_over() {
	local commit error

	commit=$(scratch rev-parse HEAD)
	error=$(mkdir -p -- "$output" 2>&1 && cp -- "$WORK"/mails/* "$output" 2>&1) ||
		die "--output: cannot write to '$output': ${error##*: }"
	repo_receive "$commit" "$base"
	repo branch -f -- "$branch" "$commit" 2>"$WORK/git.log" ||
		die "cannot make the branch $branch: $(first_error "$WORK/git.log")"
	repo config "branch.$branch.b4-prep-cover-strategy" commit
	repo config "branch.$branch.unstuck-tip" "$commit"
}

main() {
	local tree='' output='' sign='' build=1 series='' prefix='' branch='' base tip to

	parse_arguments '--output --series --prefix --branch' '--sign --no-build' "$@"
	[[ $tree ]] || die "submit: which tree? (see 'unstuck submit --help')"
	check_output
	repo_open "$tree"
	[[ -z $REPO_PREFIX ]] || die "mails need paths from the kernel's top, and '$tree' is in a subfolder of its repository"
	if ! repo_identity; then
		[[ -z $sign ]] || die "--sign: tell git your user.name and user.email first"
		REPO_NAME=unstuck REPO_EMAIL=unstuck@localhost
	fi
	find_series
	[[ $(scratch ls-tree HEAD scripts/get_maintainer.pl) ]] ||
		die "'$tree' lacks scripts/get_maintainer.pl"
	find_destination
	branch=${branch:-b4/unstuck-$series}
	check_branch_is_ours
	need review submit

	run_checks
	heading "[PATCH $prefix], from patches/$series"
	copy_commits
	step "b4" write_mails
	hand_over
	printf '%s\n' "${output%/}"/*
	echo "Nothing was sent. '$REPO' has these as the b4 branch $branch."
	if [[ $sign ]]; then
		echo "To send them, switch to it and type: b4 send"
	else
		echo "They have no sign-off. Review them, and run this again with --sign."
	fi
}

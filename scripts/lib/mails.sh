# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # submit sets the variables
# The mails of 'unstuck submit': who gets them, their cover letter, and b4. The
# series is $base..$tip in $clone, and the files are kept in $work.

# maintainers HEADER OPTION
maintainers() {
	in_clone format-patch --stdout "$base..$tip" |
		env -C "$work/top" HOME="$work" perl scripts/get_maintainer.pl --no-tree --nogit \
			--nogit-fallback --norolestats "$2" 2>"$work/log" | sed "s/^/$1: /" ||
		die "get_maintainer.pl failed: $(first_error "$work/log")"
}

# netdev_recipients ADDRESS...: prints To: and Cc: lines for these, the
# maintainers, their lists, and the author of each commit in a Fixes tag.
netdev_recipients() {
	local id missing=''

	export_files "$clone" "$work/top" MAINTAINERS .mailmap .get_maintainer.ignore scripts/get_maintainer.pl
	[[ -f $work/top/MAINTAINERS && -f $work/top/scripts/get_maintainer.pl ]] ||
		die "the tree lacks scripts/get_maintainer.pl or MAINTAINERS, so the recipients are unknown: use a whole kernel tree"
	echo "gitdir: $clone/.git" >"$work/top/.git"
	{
		maintainers To --nol
		maintainers Cc --nom
		for id in $(in_clone log --format=%B "$base..$tip" | sed -nE 's/^Fixes: ([0-9a-f]+) .*/\1/p' | sort -u); do
			in_clone -c mailmap.blob=HEAD:.mailmap log -1 --format='Cc: %aN <%aE>' "$id" -- 2>/dev/null ||
				missing+=" $id"
		done
	} >"$work/found"
	[[ -s $work/found ]] || die "get_maintainer.pl names nobody for this series: check the tree's MAINTAINERS"
	printf '%s\n' "${@/#/To: }" | awk 'NF { a = tolower($NF); gsub(/[<>]/, "", a); if (!seen[a]++) print }' - "$work/found"
	if [[ $missing ]]; then
		say "   note: the authors of these Fixes: commits could not be put on Cc, because the tree's history lacks them:"
		say "        $missing"
		say "         netdev expects them there. Use a full clone, or add them with 'b4 prep --edit-cover'."
	fi
}

# describe_testing COMMIT: the series as it was applied, and so as it was tested.
describe_testing() {
	local release compiled='It was not compiled patch by patch.'

	release=$(source_version "$clone")$(in_clone show "$base:Makefile" | sed -nE 's/^EXTRAVERSION *= *([-+.[:alnum:]]*).*/\1/p')
	[[ -z $build ]] || compiled='The files that it changes compile after each patch, with no new W=1 or sparse warning.'
	[[ -z $posted ]] || printf '%s\n\n' "$posted"
	echo "The series is based on Linux $release. Its code passes checkpatch.pl --strict. $compiled"
	tool review runs "$clone" "$base" "$1" "$(cache_folder)/runs"
}

# cover_letter TEMPLATE COMMIT: b4 takes the recipients from its trailers.
cover_letter() {
	describe_testing "$2" | fold -s -w 73 | sed 's/ $//' |
		sed -e '/^@TESTED@$/{r /dev/stdin' -e 'd}' "$1"
	[[ $audience != vendor ]] || cat <<-'EOT'

		This series is for vendor trees only. Its patches are not cherry-picks
		of mainline commits, so it is not meant for stable, CIP or netdev.
	EOT
	echo
	cat "$work/recipients"
}

sign_off() {
	git interpret-trailers --no-divider --if-exists addIfDifferent ${sign:+--trailer "Signed-off-by: $sender"}
}

# b4 and git send-email would turn the Cc: trailers of a vendor's series into recipients.
make_mail_branch() {
	local commit parent=$base name email date drop=''

	[[ $audience != vendor ]] || drop='/^Cc: /Id'
	for commit in $(git rev-list --reverse "$base..$tip"); do
		IFS=$'\t' read -r name email date < <(git log -1 --format='%an%x09%ae%x09%aI' "$commit")
		[[ -z $sign ]] || name=$GIT_AUTHOR_NAME email=$GIT_AUTHOR_EMAIL
		parent=$(git log -1 --format=%B "$commit" | sed "$drop" | sign_off | git stripspace |
			GIT_AUTHOR_NAME=$name GIT_AUTHOR_EMAIL=$email GIT_AUTHOR_DATE=$date \
				git commit-tree -p "$parent" "$commit^{tree}")
	done
	git update-ref "refs/heads/$branch" "$parent"
	git symbolic-ref HEAD "refs/heads/$branch"
}

# Which of these variables names the editor depends on the version of b4.
run_b4() {
	local editor="cp $work/signed-cover"

	GIT_EDITOR=$editor VISUAL=$editor EDITOR=$editor XDG_CACHE_HOME=$work XDG_DATA_HOME=$work \
		LC_ALL=C.UTF-8 b4 --offline-mode "$@" </dev/null &>"$work/log" ||
		die "b4 $1 failed: $(first_error "$work/log")"
}

# Makes the b4 branch, as the clone's HEAD, and has b4 write the mails.
write_mails() (
	cd "$clone" || exit 2
	# The user's settings for git and b4 stay out, as they can add recipients.
	unset GIT_CONFIG GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS GIT_AUTHOR_DATE GIT_COMMITTER_DATE
	address=${sender##*<}
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
		GIT_{AUTHOR,COMMITTER}_NAME="${sender% <*}" GIT_{AUTHOR,COMMITTER}_EMAIL="${address%>}"
	git config user.name "$GIT_AUTHOR_NAME"
	git config user.email "$GIT_AUTHOR_EMAIL"
	git config gc.auto 0
	# b4 copies each patch to its author, who is a placeholder until --sign.
	git config b4.email-exclude '*.invalid'
	# With no server of its own, b4 would prepare the mails for kernel.org's.
	git config sendemail.smtpserver /bin/false
	make_mail_branch
	# b4 needs a work tree, but it must not see a .b4-config, which can add recipients.
	git config core.sparseCheckout true
	mkdir -p .git/info
	echo /Makefile >.git/info/sparse-checkout
	git reset -q --hard

	sign_off <"$work/cover" >"$work/signed-cover"
	read -ra words <<<"$prefix"
	run_b4 prep --enroll "$base" --set-prefixes "${words[@]}"
	run_b4 prep --edit-cover
	run_b4 send --no-sign -o "$work/mails"
	# The b4 am of 0.12 cannot read a subject that b4 send has folded.
	perl -0777 -pi -e 's/^Subject: .*(\n[ \t].*)*/$& =~ s,\r?\n,,gr/me' "$work"/mails/*
)

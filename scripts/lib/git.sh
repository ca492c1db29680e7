# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# git, mostly for the scratch clones that we make ourselves.

# A hook or an alias sets these, and they would point at the user's repository.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR

# Runs git without the user's settings, and with commit ids that repeat.
our_git() {
	GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_DEFAULT_HASH=sha1 \
		GIT_AUTHOR_NAME=unstuck GIT_AUTHOR_EMAIL=unstuck@localhost \
		GIT_COMMITTER_NAME=unstuck GIT_COMMITTER_EMAIL=unstuck@localhost \
		GIT_AUTHOR_DATE='@0 +0000' GIT_COMMITTER_DATE='@0 +0000' \
		git -c gc.auto=0 -c maintenance.auto=false -c init.defaultBranch=main \
		-c core.excludesFile=/dev/null -c core.attributesFile=/dev/null "$@"
}

# export_files CLONE FOLDER PATH...: writes those of HEAD's files and folders that
# exist. "." is everything.
export_files() (
	mkdir -p -- "$2" || exit 2
	folder=$(realpath -- "$2")
	export GIT_INDEX_FILE=$folder/.unstuck-index
	trap 'rm -f "$GIT_INDEX_FILE"' EXIT
	our_git -C "$1" ls-tree -rz HEAD -- "${@:3}" | our_git -C "$1" update-index -z --index-info &&
		our_git -C "$1" --work-tree="$folder" checkout-index -af || exit 2
)

# check_out CLONE FOLDER INDEX: makes FOLDER hold HEAD's files. The file INDEX
# remembers what it holds, so that make rebuilds only what has changed. The caller
# sees to it that nobody else uses INDEX meanwhile.
check_out() (
	mkdir -p -- "$2" || exit 2
	git=(our_git -C "$1" --work-tree="$(realpath -- "$2")" -c checkout.workers=0)
	GIT_INDEX_FILE=$(realpath -m -- "$3")
	export GIT_INDEX_FILE
	rm -f "$GIT_INDEX_FILE.lock"
	# The index may be from a clone with another hash function, or be cut short.
	if ! "${git[@]}" ls-files Makefile &>/dev/null; then
		rm -f "$GIT_INDEX_FILE"
		"${git[@]}" clean -dfqx || exit 2
	fi
	"${git[@]}" read-tree --reset -u HEAD || exit 2
)

# import_tar GIT_DIR: stores the files of the archive on standard input, and prints the
# tree's id. Without compression or deltas that takes four times the space, and a
# fraction of the time.
import_tar() {
	local git=(our_git --git-dir="$1" -c core.compression=0)

	python3 -I "$ROOT/tools/tar-to-fast-import.py" | "${git[@]}" fast-import --quiet --depth=0 &&
		"${git[@]}" rev-parse 'refs/import^{tree}' && "${git[@]}" update-ref -d refs/import
}

# source_version CLONE: that of its top Makefile, such as 5.10.223.
source_version() {
	local makefile name version=''

	makefile=$(our_git -C "$1" cat-file blob HEAD:Makefile 2>/dev/null) ||
		die "the kernel source has no Makefile to take its version from"
	for name in VERSION PATCHLEVEL SUBLEVEL; do
		[[ $'\n'$makefile =~ $'\n'${name}[[:blank:]]*:?=[[:blank:]]*([0-9]+) ]] || true
		version+=.${BASH_REMATCH[1]-0}
	done
	echo "${version#.}"
}

# list_subjects PATCH...: the subject that each gets as a commit.
list_subjects() {
	sed -sn '0,/^\r\?$/{/^Subject: /{N; s/\r//g; s/\n / /; s/\n.*//; s/^Subject: \[[^]]*\] //p}}' -- "$@"
}

# identity_in FOLDER: prints "NAME <ADDRESS>", or nothing if git would have to guess.
identity_in() {
	local ident

	! ident=$(git -C "$1" -c user.useConfigOnly=true var GIT_COMMITTER_IDENT 2>/dev/null) || echo "${ident%>*}>"
}

# signoff_in FOLDER
signoff_in() {
	identity_in "$1" | sed 's/^/Signed-off-by: /' | grep . || die "--signoff: tell git your user.name and user.email first"
}

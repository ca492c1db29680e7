# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that work on kernel sources. Read it after lib.sh.

# shellcheck disable=SC2034 # for the files that read this one
readonly HEADER=include/net/sch_generic.h CORE=net/core/dev.c GENERIC=net/sched/sch_generic.c \
	TEQL=net/sched/sch_teql.c
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

# small_tree NAME FOLDER [PATH...]: a repository with only these paths, and the
# few files of the tree that our patches touch and status reads.
small_tree() {
	local made=$WORK/tree-$1$#

	if [[ ! -d $made ]] || (($# > 2)); then
		rm -rf "$made" "$made.clone"
		open-source --narrow "$1" "$made.clone" Kconfig "${@:3}" >/dev/null
		export_files "$made.clone" "$made" .
		our_git -C "$made" init -q
		our_git -C "$made" -c core.compression=0 add -Af
		our_git -C "$made" commit -qm "$1"
	fi
	rm -rf "$2"
	mkdir -p "$2"
	cp -a "$made/." "$2"
	git -C "$2" update-index --refresh
}

# open_base [--narrow] TREE [PATH...]: makes it the folder "clone".
open_base() {
	local narrow=()

	[[ $1 != --narrow ]] || { narrow=("$1") && shift; }
	rm -rf clone
	open-source "${narrow[@]}" "$1" clone "${@:2}" >/dev/null
}

# Prints the patches of a series that change the kernel, from the project's top.
kernel_patches() {
	(cd "$ROOT" && grep -lE '^\+\+\+ b/(include|net)/' "patches/$1"/*.patch) || true
}

# tree_state FOLDER: what a user would miss if it changed. That is every file and
# folder with its mode, and the refs, HEAD and the index.
tree_state() {
	(cd "$1" && find . -name .git -prune -o -printf '%p %y %m\n' -type f -exec sha256sum {} + | sort)
	[[ -e $1/.git ]] || return 0
	git -C "$1" for-each-ref
	git -C "$1" rev-parse HEAD --symbolic-full-name HEAD
	git -C "$1" ls-files -st
}

# expect_left_alone FOLDER STATUS KEYWORD ARGUMENT...: unstuck ends so, names the
# cause, and changes nothing.
expect_left_alone() {
	local before

	before=$(tree_state "$1")
	unstuck "${@:4}"
	expect_status "$2"
	expect_line <(cat "$OUT" "$ERR") "$3"
	expect_equal "$before" "$(tree_state "$1")"
}

# edit FILE FUNCTION SED-COMMAND: in the tree "linux". It fails if nothing changes.
edit() {
	cp "linux/$1" unedited
	sed -i "/^[a-z].*[ *]$2(.*[^;]\$/,/^}/{$3
		}" "linux/$1"
	! cmp -s "linux/$1" unedited || fail "no change in $2: $3"
}

# start_with FILE FUNCTION LINE...: puts the lines at the start of the function.
start_with() {
	printf '%s\n' "${@:3}" >lines
	edit "$1" "$2" '/^{$/r lines'
}

# whole_kernel FOLDER REGEX: gives a small tree a kbuild that rejects the lines which
# match, and commits that.
whole_kernel() {
	toy_kbuild "$1"
	sed -i "s/@\$(CC) -fsyntax-only.*/@! grep -HnoE '$2' \$*.c | sed -E 's,:[0-9]+:,\& error: ,' | grep ./" "$1/Makefile"
	mkdir -p "$1"/{arch,scripts}
	touch "$1"/{arch/Kconfig,scripts/Makefile.build,net/sched/Makefile,net/core/Makefile}
	our_git -C "$1" add -A
	our_git -C "$1" commit -qm kbuild
}

# each_series FUNCTION [PATTERN]: calls it with a series and its base, if the
# base matches. Without DEEP, it leaves out those that need a further download.
each_series() {
	local series base

	while read -r -u 3 series base _; do
		[[ ${DEEP-} || $base != 6.* ]] || continue
		# shellcheck disable=SC2053 # it is a pattern
		[[ $base != ${2:-*} ]] || "$1" "$series" "$base"
	done 3< <(table patches/series)
}

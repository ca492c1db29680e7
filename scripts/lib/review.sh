# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The checks that netdev makes of a series. Each prints what it finds wrong.

# Older ones do not know Assisted-by.
CHECKPATCH_TREE=7.3
MAX_PATCHES=15
# What the top of a kernel tree must have for its Perl scripts to take it.
TOP_FILES=(COPYING CREDITS Kbuild MAINTAINERS Makefile README)
TOP_FOLDERS=(Documentation arch drivers fs include init ipc kernel lib scripts)
SELFTESTS=tools/testing/selftests/net/sched

# checkpatch_export FOLDER: the scratch clone's checkpatch, and what it reads.
checkpatch_export() {
	source_export "$1" "${TOP_FILES[@]}" LICENSES scripts/checkpatch.pl \
		scripts/{spelling.txt,const_structs.checkpatch,spdxcheck.py,spdxexclude} \
		include/net/{sch_generic,pkt_sched}.h
	(cd "$1" && mkdir -p "${TOP_FOLDERS[@]}")
	our_git -C "$1" init -q --template=
	our_git -C "$1" add LICENSES include
	our_git -C "$1" commit -qm licences
}

checkpatch_fetch() {
	local WORK=$WORK/checkpatch-source

	mkdir "$WORK"
	source_open "$CHECKPATCH_TREE"
	checkpatch_export "$1"
}

# checkpatch FOLDER FILE [OPTION...]: the folder has no history to find commits
# in. It is slow, so the cache remembers what it has passed.
checkpatch() {
	local words=/usr/lib/python3/dist-packages/codespell_lib/data/dictionary.txt passed
	local command=(perl scripts/checkpatch.pl -q --strict --codespell
		--codespellfile "$words" --max-line-length=80 --no-summary --no-signoff
		--ignore "UNKNOWN_COMMIT_ID,FILE_PATH_CHANGES" "${@:3}")

	# A commit that we must cite has this in its subject.
	! grep -q aviod "$2" || command+=(--ignore TYPO_SPELLING)
	passed=$CACHE/programs/checkpatch-$(cat "$1/scripts/checkpatch.pl" "$words" "$2" - \
		<<<"${command[*]}" | digest)
	[[ ! -e $passed ]] || return 0
	# Debian's python3 is the one that has what spdxcheck.py imports.
	if PATH=/usr/bin:$PATH env -C "$1" "${command[@]}" "$2" 2>&1; then
		touch "$passed"
	else
		echo "$2: checkpatch objects"
	fi
}

# review_messages PATCH...
review_messages() {
	local patch tag id subject

	(($# <= MAX_PATCHES)) || echo "$# patches, and netdev takes $MAX_PATCHES"
	for patch; do
		grep -q '^Assisted-by: LLM' "$patch" || echo "$patch: no Assisted-by"
		while read -r tag; do
			if [[ ! $tag =~ ^Fixes:\ ([0-9a-f]{12})\ \(\"(.*)\"\)$ ]]; then
				echo "$patch: not a Fixes tag: $tag"
				continue
			fi
			id=${BASH_REMATCH[1]} subject=${BASH_REMATCH[2]}
			[[ $(scratch log -1 --format=%s "$id" 2>/dev/null) == @(|"$subject") ]] ||
				echo "$patch: that is not the subject of $id"
		done < <(sed -n '/^---$/q; /^Fixes:/p' "$patch")
	done
	awk -f "$ROOT/scripts/awk/declarations.awk" "$@"
}

# sparse cannot follow a conditional lock, as in net_tx_action(), and how it
# words that depends on the locks around it: so that counts once a function.
without_line_numbers() {
	{ grep -E 'warning:|error:' || true; } |
		sed -E -e 's/:[0-9]+(:[0-9]+)?:/:/' -e 's/(context imbalance in [^ ]+) - .*/\1/' |
		sort -u
}

# compile_object FOLDER FILE ENTRY
compile_object() {
	local fragment

	if [[ ! -f $1/configured ]]; then
		kernel_merge_config "$1"
		for fragment in "${EXTRA_FRAGMENTS[@]}"; do
			! lost_options "$1/obj/.config" | grep -wFf <(grep -oE 'CONFIG_\w+' "$fragment") ||
				die "an option of $fragment did not survive the merge"
		done
		touch "$1/configured"
	fi
	source_checkout "$1/src" "$1/index"
	touch "$3/log"
	[[ $2 != *teql* ]] || grep -q ^CONFIG_NET_SCH_TEQL= "$1/obj/.config" || return 0
	# It is compiled anew, or it would keep its warnings to itself.
	rm -f "$1/obj/${2%.c}.o"
	kbuild "$1" -s O="$1/obj" W=1 C=1 "${2%.c}.o" 2>&1 | tee "$3/log"
}

# compile_selftests FOLDER PATH ENTRY
compile_selftests() {
	source_checkout "$1/src" "$1/index"
	mkdir "$3/out"
	env -u MAKEFLAGS make -s -j "$(nproc)" -C "$1/src/$2" OUTPUT="$3/out" 2>&1 | tee "$3/log"
	rm -r "$3/out"
}

# warnings_of object|selftests PATH INPUT...: what the compilers say about PATH
# at HEAD, which depends on those other paths.
warnings_of() {
	local entry

	entry=$CACHE/programs/warnings-$({
		scratch ls-tree HEAD -- "${@:2}"
		[[ $1 == selftests ]] || echo "${BUILD_FOLDER##*/}"
		gcc --version
		sparse --version
	} | digest)
	cached "$entry" locked "${BUILD_FOLDER##*/}-lint" \
		step "compiling ${2##*/} at $(scratch log -1 --format=%h)" \
		"compile_$1" "$BUILD_FOLDER-lint" "$2"
	without_line_numbers <"$entry/log"
}

kernel_warnings() {
	local file

	for file in net/core/dev.c net/sched/sch_generic.c net/sched/sch_teql.c; do
		warnings_of object "$file" Makefile arch include scripts
	done
}

# review_builds BASE TIP: each commit builds, with no new W=1 or sparse warning.
# This moves the scratch clone's HEAD.
review_builds() {
	local commit

	scratch update-ref --no-deref HEAD "$1"
	kernel_locate
	kernel_warnings >"$WORK/base.warnings"
	sort -uo "$WORK/base.warnings" "$WORK/base.warnings"
	for commit in $(scratch rev-list --reverse "$1..$2"); do
		scratch update-ref --no-deref HEAD "$commit"
		kernel_warnings >"$WORK/now.warnings"
		if [[ $(scratch diff-tree --name-only -r HEAD^ HEAD -- "$SELFTESTS") ]]; then
			warnings_of selftests "$SELFTESTS" "${SELFTESTS%/net/*}"/{kselftest.h,lib.mk} \
				>>"$WORK/now.warnings"
		fi
		sort -u "$WORK/now.warnings" | comm -13 "$WORK/base.warnings" - |
			sed "s/^/${commit:0:12}: /"
	done
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A kernel source as a commit in a scratch clone. The clone borrows the objects
# of the user's repository, and nothing is ever written to that.

# Set by a hook or an alias, these would point us at the user's repository.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR

# git without the user's settings, and with commit ids that repeat.
our_git() {
	GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
		GIT_AUTHOR_NAME=unstuck GIT_AUTHOR_EMAIL=unstuck@localhost \
		GIT_COMMITTER_NAME=unstuck GIT_COMMITTER_EMAIL=unstuck@localhost \
		GIT_AUTHOR_DATE='@0 +0000' GIT_COMMITTER_DATE='@0 +0000' \
		git -c gc.auto=0 -c maintenance.auto=false -c init.defaultBranch=main \
		-c core.excludesFile=/dev/null -c core.attributesFile=/dev/null "$@"
}

# git in the scratch clone.
scratch() {
	our_git -C "$WORK/scratch" "$@"
}

is_kernel_tree() {
	[[ -f $1/Makefile && -f $1/Kconfig && -f $1/net/sched/sch_generic.c ]]
}

# The version in the top Makefile on standard input.
makefile_version() {
	awk -F '[ \t\r]*=[ \t]*' '
		/^(VERSION|PATCHLEVEL|SUBLEVEL)[ \t]*=/ && !($1 in v) { v[$1] = $2 + 0 }
		END { print v["VERSION"] "." v["PATCHLEVEL"] "." v["SUBLEVEL"] }'
}

# import_folder GIT_DIR FOLDER MESSAGE [ADD_OPTION]: prints the new commit.
import_folder() {
	local git=(our_git -C "$2" --git-dir="$1" --work-tree=.
		-c core.compression=1 -c core.bigFileThreshold=1)

	GIT_INDEX_FILE=$WORK/import-index "${git[@]}" add -A "${@:4}" .
	"${git[@]}" commit-tree -m "$3" \
		"$(GIT_INDEX_FILE=$WORK/import-index "${git[@]}" write-tree)"
	rm "$WORK/import-index"
}

# scratch_borrow OBJECTS TREE MESSAGE: a first commit that holds TREE.
scratch_borrow() {
	echo "$1" >"$WORK/scratch/.git/objects/info/alternates"
	scratch_reset "$(scratch commit-tree -m "$3" "$2")"
}

# The index is all that git am needs, so the files are not checked out.
scratch_reset() {
	scratch update-ref HEAD "$1"
	scratch read-tree HEAD
}

# The patches that a path in the project stands for, in PATCHES.
list_patches() {
	PATCHES=("$ROOT/$1")
	[[ ! -d $ROOT/$1 ]] || PATCHES=("$ROOT/$1"/*.patch)
}

# source_am PATH: plain git am in the scratch clone.
source_am() {
	list_patches "$1"
	scratch am -q --ignore-whitespace "${PATCHES[@]}" >"$WORK/am.log" 2>&1 ||
		die "git am of $1 failed: $(first_error "$WORK/am.log")"
}

# The Debian tree that a name is made from, as "NAME SUITE".
debian_base() {
	local from

	read -r from _ < <(row scripts/tables/trees "$1")
	if [[ $from == debian:* ]]; then
		echo "$1 ${from#debian:}"
	else
		debian_base "$from"
	fi
}

source_from_name() {
	local from patches path repo tree

	read -r from patches < <(row scripts/tables/trees "$1")
	if [[ $from == debian:* ]]; then
		debian_source "$1" "${from#debian:}"
		repo=$(readlink -f "$CACHE/sources/$1")
		SOURCE_ORIGIN=$(our_git -C "$repo" log -1 --format=%s)
		tree=$(our_git -C "$repo" rev-parse 'HEAD^{tree}')
		if [[ ${SOURCE_PATHS-} ]]; then
			our_git -C "$repo" ls-tree -r HEAD -- "${SOURCE_PATHS[@]}" |
				scratch update-index --index-info
			tree=$(scratch write-tree --missing-ok)
		fi
		scratch_borrow "$repo/objects" "$tree" "$SOURCE_ORIGIN"
	else
		source_from_name "$from"
		for path in $patches; do
			source_am "$path"
			SOURCE_ORIGIN+=" + $path"
		done
	fi
}

copy_folder() {
	scratch_reset "$(import_folder "$WORK/scratch/.git" "$1" copy)"
}

# A tree that has been through Windows has lost its execute bits.
restore_modes() {
	[[ $(scratch ls-tree HEAD scripts/setlocalversion) == 100644* ]] || return 0
	scratch ls-tree -r HEAD | sed -nE '/\.(sh|pl|py)$|\tscripts\/[^.\/]*$/s/^100644/100755/p' |
		scratch update-index --index-info
	scratch commit -qm 'execute bits'
}

source_from_folder() {
	local git=(git --no-optional-locks -C "$1") tree

	# HEAD:./ also finds a kernel that is in a subfolder of its repository.
	if "${git[@]}" cat-file -e HEAD:./net/sched/sch_generic.c 2>/dev/null; then
		tree=$("${git[@]}" rev-parse HEAD:./)
		SOURCE_ORIGIN="commit $("${git[@]}" rev-parse --short=12 HEAD) of $1"
		scratch_borrow "$("${git[@]}" rev-parse --path-format=absolute \
			--git-path objects)" "$tree" "$SOURCE_ORIGIN"
		if [[ $("${git[@]}" status --porcelain -uno . 2>/dev/null) ]]; then
			say "   note: this uses HEAD, without the uncommitted changes in $1"
		fi
	else
		need_space 600
		SOURCE_ORIGIN="a copy of $1"
		step "copying $1" copy_folder "$1"
	fi
	restore_modes
	SOURCE_ORIGIN="Linux $(source_version), $SOURCE_ORIGIN"
}

is_tree_name() {
	[[ $(row scripts/tables/trees "$1") ]]
}

# kernel_folder FOLDER: itself, or its one subfolder that has a kernel, of which
# a few files will do.
kernel_folder() {
	local found=("$1"/*/net/sched/sch_generic.c)

	[[ -e $1 ]] ||
		die "'$1' is neither a folder nor the name of a tree ($(keys scripts/tables/trees))"
	if [[ -f $1/net/sched/sch_generic.c ]]; then
		realpath -- "$1"
	elif ((${#found[@]} > 1)); then
		die "'$1' holds ${#found[@]} kernel trees: name one"
	elif [[ -f ${found[0]} ]]; then
		realpath -- "${found[0]%/net/sched/*}"
	else
		die "'$1' is not a kernel tree: it lacks net/sched/sch_generic.c"
	fi
}

# Refuses a bad TREE before anything is installed or fetched.
check_tree() {
	local folder

	! is_tree_name "$1" || return 0
	folder=$(kernel_folder "$1")
	is_kernel_tree "$folder" || die "'$1' is not a kernel tree: it lacks Makefile or Kconfig"
}

# source_open TREE: makes TREE, a name or a folder, the scratch clone's HEAD,
# and describes it in SOURCE_ORIGIN.
source_open() {
	check_tree "$1"
	need source
	cache_open
	rm -rf "$WORK/scratch"
	our_git init -q --template= "$WORK/scratch"
	if is_tree_name "$1"; then
		source_from_name "$1"
	else
		source_from_folder "$(kernel_folder "$1")"
	fi
}

# source_open_narrow NAME [PATH...]: with only these paths and those that any
# of our patches touch, git is many times faster.
source_open_narrow() {
	local SOURCE_PATHS

	mapfile -t SOURCE_PATHS < <(sed -n 's|^--- a/||p' "$ROOT"/{faults,patches/*}/*.patch | sort -u)
	SOURCE_PATHS+=(Makefile "${@:2}")
	source_open "$1"
}

source_version() {
	scratch show HEAD:Makefile | makefile_version
}

# source_checkout FOLDER INDEX: rewrites only the files that differ from HEAD,
# so that make rebuilds only what changed.
source_checkout() {
	mkdir -p "$1"
	rm -f "$2.lock"
	GIT_INDEX_FILE=$2 scratch --work-tree="$1" -c checkout.workers=0 \
		read-tree --reset -u HEAD
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the operand TREE stands for. Nothing is fetched or installed here.

# The folder in a user's tree from which tools/apply can undo its changes.
readonly JOURNAL=.unstuck-apply LANDMARK=net/sched/sch_generic.c

# is_tree_name TREE: one of scripts/tables/trees, or a release such as v4.19.325,
# unless a folder here is called that.
is_tree_name() {
	[[ ! -d $1 && ($1 =~ ^v[0-9]+\.[0-9]+(\.[0-9]+)?$ || $(row scripts/tables/trees "$1")) ]]
}

# resolve_tree NAME: prints the source's name, its Debian suite ("-" for a release
# from kernel.org), and each patch or folder of patches in order, on one line.
resolve_tree() {
	local name=$1 steps layers=()

	(cd "$ROOT/scripts" && is_tree_name "$1") ||
		die "no tree is called '$1' ($(keys scripts/tables/trees), or a release such as v4.19.325)"
	while read -ra steps <<<"$(row scripts/tables/trees "$name")" && [[ ${steps[0]-debian:} != debian:* ]]; do
		name=${steps[0]} layers=("${steps[@]:1}" "${layers[@]}")
	done
	: "${steps[0]:=-}"
	printf '%s\t%s\t%s\n' "$name" "${steps[0]#debian:}" "${layers[*]}"
}

# locate_kernel FOLDER: prints the real path of FOLDER, or of its one subfolder that
# has a kernel. A few files will do, and in a sparse checkout they need only be
# committed. While apply is at work, the landmark may have been moved aside.
locate_kernel() {
	local folder kernels=()

	[[ -e $1 ]] ||
		die "'$1' is neither a folder nor the name of a tree ($(keys scripts/tables/trees), or a release such as v4.19.325)"
	if [[ -f $1/$LANDMARK || -d $1/$JOURNAL/undo || $(git -C "$1" ls-tree HEAD "$LANDMARK" 2>/dev/null) ]]; then
		kernels=("$1")
	else
		for folder in "$1"/*/; do
			[[ ! -f $folder/$LANDMARK && ! -d $folder/$JOURNAL/undo ]] || kernels+=("$folder")
		done
	fi
	((${#kernels[@]})) || die "'$1' is not a kernel tree: it lacks $LANDMARK"
	((${#kernels[@]} == 1)) || die "'$1' holds ${#kernels[@]} kernel trees: name one"
	realpath -- "${kernels[0]}"
}

# find_kernel FOLDER: the same, but a tree that is half changed is refused.
find_kernel() {
	local folder

	folder=$(locate_kernel "$1") || exit
	[[ ! -d $folder/$JOURNAL/undo ]] ||
		die "'unstuck apply' has changed only a part of '$1': if it has stopped, run it again"
	echo "$folder"
}

# check_tree TREE: it must be a name, or a folder with a whole kernel.
check_tree() {
	local folder file

	! is_tree_name "$1" || return 0
	folder=$(find_kernel "$1") || exit
	for file in Makefile Kconfig; do
		[[ -f $folder/$file || $(git -C "$folder" ls-tree HEAD "$file" 2>/dev/null) ]] ||
			die "'$1' is not a kernel tree: it lacks Makefile or Kconfig"
	done
}

# Prints the files of a kernel that the judge reads and searches.
judged_files() {
	sed -nE 's/^read\s+(\S+).*/\1/p; t; s/^([a-z]\S*\.[ch])\s*$/\1/p' "$ROOT"/{faults/{shapes,*/rules},verify/files}
}

# Prints the files that the patches in these folders of the project touch.
patched_files() {
	(cd "$ROOT" && grep -rh --include='*.patch' '^+++ b/' "$@") | cut -c7-
}

# find_source FOLDER [PATH...]: sorts the judge's files and the PATHs into "present", and
# "hidden" for those outside a sparse checkout. One that holds no source is refused.
find_source() {
	local path state absent=()
	local -A wanted

	present=() hidden=()
	for path in $(judged_files) "${@:2}"; do wanted[$path]=1; done
	for path in "${!wanted[@]}"; do
		if [[ -f $1/$path ]]; then
			present+=("$path")
			[[ -r $1/$path ]] || die "cannot read '$path': Permission denied"
			read -r -n 50 state <"$1/$path" || true
			[[ $state != 'version https://git-lfs'* ]] || die "'$path' is a Git LFS pointer: run 'git lfs pull'"
		elif [[ -e $1/$path || -L $1/$path ]]; then
			die "cannot read '$path': it is not a file, or is a link that leads nowhere"
		else
			absent+=("$path")
		fi
	done
	((!${#absent[@]})) || while read -r state path; do
		[[ $state != S ]] || hidden+=("$path")
	done < <(git -C "$1" ls-files -t -- "${absent[@]}" 2>/dev/null)
}

# copy_source TREE FOLDER [PATH...]: FOLDER gets those files as a compiler would read
# them, be they ignored by git, converted or behind a link. What takes a while is done
# on such a copy, because the user may go on editing.
copy_source() {
	local path present hidden error

	if is_tree_name "$1"; then
		open-source --narrow "$1" "$2.clone" "${@:3}" >/dev/null
		mapfile -t present < <(judged_files)
		export_files "$2.clone" "$2" "${present[@]}" "${@:3}"
		rm -rf "$2.clone"
		return
	fi
	find_source "$1" "${@:3}"
	[[ -d $2 ]] || mkdir "$2"
	((!${#present[@]})) || error=$(cd "$1" && cp -L --parents -t "$2" -- "${present[@]}" 2>&1) ||
		{ chmod -R u+w "$2" && die "cannot copy the source: ${error%%$'\n'*}"; }
	chmod -R u+w "$2"
	for path in "${hidden[@]}"; do
		git -C "$1" cat-file --filters ":./$path" | install -D -m 644 /dev/stdin "$2/$path" ||
			die "cannot get '$path' from git"
	done
	((!${#hidden[@]})) || find_source "$2" "${@:3}"
}

# Checks the options that apply and export have in common, and puts them in "options"
# for tools/apply.
patch_options() {
	[[ -z ${opt[series]} ]] || check_series "${opt[series]}"
	[[ -z ${opt[series]} || -z ${opt[only]}${opt[severity]}${opt[upstream]} ]] ||
		die "--series does not go with --only, --severity or --upstream"
	[[ -z ${opt[upstream]} ]] || git -C "${opt[upstream]}" rev-parse --git-dir &>/dev/null ||
		die "--upstream: '${opt[upstream]}' is not a git repository"
	pass_on options series severity also upstream only checked no-tests no-build no-verify
	need-packages source
}

# copy_for_patches TREE WORK: what tools/apply needs in that folder. One of upstream's
# commits changes a file that no patch of ours does.
copy_for_patches() {
	local paths

	mapfile -t paths < <(patched_files patches)
	copy_source "$1" "$2/before" "${paths[@]}" Documentation/atomic_bitops.txt
}

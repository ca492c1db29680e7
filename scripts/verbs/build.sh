# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Build a kernel for the guest, and print the image's path.
#
# usage: unstuck build TREE [--config FILE]... [ARCH=arm64]
#
# TREE is a folder, or a name that 'unstuck tree --list' shows. Of a git tree
# HEAD is built. The build is done in the cache, and TREE is only read.
#
#   --config FILE   merge this kconfig fragment last
#   ARCH=arm64      build for that, also if set in the environment or given as
#                   --arch; CROSS_COMPILE=PREFIX names another compiler

option() {
	tree_option "$@"
}

main() {
	local tree=

	parse_arguments '--config --arch' '' "$@"
	arch_choose
	[[ $tree ]] || die "build: which tree? (see 'unstuck build --help')"
	check_tree "$tree"
	need source compile kernel
	source_open "$tree"
	heading "$SOURCE_ORIGIN"
	kernel_build "$tree"
	echo "$IMAGE"
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The modules that a user's own kernel needs in the guest.

TEST_MODULES=(af_packet sch_teql slip tun veth)

# module_add FOLDER NAME: with what it depends on. One that is not there may be
# built in; if it is not, the tests say what they miss.
module_add() {
	local file copy=modules/${2//-/_}.ko depends name

	[[ ! -e $WORK/root/$copy ]] || return 0
	file=$(find -H "$1" -regex ".*/${2//[-_]/[-_]}\.ko\(\.xz\|\.gz\|\.zst\)?" \
		-print -quit)
	[[ $file ]] || return 0
	mkdir -p "$WORK/root/modules"
	case $file in
	*.xz) xz -dc ;;
	*.gz) gzip -dc ;;
	*.zst) zstd -dc ;;
	*) cat ;;
	esac <"$file" >"$WORK/root/$copy"
	depends=$(modinfo -F depends "$WORK/root/$copy" 2>/dev/null) ||
		die "--modules: '$file' is not a module"
	for name in ${depends//,/ }; do
		module_add "$1" "$name"
	done
	guest_step module "/$copy"
}

# modules_add FOLDER NAME...
modules_add() {
	local name

	need modules
	[[ $(find -H "$1" -name '*.ko*' -print -quit) ]] ||
		die "--modules: there are no modules in '$1'"
	for name in "${TEST_MODULES[@]}" "${@:2}"; do
		module_add "$1" "$name"
	done
}

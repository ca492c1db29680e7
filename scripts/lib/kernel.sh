# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds the source in the scratch clone. Sources of one version and
# configuration share a build folder, so a patch rebuilds what it touches.

# The user's fragments, which override ours.
EXTRA_FRAGMENTS=()

add_fragment() {
	check_file --config "$1"
	local bad

	bad=$(clean_text "$1" | grep -anvE '^(#.*|CONFIG_[A-Za-z0-9_]+=.+|)$' | sed -n 1p) || true
	[[ -z $bad ]] || die "--config: line ${bad%%:*} of '$1' is not CONFIG_NAME=VALUE or a comment"
	EXTRA_FRAGMENTS+=("$1")
}

# All the options that we ask for, the last word on each.
wanted_options() {
	local file

	for file in "$ROOT"/kconfig-fragments/{,"$GUEST_ARCH"/}*.config \
		"$ROOT/selftests/net/sched/config" "${EXTRA_FRAGMENTS[@]}"; do
		clean_text "$file"
	done | sed -E 's/^(CONFIG_\w+)=n$/# \1 is not set/' | awk '
		/^(# )?CONFIG_/ && match($0, /CONFIG_[A-Za-z0-9_]+/) {
			last[substr($0, RSTART, RLENGTH)] = $0
		}
		END { for (name in last) print last[name] }' | sort
}

# kbuild BUILD_FOLDER ARGUMENT...
#
# Vendors hard-code ARCH and CROSS_COMPILE, so both go on the command line.
# Early 5.10 needs the next two with today's tools: objtool no longer builds
# without warnings, and it rejects thunk_64.o when that is empty.
kbuild() {
	env -u MAKEFLAGS -u MAKELEVEL -u KBUILD_OUTPUT -u KCONFIG_CONFIG \
		make -C "$1/src" -j "$(nproc)" ARCH="$GUEST_ARCH" CROSS_COMPILE="$GUEST_CROSS" \
		WERROR=0 OBJECT_FILES_NON_STANDARD_thunk_64.o=y \
		KBUILD_BUILD_USER=unstuck KBUILD_BUILD_HOST=unstuck "${@:2}"
}

# Options that this tree knows, and that the merge did not leave as asked.
lost_options() {
	local option name

	wanted_options | while read -r option; do
		name=${option#*CONFIG_}
		name=${name%%[ =]*}
		if [[ $option == \#* ]]; then
			grep "^CONFIG_$name=" "$1" >/dev/null || continue
		elif grep -qxF -- "$option" "$1"; then
			continue
		fi
		if scratch grep -qE "^(menu)?config $name\$" HEAD -- '*Kconfig*' ||
			{ ((${#EXTRA_FRAGMENTS[@]})) &&
				grep -qw "CONFIG_$name" -- "${EXTRA_FRAGMENTS[@]}"; }; then
			echo "CONFIG_$name"
		fi
	done
}

kernel_merge_config() {
	local dir=$1

	source_checkout "$dir/src" "$dir/index"
	# O= refuses a source that was configured in place.
	if [[ -e $dir/src/.config || -d $dir/src/include/config ||
		-d $dir/src/${GUEST_IMAGE%/boot/*}/include/generated ]]; then
		kbuild "$dir" mrproper
	fi
	kbuild "$dir" O="$dir/obj" tinyconfig
	wanted_options >"$dir/obj/wanted.config"
	(cd "$dir/obj" && "$BASH" "$dir/src/scripts/kconfig/merge_config.sh" \
		-m .config wanted.config)
	kbuild "$dir" O="$dir/obj" olddefconfig
}

kernel_configure() {
	local lost

	kernel_merge_config "$1"
	lost=$(lost_options "$1/obj/.config")
	[[ -z $lost ]] || die "these options did not survive the merge: ${lost//$'\n'/ }"
}

# kernel_make BUILD_FOLDER TITLE ENTRY
kernel_make() {
	if [[ -d $1/obj ]]; then need_space 200; else need_space 2000; fi
	step "configuring $2" kernel_configure "$1"
	step "building $2" kbuild "$1" O="$1/obj" "${GUEST_IMAGE##*/}"
	cp "$1/obj/$GUEST_IMAGE" "$3" 2>/dev/null || disk_full
	cp "$1/obj/.config" "$3/config" 2>/dev/null || disk_full
}

# The source, less what cannot change the image.
image_inputs() {
	{ scratch ls-tree HEAD && scratch ls-tree HEAD tools/; } |
		grep -vE $'\t(Documentation|MAINTAINERS|tools|tools/testing)$'
}

# Sets BUILD_FOLDER to where this source and configuration are built.
kernel_locate() {
	need kernel
	need_compiler
	BUILD_FOLDER=$CACHE/builds/$(source_version)-$({
		wanted_options
		"${GUEST_CROSS}gcc" --version
	} | digest)
}

# kernel_build TITLE: sets IMAGE. The configuration lies beside it.
kernel_build() {
	local entry

	kernel_locate
	entry=$CACHE/kernels/$({
		echo "${BUILD_FOLDER##*/}"
		image_inputs
	} | digest)
	cached "$entry" locked "${BUILD_FOLDER##*/}" kernel_make "$BUILD_FOLDER" "$1"
	IMAGE=$entry/${GUEST_IMAGE##*/}
}

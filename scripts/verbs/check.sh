# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Tell whether the running kernel strands packets.
#
# usage: unstuck check [--json] [--seconds N]
#        unstuck check --output FILE [--arch x86_64|arm64|armhf]
#
# Two threads race in a network namespace of their own. No real interface is
# touched. It needs two CPUs, and root or user namespaces.
#
#   --json          print one JSON object
#   --seconds N     try for this long; 8 by default
#   --output FILE   do not run it: write it as a static binary, for a board
#   --arch ARCH     that board's architecture; this machine's by default
#
# Exit status: 0 not seen, 1 affected, 2 usage or environment, 4 cannot tell.

option() {
	case $1 in
	--json) options+=("$1") ;;
	--seconds)
		check_number "$1" "$2" 1 3600
		options+=("$@")
		;;
	--output) output=$2 ;;
	--arch) arch=$2 ;;
	operand) bad_argument "$2" ;;
	esac
}

# Sets compiler, and installs it.
choose_compiler() {
	local purpose=

	case ${arch:-native} in
	native) compiler=gcc ;;
	x86_64 | x86-64 | amd64) compiler=x86_64-linux-gnu-gcc ;;
	arm64 | aarch64) compiler=aarch64-linux-gnu-gcc purpose=arm64 ;;
	armhf | arm) compiler=arm-linux-gnueabihf-gcc purpose=armhf ;;
	*) die "--arch takes x86_64, arm64 or armhf, not '$arch'" ;;
	esac
	if [[ ${compiler%%-*} == "$(uname -m)" ]]; then
		compiler=gcc purpose=
	fi
	need compile "$purpose"
	have "$compiler" || die "missing: $compiler"
}

main() {
	local options=() output='' arch='' compiler error

	parse_arguments '--seconds --output --arch' --json "$@"
	[[ $output || -z $arch ]] || die "--arch goes with --output"
	[[ -z $output ]] || ((!${#options[@]})) ||
		die "give ${options[0]} to the binary when you run it"
	[[ ! -d $output ]] || die "--output: '$output' is a folder"
	choose_compiler
	cache_open
	programs_build "$compiler" check
	if [[ -z $output ]]; then
		"$PROGRAMS/check" "${options[@]}"
	elif ! error=$(install -m 755 -- "$PROGRAMS/check" "$output" 2>&1); then
		die "--output: cannot write '$output': ${error##*: }"
	fi
}

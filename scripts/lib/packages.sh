# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Programs that we need: installed on Debian, named anywhere else.

# Debian leaves these out of an ordinary user's PATH, and ip and tc are there.
PATH=$PATH:/usr/sbin:/sbin

have() {
	case $1 in
	/*) [[ -e $1 ]] ;;
	*.h) gcc -E -include "$1" -x c /dev/null ;;
	*.a) [[ $(gcc -print-file-name="$1") == /* ]] ;;
	*) command -v "$1" ;;
	esac
} >/dev/null 2>&1

# The rows "needs package" that these purposes lack.
missing() {
	local purpose name package

	table scripts/tables/packages | while read -r purpose name package; do
		if [[ " $* " == *" $purpose "* ]] && ! have "$name"; then
			echo "$name $package"
		fi
	done | sort -u
}

install_packages() {
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -y -q
		-o DPkg::Lock::Timeout=300)

	((EUID == 0)) || apt=(sudo "${apt[@]}")
	# An unrelated repository may be broken; the install tells if it matters.
	"${apt[@]}" update || true
	"${apt[@]}" install --no-install-recommends "$@"
}

may_install() {
	[[ ${UNSTUCK_INSTALL:-yes} != no && -e /etc/debian_version ]] || return 1
	((EUID == 0)) || sudo -n true 2>/dev/null ||
		{ [[ -t 0 ]] && have sudo && sudo -v; }
}

# need PURPOSE...
need() {
	local lack packages

	lack=$(missing "$@")
	[[ $lack ]] || return 0
	mapfile -t packages < <(cut -d' ' -f2 <<<"$lack" | sort -u)
	if may_install; then
		cache_open
		say "   installing ${packages[*]}"
		# Not as a step: sudo needs the terminal, and dpkg must not be killed.
		install_packages "${packages[@]}" >"$WORK/apt.log" 2>&1 ||
			die "cannot install ${packages[*]}: $(first_error "$WORK/apt.log")"
		lack=$(missing "$@")
		[[ $lack ]] || return 0
	fi
	die "missing: $(cut -d' ' -f1 <<<"$lack" | paste -sd' ') (on Debian: apt-get install ${packages[*]})"
}

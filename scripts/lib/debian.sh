# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's packages, verified and fetched through an apt state of our own, and
# its kernel sources as git repositories in the cache.

# debian_mirror SUITE: the security suites have an archive of their own.
debian_mirror() {
	local suffix=

	[[ $1 != *-security ]] || suffix=-security
	if [[ ${UNSTUCK_MIRROR-} ]]; then
		echo "${UNSTUCK_MIRROR%/}$suffix"
		return
	fi
	# shellcheck disable=SC2016 # apt's own format syntax
	apt-get indextargets --no-release-info --format '$(REPO_URI)' |
		grep -E "/debian$suffix(\.list)?/?\$" | sed -n 1p | grep . ||
		die "apt has no mirror for $1: set UNSTUCK_MIRROR, or use 'unstuck tree NAME --source FILE'"
}

# debian_apt SUITE PROGRAM ARGUMENT...: apt-get or apt-cache, on SUITE alone.
# DEBIAN_ARCH asks for another architecture's packages.
debian_apt() {
	local arch=${DEBIAN_ARCH:-amd64} mirror
	local state=$WORK/apt-$1-$arch
	local options=(-o "Dir::Etc::sourcelist=$state/sources.list"
		-o Dir::Etc::sourceparts=- -o "Dir::State::lists=$state/lists"
		-o "Dir::Cache=$state/cache" -o Dir::State::status=/dev/null
		-o "APT::Architecture=$arch" -o "APT::Architectures=$arch"
		-o Acquire::Languages=none -o APT::Update::Error-Mode=any
		-o "APT::Sandbox::User=$(id -un)" -c "$state/apt.conf")

	if [[ ! -d $state ]]; then
		mirror=$(debian_mirror "$1")
		mkdir -p "$state"/{lists,cache/archives}/partial
		echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" \
			>"$state/sources.list"
		# The system's hooks tidy the system's own state.
		printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke \
			Post-Invoke-Success >"$state/apt.conf"
		apt-get "${options[@]}" -q update >&2
	fi
	"$2" "${options[@]}" "${@:3}"
}

# debian_download SUITE PACKAGE FILE
debian_download() {
	local dir

	dir=$(mktemp -d "$WORK/download-XXXX")
	(cd "$dir" && debian_apt "$1" apt-get -q download "$2")
	mv "$dir"/*.deb "$3"
}

# debian_import NAME FILE FOLDER: FILE, a .deb or a tarball, as a repository.
debian_import() {
	local name=$1 file=$2 repo=$3 top=$WORK/unpacked origin commit version

	mkdir "$top"
	if [[ $(head -c 7 "$file" | tr -d '\0') == '!<arch>' ]]; then
		have dpkg-deb || die "missing: dpkg-deb, to unpack a .deb"
		origin="Debian's $(dpkg-deb -W "$file" | tr '\t' ' ')"
		dpkg-deb --fsys-tarfile "$file" |
			tar -xO --wildcards '*/linux-source-*.tar.xz' | tar -xJ -C "$top"
	else
		origin="the tarball ${file##*/}"
		tar --force-local -xf "$file" -C "$top"
	fi
	is_kernel_tree "$top" || top=$(find "$top" -mindepth 1 -maxdepth 1 -type d -print -quit)
	is_kernel_tree "$top" || die "$origin holds no kernel tree"
	version=$(makefile_version <"$top/Makefile")
	[[ $version == "$name".* ]] || die "$origin is Linux $version, not $name"

	our_git init -q --bare --template= "$repo"
	commit=$(import_folder "$repo" "$top" "Linux $version from $origin" --force)
	our_git -C "$repo" update-ref HEAD "$commit"
	rm -rf "$WORK/unpacked"
}

debian_import_step() {
	need_space 2000
	step "unpacking $1" debian_import "$@"
}

# debian_use NAME FILE: from now on, NAME is the source in FILE.
debian_use() {
	local entry

	entry=$1-$(digest <"$2")
	cached "$CACHE/sources/$entry" debian_import_step "$1" "$2"
	ln -s "$entry" "$WORK/link"
	mv -T "$WORK/link" "$CACHE/sources/$1"
}

# debian_update NAME SUITE: from now on, NAME is what SUITE has today.
debian_update() {
	need download
	need_space 400
	step "downloading linux-source-$1" \
		debian_download "$2" "linux-source-$1" "$WORK/source.deb"
	debian_use "$1" "$WORK/source.deb"
	rm "$WORK/source.deb"
}

# debian_source NAME SUITE: sees to it that $CACHE/sources/NAME exists.
debian_source() {
	[[ -e $CACHE/sources/$1 ]] || locked "source-$1" debian_first_use "$@"
}

debian_first_use() {
	[[ -e $CACHE/sources/$1 ]] || debian_update "$@"
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The cache. An entry is made under a lock and then renamed into place, so an
# entry that exists is complete. What the user edits is kept apart from it.

# Prints the cache's path, and creates its folders.
cache_folder() {
	local cache error folder

	[[ ${XDG_CACHE_HOME-} || ${HOME-} ]] ||
		die "there is no place for the cache: set HOME or XDG_CACHE_HOME"
	cache=${XDG_CACHE_HOME:-$HOME/.cache}/unstuck
	is_real_path "$cache" || cache=$(realpath -m -- "$cache")
	if [[ $cache == *[[:space:]:\#\$%\'\"\\\;\&\|\(\)\<\>*?=\`]* ]]; then
		die "kbuild cannot work in '$cache': set XDG_CACHE_HOME to a path without blanks or shell and make syntax"
	fi
	for folder in "$cache"/{builds,kernels,locks,logs,programs,runs,sources,trees,work}; do
		[[ -d $folder ]] || error=$(mkdir -p "$folder" 2>&1) || cannot_write_cache "$cache" "$error"
	done
	echo "$cache"
}

# Prints the path of the folder for the user's own work, which may not exist yet.
# "make install PREFIX=~/.local" owns the name "unstuck" there.
data_folder() {
	[[ ${XDG_DATA_HOME-} || ${HOME-} ]] ||
		die "there is no place for your work: set HOME or XDG_DATA_HOME"
	realpath -m -- "${XDG_DATA_HOME:-$HOME/.local/share}/unstuck-work"
}

# cannot_write_data MESSAGE: that of the tool that failed.
cannot_write_data() {
	die "cannot write to '$(data_folder)': ${1##*: }; correct that, or set XDG_DATA_HOME"
}

# is_real_path PATH: realpath would not change it.
is_real_path() {
	[[ $1 == /* && $1 != */?(.|..) && ! -L $1 ]] && { [[ -z ${1%/*} ]] || is_real_path "${1%/*}"; }
}

# cannot_write_cache CACHE MESSAGE: MESSAGE is that of the tool that failed.
cannot_write_cache() {
	die "cannot write to the cache '$1': ${2##*: }; correct that, or set XDG_CACHE_HOME"
}

# Prints the path of a new folder in the cache. The caller removes it on exit.
work_folder() {
	local cache work

	cache=$(cache_folder)
	need_space 50 "$cache"
	work=$(mktemp -d "$cache/work/XXXXXXXX" 2>&1) || cannot_write_cache "$cache" "$work"
	echo "$work"
}

# Sets "work" to one that is removed on exit.
use_work_folder() {
	work=$(work_folder)
	trap 'rm -rf "$work"' EXIT
}

# need_space MEGABYTES [FOLDER [VARIABLE]]: VARIABLE is what moves FOLDER.
need_space() {
	local cache free

	cache=${2:-$(cache_folder)}
	free=$(($(stat -f -c '%a * %S' "$cache") >> 20))
	((free >= $1)) ||
		die "the disk that holds $cache is too full: $free MB free, $1 MB needed; free some space, or set ${3:-XDG_CACHE_HOME}"
}

# locked NAME COMMAND...: no other unstuck holds NAME while COMMAND runs.
locked() {
	local _cache _lock

	_cache=$(cache_folder)
	exec {_lock}>"$_cache/locks/$1"
	if ! flock -n "$_lock"; then
		say "   waiting for another unstuck ($1)"
		flock "$_lock"
	fi
	"${@:2}"
	exec {_lock}>&-
}

# cached ENTRY COMMAND...: unless ENTRY exists, COMMAND fills the folder that it
# gets as its last argument, which then becomes ENTRY. It runs in a subshell.
cached() {
	[[ -e $1 ]] || locked "${1##*/}" fill_entry "$@"
}

fill_entry() (
	[[ ! -e $1 ]] || exit 0
	_entry=$(work_folder)
	trap 'rm -rf "$_entry"' EXIT
	chmod a+rx "$_entry"
	"${@:2}" "$_entry"
	mv -T "$_entry" "$1"
)

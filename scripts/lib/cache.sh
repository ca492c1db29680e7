# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The cache. An entry is made in WORK, under a lock, and then renamed into
# place: what exists is whole.

# Sets CACHE, and WORK: a folder of this command's own that goes when it ends.
cache_open() {
	[[ -z ${WORK_OPEN-} ]] || return 0
	CACHE=$(realpath -m -- "${XDG_CACHE_HOME:-$HOME/.cache}/unstuck")
	if [[ $CACHE == *[[:space:]:\#\$%\'\"\\\;\&\|\(\)\<\>*?=\`]* ]]; then
		die "kbuild cannot work in '$CACHE': set XDG_CACHE_HOME to a path without blanks or shell and make syntax"
	fi
	if ! WORK=$(mkdir -p "$CACHE"/{builds,kernels,locks,logs,programs,runs,sources,trees,work} 2>&1 &&
		mktemp -d "$CACHE/work/XXXXXXXX" 2>&1); then
		[[ $WORK != *'No space left'* ]] || disk_full
		die "cannot write to the cache '$CACHE': ${WORK##*: }"
	fi
	WORK_OPEN=1
	at_exit cache_close
	need_space 50
}

cache_close() {
	rm -rf "$WORK"
}

free_megabytes() {
	df -Pm "$CACHE" | awk 'NR == 2 { print $4 }'
}

disk_full() {
	die "the disk that holds $CACHE is full: free some space, or set XDG_CACHE_HOME"
}

need_space() {
	local free

	free=$(free_megabytes)
	((free >= $1)) ||
		die "the disk that holds $CACHE is too full: $free MB free, $1 MB needed; free some space, or set XDG_CACHE_HOME"
}

# locked NAME COMMAND...: no other unstuck holds NAME while COMMAND runs.
locked() {
	local fd

	exec {fd}>"$CACHE/locks/$1"
	if ! flock -n "$fd"; then
		step "waiting for another unstuck ($1)" flock "$fd"
	fi
	"${@:2}"
	exec {fd}>&-
}

# cached ENTRY COMMAND...: unless ENTRY exists, COMMAND fills the folder that
# it gets as its last argument, which then becomes ENTRY.
cached() {
	[[ -e $1 ]] || locked "${1##*/}" cache_fill "$@"
}

cache_fill() {
	local new=$WORK/new-${1##*/}

	[[ ! -e $1 ]] || return 0
	mkdir "$new"
	"${@:2}" "$new"
	mv -T "$new" "$1"
}

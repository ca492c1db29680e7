# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that judge and change a user's tree. Read it after trees.sh.

export XDG_DATA_HOME="$WORK/case/my data"
TREE="my vendor's tree"

in_tree() {
	git -C "$TREE" -c user.name=User -c user.email=user@example.org "$@"
}

# plain_tree FOLDER [PATH...]: 5.10-unfixed, without git.
plain_tree() {
	small_tree 5.10-unfixed "$@"
	rm -rf "$1/.git"
}

# expect_exit STATUS ARGUMENT...
expect_exit() {
	unstuck "${@:2}"
	expect_status "$1"
}

# apply [OPTION...]: it must succeed.
apply() {
	expect_exit 0 apply --no-verify "$TREE" "$@"
}

# expect_unchanged STATUS KEYWORD [OPTION...]
expect_unchanged() {
	expect_left_alone "$TREE" "$1" "$2" apply --no-verify "$TREE" "${@:3}"
}

# From here on apply renames its files with mv.
rename_with_mv() {
	gcc -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC -o "$WORK/rename.so" "$ROOT/tests/mocks/rename.c"
	export LD_PRELOAD=$WORK/rename.so
}

# From here on the case has a cache with our compiled tools in it, and nothing else.
own_cache() {
	mkdir -p cache/unstuck/programs
	ln -s "${WORK%/work/*}"/programs/{apply,confine,extract,judge,machine}-* cache/unstuck/programs
	export XDG_CACHE_HOME=$PWD/cache
}

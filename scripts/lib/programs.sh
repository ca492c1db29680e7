# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Our C as static programs in the cache.

# programs_make COMPILER TARGET ENTRY
programs_make() {
	step "compiling $2" env -u MAKEFLAGS make -C "$3" -j "$(nproc)" \
		-f "$WORK/c/programs.mk" SRC="$WORK/c" KSELFTEST="$WORK/c" \
		CC="$1" "$2"
	rm -f "$3"/*.o
}

# programs_build COMPILER TARGET [KSELFTEST_H]: sets PROGRAMS to their folder.
# They are built from a copy, since make cannot take blanks in our own path.
programs_build() {
	rm -rf "$WORK/c"
	mkdir -p "$WORK/c/lib"
	cp "$ROOT"/selftests/net/sched/*.c "$ROOT"/scripts/*/*.c \
		"$ROOT/scripts/programs.mk" "${@:3}" "$WORK/c"
	cp "$ROOT"/selftests/net/sched/lib/*.[ch] "$WORK/c/lib"
	cp -r "$ROOT/bench" "$WORK/c"
	PROGRAMS=$CACHE/programs/$2-$({
		"$1" --version
		cat "$WORK"/c/*.* "$WORK"/c/lib/* "$WORK"/c/bench/*/*
	} | digest)
	cached "$PROGRAMS" programs_make "$1" "$2"
}

# init and the selftests, with the kselftest.h of the scratch clone's kernel.
# HOST_PROGRAMS are the same for this machine, where they list their tests.
programs_for_guest() {
	need_compiler
	scratch show HEAD:tools/testing/selftests/kselftest.h \
		>"$WORK/kselftest.h" 2>/dev/null ||
		die "this tree lacks tools/testing/selftests/kselftest.h"
	programs_build gcc guest "$WORK/kselftest.h"
	HOST_PROGRAMS=$PROGRAMS
	[[ -z $GUEST_CROSS ]] || programs_build "${GUEST_CROSS}gcc" guest "$WORK/kselftest.h"
}

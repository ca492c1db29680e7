# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Everything that the verbs share. The caller sets ROOT.

. "$ROOT/scripts/lib/common.sh"
. "$ROOT/scripts/lib/jobs.sh"
. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/packages.sh"
. "$ROOT/scripts/lib/debian.sh"
. "$ROOT/scripts/lib/source.sh"
. "$ROOT/scripts/lib/series.sh"
. "$ROOT/scripts/lib/kernel.sh"

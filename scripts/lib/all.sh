# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Everything that the verbs share. The caller sets ROOT.

. "$ROOT/scripts/lib/common.sh"
. "$ROOT/scripts/lib/options.sh"
. "$ROOT/scripts/lib/jobs.sh"
. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/packages.sh"
. "$ROOT/scripts/lib/arch.sh"
. "$ROOT/scripts/lib/debian.sh"
. "$ROOT/scripts/lib/source.sh"
. "$ROOT/scripts/lib/series.sh"
. "$ROOT/scripts/lib/marks.sh"
. "$ROOT/scripts/lib/repo.sh"
. "$ROOT/scripts/lib/kernel.sh"
. "$ROOT/scripts/lib/review.sh"
. "$ROOT/scripts/lib/programs.sh"
. "$ROOT/scripts/lib/guest.sh"
. "$ROOT/scripts/lib/modules.sh"
. "$ROOT/scripts/lib/suite.sh"
. "$ROOT/scripts/lib/virtio.sh"
. "$ROOT/scripts/lib/vfio.sh"
. "$ROOT/scripts/lib/nested.sh"

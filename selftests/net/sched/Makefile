# SPDX-License-Identifier: GPL-2.0

top_srcdir = ../../../../..

CFLAGS += -O2 -g -Wall -Wextra -D_GNU_SOURCE= -pthread

TEST_GEN_PROGS := \
	qdisc_deactivate \
	qdisc_enqueue \
	qdisc_order \
	qdisc_purge \
	qdisc_softirq \
	qdisc_stopped \
# end of TEST_GEN_PROGS

TEST_GEN_FILES := \
	matrix_check \
	matrix_device \
	matrix_gen \
	matrix_send \
	matrix_xdp \
# end of TEST_GEN_FILES

TEST_FILES := \
	matrix_devices.sh \
	matrix_events.sh \
	matrix_steps.sh \
	settings \
# end of TEST_FILES

TEST_PROGS := \
	qdisc_counters.sh \
	qdisc_estimator.sh \
# end of TEST_PROGS

# It is slow, and is about other qdiscs and drivers too. Run it by hand.
TEST_PROGS_EXTENDED := qdisc_matrix.sh

include ../../lib.mk
include lib/Makefile
include matrix/Makefile

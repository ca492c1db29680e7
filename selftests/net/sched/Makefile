# SPDX-License-Identifier: GPL-2.0

top_srcdir = ../../../../..

CFLAGS += -O2 -g -Wall -Wextra -D_GNU_SOURCE= -pthread -I../..
CFLAGS += $(shell grep -q ksft_set_plan ../../kselftest.h || \
		  echo -DKSFT_HAS_NO_PLAN)

TEST_GEN_PROGS := \
	qdisc_deactivate \
	qdisc_enqueue \
	qdisc_order \
	qdisc_purge \
	qdisc_softirq \
	qdisc_stopped \
# end of TEST_GEN_PROGS

TEST_FILES := settings

LIB_OBJS = $(patsubst lib/%.c,$(OUTPUT)/lib_%.o,$(wildcard lib/*.c))
EXTRA_CLEAN = $(LIB_OBJS)

include ../../lib.mk

$(OUTPUT)/lib_%.o: lib/%.c $(wildcard lib/*.h)
	$(CC) $(CFLAGS) -c $< -o $@

$(TEST_GEN_PROGS): $(LIB_OBJS)

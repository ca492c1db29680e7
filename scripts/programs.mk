# SPDX-License-Identifier: GPL-2.0
# Static builds of our C, into the current folder. KSELFTEST is the folder that
# holds kselftest.h, and SRC one with copies of selftests/net/sched, init.c and
# check.c.

VPATH = $(SRC) $(SRC)/lib
CFLAGS = -O2 -Wall -Wextra -D_GNU_SOURCE= -pthread -I$(SRC) -I$(KSELFTEST) \
	 $(EXTRA_CFLAGS)
LDFLAGS = -static -s -pthread

TESTS = $(basename $(notdir $(wildcard $(SRC)/qdisc_*.c)))
ENGINE = $(filter-out harness.o, \
	   $(patsubst %.c,%.o,$(notdir $(wildcard $(SRC)/lib/*.c))))

guest: init $(TESTS)

harness.o: CFLAGS += $(shell grep -q ksft_set_plan $(KSELFTEST)/kselftest.h || \
			     echo -DKSFT_HAS_NO_PLAN)
$(TESTS): %: %.o harness.o $(ENGINE)
init check: %: %.o $(ENGINE)

.PHONY: guest

# SPDX-License-Identifier: GPL-2.0
# Builds our C into the current folder; statically, what runs in a guest. SRC is
# a folder with copies of selftests/net/sched, init.c, check.c and bench, and
# KSELFTEST one that holds kselftest.h.

CFLAGS = -O2 -Wall -Wextra -D_GNU_SOURCE= -pthread -I$(SRC) -I$(KSELFTEST) \
	 $(EXTRA_CFLAGS)
LDFLAGS = -static -s -pthread

vpath %.c $(SRC) $(SRC)/lib $(SRC)/bench/guest $(SRC)/bench/report \
	  $(SRC)/bench/plugin

objects = $(patsubst %.c,%.o,$(notdir $(wildcard $(SRC)/$(1)/*.c)))

TESTS = $(basename $(notdir $(wildcard $(SRC)/qdisc_*.c)))
ENGINE = $(filter-out harness.o,$(call objects,lib))

guest: init $(TESTS)
benchmarks: init bench count.so

harness.o: CFLAGS += $(shell grep -q ksft_set_plan $(KSELFTEST)/kselftest.h || \
			     echo -DKSFT_HAS_NO_PLAN)
$(TESTS): %: %.o harness.o $(ENGINE)
init check: %: %.o $(ENGINE)
bench: $(call objects,bench/guest) $(ENGINE)

count.so: count.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<

report: $(call objects,bench/report)
	$(CC) -o $@ $^ -lgsl -lgslcblas -lm

.PHONY: benchmarks guest

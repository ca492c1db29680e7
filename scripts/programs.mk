# SPDX-License-Identifier: GPL-2.0
# Builds our C into the current folder. src/ there is a copy of the files that
# the target needs, which build-program makes.

SELFTESTS = src/selftests/net/sched
CFLAGS = -O2 -Wall -Wextra -D_GNU_SOURCE= -pthread -I$(SELFTESTS) -Isrc -Isrc/tools/lib $(UNSTUCK_CFLAGS)
COMMA = ,
LINK_STATIC = $(CC) -static -s -pthread -o $@ $^

objects = $(patsubst %.c,%.o,$(wildcard $(1)/*.c))
programs = $(basename $(notdir $(wildcard $(1)/*.c)))

TESTS = $(call programs,$(SELFTESTS))
LIBRARY = src/library.a

guest: init $(TESTS)
benchmarks: init bench count.so

$(LIBRARY): $(call objects,$(SELFTESTS)/*)
src/tools.a: $(call objects,src/tools/lib)
$(LIBRARY) src/tools.a:
	$(shell $(CC) -print-prog-name=ar) rcs $@ $^

$(TESTS): %: $(SELFTESTS)/%.o $(LIBRARY)
	$(LINK_STATIC)

$(call programs,src/tools): %: src/tools/%.o $(LIBRARY)
	$(LINK_STATIC)

# check runs the race of one selftest, and names the faults that have another.
UNTRIED = $(shell cd src/faults && grep -Lw enqueue_two_senders */facts)
src/tools/check.o: CFLAGS += -DNOT_TRIED='$(patsubst %/facts,"%"$(COMMA),$(UNTRIED))'

bench: $(call objects,src/bench/guest) src/tools/lib/netlink.o $(LIBRARY)
	$(LINK_STATIC)

# watch is also built for boards, and the rest of tools/lib needs glibc.
watch: $(call objects,src/tools/watch) src/tools/lib/netlink.o
	$(LINK_STATIC)

%.so: src/bench/plugin/%.c
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<

FOLDER = $(filter-out %/lib %/watch,$(wildcard src/tools/*))
$(notdir $(FOLDER)): $(call objects,$(FOLDER)) src/tools.a
	$(CC) -o $@ $^ $(file <src/tools/$@/libs)

.PHONY: benchmarks guest

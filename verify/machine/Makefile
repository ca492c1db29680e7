# SPDX-License-Identifier: GPL-2.0
# The machine's objects. No stack may hold more than the code puts there.

CC = gcc
CFLAGS = -O2 -Wall -Wextra -fno-pie -fno-stack-protector -fcf-protection=none \
	$(EXTRA_CFLAGS)
SPIN_FLAGS = -DSAFETY -DNOREDUCE -DNOFAIR -DNOCOMP -Dmain=spin_main

all: pan.o $(patsubst %.c,%.o,$(filter-out pan.c,$(wildcard *.c)))

pan.o: search.pml
	spin -a $<
	$(CC) -O1 -w -fno-pie $(SPIN_FLAGS) -c pan.c

.PHONY: all

# SPDX-License-Identifier: GPL-2.0
# The machine, as one object. No stack may hold more than the code puts there.

CC = gcc
CFLAGS = -O2 -flto -Wall -Wextra -fno-pie -fno-stack-protector \
	-fcf-protection=none $(UNSTUCK_CFLAGS)

machine.o: $(patsubst %.c,%.lto,$(wildcard *.c))
	$(CC) $(CFLAGS) -r -flinker-output=nolto-rel -o $@ $^

%.lto: %.c
	$(CC) $(CFLAGS) -c -o $@ $<

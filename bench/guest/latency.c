// SPDX-License-Identifier: GPL-2.0
/* Two senders send one frame each at about the same time, on an idle tap, and
 * wait to see it leave the qdisc. The next round frees a stranded one, so that
 * takes PATIENCE here, and for ever on a link that stays silent.
 */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

#define ROUNDS		25000
#define PATIENCE	0.02
#define MAX_SPINS	4000

static double latencies[2 * ROUNDS];

static void send_and_wait(struct sender *s)
{
	double start, took;
	long spins;

	for (spins = random() % MAX_SPINS; spins; spins--)
		asm volatile("");
	start = now();
	sender_send(s);
	do {
		wire_poll();
		took = now() - start;
	} while (frames_missing(s->id) && took < PATIENCE);
	latencies[2 * report->rounds + s->id] = took * 1e6;
}

static int compare(const void *a, const void *b)
{
	return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

/* The point is N for the latency that one frame in N exceeds. */
void bench_latency(void)
{
	static const int one_in[] = { 2, 10, 100, 1000, 10000, 2 * ROUNDS };
	size_t count = ARRAY_SIZE(latencies), i;

	unsetenv("NETIF");
	dev_open(DEV_TAP);
	wire_open(false);
	wire.may_reorder = true;
	race_start(2, PROTO_PACKET);
	while (report->rounds < ROUNDS)
		race_round(send_and_wait);

	qsort(latencies, count, sizeof(*latencies), compare);
	for (i = 0; i < ARRAY_SIZE(one_in); i++)
		emit("latency", one_in[i], "us",
		     latencies[count - count / one_in[i]]);
}

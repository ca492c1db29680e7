// SPDX-License-Identifier: GPL-2.0
/* Senders that enqueue at the same time: does every frame leave unaided? */
#include "lib/harness.h"
#include "lib/hunt.h"

#include <linux/pkt_sched.h>

static void race(int count, enum protocol protocol, struct hunt plan)
{
	wire_open(false);
	wire.may_repeat |= protocol == PROTO_TCP;
	race_start(count, protocol);
	hunt(&plan);
}

static void two_senders(void)
{
	race(2, PROTO_PACKET, (struct hunt){});
}

/* One on each CPU, and three even if two must share. */
static void many_senders(void)
{
	int count = cpu_count() < MAX_SENDERS ? cpu_count() : MAX_SENDERS;

	race(count < 3 ? 3 : count, PROTO_PACKET, (struct hunt){});
}

/* The second frame finds what the first left: a flag set, a frame queued. */
static void bursts(void)
{
	race(2, PROTO_PACKET, (struct hunt){ .burst = 2 });
}

static void next_pair_of_bands(void)
{
	static const int priorities[] = {
		TC_PRIO_INTERACTIVE, TC_PRIO_BESTEFFORT, TC_PRIO_BULK,
	};
	unsigned long pair = report->rounds / 1024;

	if (report->rounds % 1024)
		return;
	sender_set_priority(&senders[0], priorities[pair % 3]);
	sender_set_priority(&senders[1], priorities[pair / 3 % 3]);
}

static void bands(void)
{
	race(2, PROTO_PACKET, (struct hunt){ .prepare = next_pair_of_bands });
}

static void udp(void)
{
	race(2, PROTO_UDP, (struct hunt){});
}

static void read_peers(void)
{
	sender_drain_peers(&senders[0]);
	sender_drain_peers(&senders[1]);
}

/* How it shows in the field: small writes on several connections over an idle
 * link. TCP does not retransmit what is still in the qdisc, so they stall.
 */
static void tcp(void)
{
	race(2, PROTO_TCP, (struct hunt){ .prepare = read_peers });
}

static void next_queue_for_all(void)
{
	race_spread_queues(report->rounds / 1024, 0);
}

static void one_queue(void)
{
	race(2, PROTO_PACKET, (struct hunt){ .prepare = next_queue_for_all });
}

static void next_queue_for_each(void)
{
	race_spread_queues(report->rounds / 1024, 1);
}

static void across_queues(void)
{
	race(2, PROTO_PACKET, (struct hunt){ .prepare = next_queue_for_each });
}

static const struct scenario scenarios[] = {
	{ "enqueue_two_senders",	two_senders,	DEV_TAP,	10 },
	{ "enqueue_many_senders",	many_senders,	DEV_TAP,	5 },
	{ "enqueue_bursts",		bursts,		DEV_TAP,	5 },
	{ "enqueue_bands",		bands,		DEV_TAP,	3 },
	{ "enqueue_udp",		udp,		DEV_TAP,	3 },
	{ "enqueue_tcp",		tcp,		DEV_VETH,	3 },
	{ "enqueue_mq_children",	one_queue,	DEV_MQ,		3 },
	{ "enqueue_shared_one_queue",	one_queue,	DEV_SHARED,	3 },
	{ "enqueue_shared_all_queues",	across_queues,	DEV_SHARED,	3 },
};

int main(int argc, char **argv)
{
	return harness_main(argc, argv, scenarios, ARRAY_SIZE(scenarios));
}

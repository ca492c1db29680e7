// SPDX-License-Identifier: GPL-2.0
/* A stopped queue: it costs no softirqs while it is stalled, however the
 * senders fought over it, and all that it holds leaves once it wakes.
 */
#include "lib/harness.h"
#include "lib/softirq.h"

#define QUEUE_LENGTH	64
#define FRAMES		1024
/* More than a tx ring, and whatever is behind it, can take. */
#define MAX_FLOODS	32
#define MIN_MET		3

static void flood(struct sender *s)
{
	race_flood(s, FRAMES, false);
}

/* Floods until a whole flood has been refused: the queue is stopped. */
static bool fill(void)
{
	unsigned long before;
	int i;

	for (i = 0; i < MAX_FLOODS; i++) {
		wire_poll();
		before = wire.total;
		race_flood_overlapped();
		race_round(flood);
		wire_poll();
		if (wire.total == before)
			return true;
	}
	return false;
}

static void stall(void)
{
	unsigned long stalls = 0;
	struct qdisc root;

	must(link_set(dev.ifindex, IFLA_TXQLEN, QUEUE_LENGTH),
	     "set txqueuelen");
	wire_open(false);
	race_start(2, PROTO_PACKET);
	while (budget_left(MIN_MET)) {
		dev_stall(true);
		if (!fill())
			skip("the queue does not stop");
		report->met += race_flood_overlapped();
		softirq_expect_quiet("on a stopped queue");
		dev_stall(false);
		settle();
		expect_conserved();
		stalls++;
	}

	dev_qdisc(&root);
	note("%lu stalls, %u requeues", stalls, root.requeues);
	if (dev.kind == DEV_TEQL && !root.requeues)
		skip("no verdict: the driver never returned NETDEV_TX_BUSY");
	expect_met(MIN_MET, "both senders fought over a stopped queue");
}

/* Lets the line take all that it has, so that the queue is awake and idle. */
static void wake_up(void)
{
	settle();
	dev_service();
	sleep_ms(5 * slowness());
	softirq_flush();
}

/* The first frame stops the queue, and the second finds an empty qdisc. It has
 * to wait there, and need not be offered to the driver to find that out.
 */
static void bypass(void)
{
	unsigned int softirqs = 0, before;
	struct qdisc root;

	wire_open(false);
	race_start(1, PROTO_PACKET);
	while (budget_left(MIN_MET)) {
		wake_up();
		sender_send(&senders[0]);
		before = softirq_count();
		sender_send(&senders[0]);
		softirqs += softirq_count() - before;
		dev_qdisc(&root);
		report->rounds++;
		report->met += root.qlen == 1;
	}
	note("%u requeues and %u softirqs", root.requeues, softirqs);
	if (root.requeues)
		fail("wasted: %u requeues in %lu sends to a stopped queue",
		     root.requeues, report->rounds);
	expect_met(MIN_MET, "a frame found the queue stopped");
}

static const struct scenario scenarios[] = {
	{ "stopped_by_driver",	stall,	DEV_SLIP,	2 },
	{ "stopped_by_tx_busy",	stall,	DEV_TEQL,	2 },
	{ "stopped_bypass",	bypass,	DEV_SLIP,	1 },
	{ "stopped_ring_full",	stall,	DEV_STALLING,	3 },
};

int main(int argc, char **argv)
{
	return harness_main(argc, argv, scenarios, ARRAY_SIZE(scenarios));
}

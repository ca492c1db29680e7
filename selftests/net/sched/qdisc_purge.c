// SPDX-License-Identifier: GPL-2.0
/* Whatever takes frames out of a stalled qdisc, other than by sending them,
 * must leave its counters right. There is no race here: one round tells.
 */
#include "lib/harness.h"

#define BACKLOG		200
#define SHORT_QUEUE	50

static void stall(void)
{
	struct qdisc root;

	wire_open(false);
	race_start(1, PROTO_PACKET);
	race_flood(&senders[0], BACKLOG, false);
	if (!dev_qdisc(&root) || root.qlen <= 2 * SHORT_QUEUE)
		skip("the queue does not stop");
}

/* A kernel may reset the qdisc, which loses all of it and counts none, as when
 * the link goes down. One that keeps some frames must count the others.
 */
static void shorter_queue(void)
{
	unsigned long lost;
	struct qdisc root;

	stall();
	must(link_set(dev.ifindex, IFLA_TXQLEN, SHORT_QUEUE),
	     "shrink txqueuelen");
	dev_qdisc(&root);
	lost = settle_with_losses();
	note("%u of %d frames were kept, and %lu lost", root.qlen, BACKLOG,
	     lost);
	if (root.qlen)
		expect_conserved();
	expect_traffic();
}

/* The master stays up, and its qdisc in use. */
static void last_slave(void)
{
	stall();
	must(qdisc_replace_root(dev.peer_ifindex, "pfifo_fast"),
	     "take the slave away");
	settle_with_losses();
	expect_conserved();
}

static const struct scenario scenarios[] = {
	{ "purge_txqueuelen",	shorter_queue,	DEV_SLIP,	1 },
	{ "purge_last_slave",	last_slave,	DEV_TEQL,	1 },
};

int main(int argc, char **argv)
{
	return harness_main(argc, argv, scenarios, ARRAY_SIZE(scenarios));
}

// SPDX-License-Identifier: GPL-2.0
/* Everything that deactivates or resets a qdisc, done while it is busy. It must
 * finish without the softirq spinning, and leave a qdisc that is empty, counts
 * right and works.
 */
#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include "lib/harness.h"
#include "lib/softirq.h"

#include <linux/pkt_sched.h>

#define BACKLOG		256
#define MIN_MET		2
/* Softirqs that no frame accounts for, in one event. */
#define SOFTIRQ_SLACK	100
#define HANG_SOFTIRQS	20000
#define HANG_SECONDS	2
#define FLOOD_SECONDS	10
#define SPINS_TO_FAIL	3

struct event {
	void (*happen)(void);
	void (*recover)(void);
	unsigned int backlog;	/* BACKLOG by default */
	bool counts_drops;
};

static struct {
	const struct event *event;
	bool under_load;	/* the other senders go on through the event */
	bool begun, over;
	unsigned int softirqs;
	unsigned long tries;
	long excess;
} cycle;

/* On a sound kernel a frame causes at most one softirq in the qdisc, and one
 * more in a real driver, to free it or to wake the queue. There the backlog
 * counts too.
 */
static long excess_softirqs(void)
{
	unsigned int before = load(&cycle.softirqs);
	long softirqs = softirq_count() - before;

	return softirqs - 2 * (long)(all_tries() - load(&cycle.tries));
}

/* From here on, softirqs are held against the event. */
static void start_counting(unsigned int backlog)
{
	store(&cycle.tries, all_tries() - (dev.borrowed ? backlog : 0));
	store(&cycle.softirqs, softirq_count());
	store(&cycle.begun, true);
}

/* A spinning softirq can keep the event from ever returning. */
static void watch_event(struct sender *s)
{
	double since = now();

	while (!load(&cycle.over)) {
		if (cycle.under_load && now() - since < FLOOD_SECONDS)
			race_flood(s, 16, false);
		else
			sleep_ms(1);
		if (now() - since > HANG_SECONDS * slowness() &&
		    load(&cycle.begun) && excess_softirqs() > HANG_SOFTIRQS)
			fail("spinning: %ld idle softirqs, and no end to it",
			     excess_softirqs());
	}
}

/* Sender 1 starts a braked run, and sender 0 piles a backlog up behind it. So
 * the event finds the other CPU busy, and a failed trylock not yet made good.
 */
static void act(struct sender *s)
{
	unsigned int backlog = cycle.event->backlog ?: BACKLOG;

	if (s->id) {
		sender_send(s);
		watch_event(s);
		return;
	}
	race_await(1);
	race_flood(s, backlog, false);
	start_counting(backlog);
	cycle.event->happen();
	cycle.excess = excess_softirqs();
	store(&cycle.over, true);
}

/* Returns true if the event cost frames, and so did find the qdisc busy. */
static bool run_cycle(const struct event *event)
{
	unsigned long lost;

	cycle = (typeof(cycle)){
		.event = event,
		.under_load = report->rounds % 2,
	};
	race_round(act);
	lost = settle_with_losses();
	if (event->counts_drops)
		expect_conserved();
	if (event->recover)
		event->recover();
	expect_traffic();
	return lost;
}

static void repeat(const struct event *event)
{
	unsigned int spins = 0;
	long worst = 0;

	link_may_vanish = true;
	wire_open(true);
	race_start(2, PROTO_PACKET);
	race_brake();
	while (budget_left(MIN_MET)) {
		if (dev_is_multiqueue())
			race_spread_queues(report->rounds / 2,
					   dev.kind == DEV_SHARED);
		report->met += run_cycle(event);
		if (cycle.excess > worst)
			worst = cycle.excess;
		/* Other traffic counts too, but goes on after the event. */
		if (cycle.excess > SOFTIRQ_SLACK && softirq_is_quiet() &&
		    ++spins == SPINS_TO_FAIL)
			fail("spinning: up to %ld idle softirqs an event",
			     worst);
	}
	note("at most %ld softirqs that no frame accounts for", worst);
	expect_met(MIN_MET, "the event found frames queued");
}

static void set_down(void)
{
	unsigned long left;

	dev_set_up(false);
	wire_poll();
	left = load(&wire.total);
	softirq_flush();
	wire_poll();
	if (load(&wire.total) != left)
		fail("escaped: %lu frames left after the link was down",
		     load(&wire.total) - left);
}

static void set_up(void)
{
	dev_set_up(true);
}

static void link_down(void)
{
	repeat(&(struct event){ .happen = set_down, .recover = set_up });
}

static void lose_carrier(void)
{
	dev_set_peer_up(false);
	if (!dev_wait_carrier(false))
		fail("stuck: the link does not notice that its peer is down");
}

static void regain_carrier(void)
{
	dev_set_peer_up(true);
}

static void carrier(void)
{
	repeat(&(struct event){
		.happen = lose_carrier,
		.recover = regain_carrier,
	});
}

static void replace_root(void)
{
	must(qdisc_replace_root(dev.ifindex, "pfifo_fast"), "replace the root");
}

static void replace(void)
{
	repeat(&(struct event){ .happen = replace_root });
}

static void delete_link(void)
{
	must(link_delete(dev.ifindex), "delete the link");
	close(dev.peer_netns);
}

static void removal(void)
{
	repeat(&(struct event){ .happen = delete_link, .recover = dev_create });
}

/* A namespace cannot end while frames of its own sockets are queued. So it is
 * the peer's that ends, which takes both ends of the veth along. That takes a
 * while to begin, so the backlog has to be kept up.
 */
static void end_peer_netns(void)
{
	struct link link;

	close(dev.peer_netns);
	while (!link_get(dev.ifindex, &link)) {
		wire_poll();
		if (frames_missing(0) < BACKLOG / 2) {
			race_flood(&senders[0], BACKLOG / 2, false);
			start_counting(BACKLOG);
		}
		sleep_ms(1);
	}
	if (errno != ENODEV)
		must(-1, "read the link");
}

static void netns_exit(void)
{
	repeat(&(struct event){
		.happen = end_peer_netns,
		.recover = dev_create,
	});
}

static void shrink_queue(void)
{
	must(link_set(dev.ifindex, IFLA_TXQLEN, 8), "shrink txqueuelen");
}

static void grow_queue(void)
{
	must(link_set(dev.ifindex, IFLA_TXQLEN, 1000), "grow txqueuelen");
}

static void txqueuelen(void)
{
	repeat(&(struct event){
		.happen = shrink_queue,
		.recover = grow_queue,
	});
}

/* Grafted by hand under mq, pfifo_fast has the root lock and plain counters. */
static void txqueuelen_locked(void)
{
	__u32 mq = 1 << 16;
	int i;

	must(qdisc_replace(dev.ifindex, TC_H_ROOT, mq, "mq"), "add mq");
	for (i = 1; i <= dev.queues; i++)
		must(qdisc_replace(dev.ifindex, mq + i, 0, "pfifo_fast"),
		     "graft pfifo_fast");
	txqueuelen();
}

static int all_queues;

static void remove_queues(void)
{
	dev_set_queues(1);
}

static void restore_queues(void)
{
	dev_set_queues(all_queues);
}

/* A shared root goes on serving the remaining queue, so what it drops must be
 * counted. A real driver may drop its carrier too, and then nothing is.
 */
static void queue_count(void)
{
	all_queues = dev.queues;
	/* Under mq a flow moves to another qdisc, and may overtake itself. */
	wire.may_reorder = dev.kind == DEV_MQ;
	repeat(&(struct event){
		.happen = remove_queues,
		.recover = restore_queues,
		/* It must outlast a grace period for each queue. */
		.backlog = 3 * BACKLOG,
		.counts_drops = dev.kind == DEV_SHARED && !dev.borrowed,
	});
}

static const struct scenario scenarios[] = {
	{ "deactivate_link_down",	   link_down,	DEV_TAP,	4 },
	{ "deactivate_carrier",		   carrier,	DEV_VETH,	2 },
	{ "deactivate_replace",		   replace,	DEV_TAP,	3 },
	{ "deactivate_removal",		   removal,	DEV_VETH,	2 },
	{ "deactivate_netns_exit",	   netns_exit,	DEV_VETH,	2 },
	{ "deactivate_txqueuelen",	   txqueuelen,	DEV_TAP,	2 },
	{ "deactivate_txqueuelen_locked",  txqueuelen_locked, DEV_MQ,	2 },
	{ "deactivate_queue_count_shared", queue_count,	DEV_SHARED,	3 },
	{ "deactivate_queue_count_mq",	   queue_count,	DEV_MQ,		3 },
};

int main(int argc, char **argv)
{
	return harness_main(argc, argv, scenarios, ARRAY_SIZE(scenarios));
}

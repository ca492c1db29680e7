// SPDX-License-Identifier: GPL-2.0
/* The stand-in for a driver, which does all that drivers may do. */

/* With the step "complete" it has a ring, and tells BQL of each packet. */
struct {
	long used, cleaned, slots, bql_limit;
	long posted[SEGMENT];
	bool exists;
} tx_ring;

#define free_slots() \
	(tx_ring.slots - (READ_ONCE(tx_ring.used) - READ_ONCE(tx_ring.cleaned)))

/* A backport of netdev_queues.h may lack this one. */
#ifndef netif_txq_completed_wake
#define netif_txq_completed_wake(txq, packets, bytes, room, enough)	\
	(netdev_tx_completed_queue(txq, packets, bytes), smp_mb(),	\
	 (room) >= (enough) && netif_tx_queue_stopped(txq) ?		\
	 netif_tx_wake_queue(txq) : 0)
#endif

static void stop_queue(struct netdev_queue *txq)
{
	netif_tx_stop_queue(txq);
	/* Pairs with the wait in wake_up_queue(). */
	smp_store_release(&driver.interrupt, 1);
}

/* Drivers look again after a stop. If there is room they go on, and leave the
 * qdisc to their caller.
 */
static void stop_and_restart(struct netdev_queue *txq)
{
	netif_tx_stop_queue(txq);
	smp_mb();
	note("the driver finds room after all", 0);
	clear_bit(__QUEUE_STATE_DRV_XOFF, &txq->state);
}

/* The hardware polls, so a packet can complete as soon as BQL has counted it.
 */
static inline void post(struct netdev_queue *txq)
{
	long slot = tx_ring.used;

	if (IS_ENABLED(CONFIG_BQL) && slot > tx_ring.bql_limit &&
	    !READ_ONCE(tx_ring.cleaned))
		fail(MISDIRECTED, "a packet is sent beyond BQL's limit", 0);
	WRITE_ONCE(tx_ring.used, slot + 1);
	/* Pairs with the wait in complete(). */
	smp_store_release(&tx_ring.posted[slot], 1);
	netdev_tx_sent_queue(txq, PACKET_LEN);
	if (tx_ring.slots)
		netif_txq_maybe_stop(txq, free_slots(), 1, 1);
}

/* The CPU stays here, and completes each packet of the first queue. */
static void complete(int number)
{
	long slot;

	for (slot = 0; slot < ARRAY_SIZE(tx_ring.posted); slot++) {
		run_softirqs();
		access(OP_AWAIT, &tx_ring.posted[slot], 1, 0);
		while (bql_counted(queues) <= slot * PACKET_LEN)
			cpu_relax();
		note("an interrupt completes a packet", 0);
		progress();
		WRITE_ONCE(tx_ring.cleaned, slot + 1);
		if (tx_ring.slots)
			netif_txq_completed_wake(queues, 1, PACKET_LEN,
						 free_slots(), 1);
		else
			netdev_tx_completed_queue(queues, 1, PACKET_LEN);
	}
}

static int driver_xmit(struct sk_buff *skb, struct net_device *dev)
{
	struct netdev_queue *txq = &queues[skb->queue_mapping];
	bool more = xmit_more(skb);

	if (tx_ring.slots && !free_slots()) {
		/* netdev_queues.h allows for a wake-up that comes late. */
		netif_txq_try_stop(txq, free_slots(), 1);
		driver.expects_more = false;
		return NETDEV_TX_BUSY;
	}
	if (driver.refusals && choose()) {
		driver.refusals--;
		note("the driver refuses packet %ld", packet_of(skb)->number);
		progress();
		driver.expects_more = false;
		if (driver.stops && choose()) {
			driver.stops--;
			stop_queue(txq);
		}
		return NETDEV_TX_BUSY;
	}
	check_send(skb, txq);
	consume(packet_of(skb), driver.frees_later ? SENT : TRANSMITTED);
	if (driver.frees_later)
		dev_kfree_skb_irq(skb);
	driver.expects_more = more;
	if (tx_ring.exists) {
		post(txq);
		driver.expects_more = false;
	}
	if (driver.restarts && choose()) {
		driver.restarts--;
		stop_and_restart(txq);
	}
	if (driver.stops && choose()) {
		driver.stops--;
		driver.expects_more = false;
		stop_queue(txq);
	}
	return NETDEV_TX_OK;
}

static void wake_up_queue(int number)
{
	unsigned int i;

	access(OP_AWAIT, &driver.interrupt, 1, 0);
	note("an interrupt wakes the queue", 0);
	driver.interrupt = 0;
	for (i = 0; i < device.num_tx_queues; i++)
		netif_tx_wake_queue(&queues[i]);
}

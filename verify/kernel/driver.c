// SPDX-License-Identifier: GPL-2.0
/* The device, its driver, and what becomes of each packet. */

#define QUEUES		3
#define PACKETS		4	/* from each sender */
#define PACKET_LEN	100

struct net_device device;
struct netdev_queue queues[QUEUES];

/* The last sender is the one that left a backlog. */
struct sk_buff packets[CPUS + 1][PACKETS];

struct driver {
	long stops, refusals, restarts;	/* how many more it may make */
	long interrupt;		/* a queue is stopped, and is to be woken */
	long down;		/* dev_deactivate() has returned */
	long live_queues;
	long last[CPUS + 1];
	bool keeps_order;
} driver;

static inline void consume(struct sk_buff *skb, int fate)
{
	if (skb->fate != QUEUED)
		fail(DUPLICATED, "packet %ld is sent or freed twice",
		     skb->number);
	skb->fate = fate;
	progress();
}

static inline void kfree_skb(struct sk_buff *skb)
{
	if (!skb)
		return;
	note("packet %ld is dropped", skb->number);
	consume(skb, DROPPED);
}

static inline struct netdev_queue *pick_queue(struct sk_buff *skb)
{
	int queue = skb->wanted_queue;

	if (queue && queue >= READ_ONCE(device.real_num_tx_queues))
		queue = 0;
	skb->queue_mapping = queue;
	return &queues[queue];
}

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

static void transmit(struct sk_buff *skb, struct netdev_queue *txq)
{
	note("the driver sends packet %ld", skb->number);
	if (driver.down)
		fail(LATE, "packet %ld is sent after dev_deactivate()",
		     skb->number);
	if (txq - queues >= driver.live_queues)
		fail(LATE, "packet %ld is sent on a removed queue",
		     skb->number);
	consume(skb, TRANSMITTED);
	if (!driver.keeps_order)
		return;
	if (skb->number < driver.last[skb->sender])
		fail(REORDERED,
		     "packet %ld leaves after a later one from its sender",
		     skb->number);
	driver.last[skb->sender] = skb->number;
}

static struct sk_buff *dev_hard_start_xmit(struct sk_buff *skb,
					   struct net_device *dev,
					   struct netdev_queue *txq, int *ret)
{
	struct sk_buff *next;

	*ret = NETDEV_TX_BUSY;
	for (; skb; skb = next) {
		if (driver.refusals && choose()) {
			driver.refusals--;
			note("the driver refuses packet %ld", skb->number);
			progress();
			if (driver.stops && choose()) {
				driver.stops--;
				stop_queue(txq);
			}
			return skb;
		}
		next = skb->next;
		skb->next = NULL;
		transmit(skb, txq);
		if (driver.restarts && choose()) {
			driver.restarts--;
			stop_and_restart(txq);
		}
		if (driver.stops && choose()) {
			driver.stops--;
			stop_queue(txq);
		}
		if (next && netif_tx_queue_stopped(txq))
			return next;
	}
	*ret = NETDEV_TX_OK;
	return NULL;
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

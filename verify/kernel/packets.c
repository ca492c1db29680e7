// SPDX-License-Identifier: GPL-2.0
/* The device, and what becomes of each packet. */

#define QUEUES		3
#define PACKETS		4	/* from each sender */
#define BANDS		3
/* The last sender is the one that left a backlog. The last packet is a spare,
 * for a segment.
 */
#define SEGMENT		((CPUS + 1) * PACKETS)
#define skb_at(index)	((struct sk_buff *)chunks[FIRST_PACKET + (index)])
#define fate_at(index)	freed_chunks[FIRST_PACKET + (index)]

/* An odd one makes the machine refuse every access to the skb. One that is
 * only SENT has yet to be freed.
 */
enum fate { UNSENT, TRANSMITTED, QUEUED, DROPPED, SENT };

/* What the scenario knows of an skb, also once that is freed. */
struct packet {
	long number, sender, band, queue, may_drop, valid;
} packets[SEGMENT + 1];

struct net_device device;
struct netdev_queue queues[QUEUES];

struct driver {
	long stops, refusals, restarts;	/* how many more it may make */
	long invalid, segmented;	/* and how many more such packets */
	long interrupt;		/* a queue is stopped, and is to be woken */
	long down;		/* dev_deactivate() has returned */
	long frozen;		/* netif_tx_lock() has returned */
	long expects_more;	/* so the hardware has not been told yet */
	long live_queues, frees_later;
	long last[CPUS + 1][BANDS][QUEUES];
	bool keeps_order, loses_queues;
} driver;

#ifdef DEFINES_netdev_xmit_more
#define xmit_more(skb)		netdev_xmit_more()
#else
#define xmit_more(skb)		((skb)->xmit_more)
#endif
#define dql_of(txq)		((struct dql *)&(txq)->dql)
#ifdef CONFIG_BQL
#define bql_counted(txq)	READ_ONCE(dql_of(txq)->num_queued)
#else
#define bql_counted(txq)	UINT_MAX
#endif

static inline struct packet *packet_of(const struct sk_buff *skb)
{
	size_t offset = (char *)skb - chunks[FIRST_PACKET];

	if (offset % CHUNK_SIZE || offset / CHUNK_SIZE > SEGMENT)
		fail(CRASHED, "what is sent or freed is no packet", 0);
	return &packets[offset / CHUNK_SIZE];
}

/* Each sender has a flow of its own. */
static inline u32 flow_of(const struct sk_buff *skb)
{
	return packet_of(skb)->sender;
}

static inline void consume(const struct packet *p, enum fate fate)
{
	if (fate_at(p - packets) != QUEUED)
		fail(DUPLICATED, "packet %ld is sent or freed twice",
		     p->number);
	fate_at(p - packets) = fate;
	progress();
}

static inline void kfree_skb(struct sk_buff *skb)
{
	const struct packet *p;

	if (!skb)
		return;
	p = packet_of(skb);
	if (fate_at(p - packets) == SENT) {
		fate_at(p - packets) = TRANSMITTED;
		return;
	}
	note("packet %ld is dropped", p->number);
	consume(p, DROPPED);
	if (!p->may_drop)
		fail(LOST, "packet %ld is dropped for no reason", p->number);
}

static inline struct netdev_queue *pick_queue(struct sk_buff *skb)
{
	int queue = packet_of(skb)->queue;

	if (queue && queue >= READ_ONCE(device.real_num_tx_queues))
		queue = 0;
	skb->queue_mapping = queue;
	return &queues[queue];
}

/* The first segment's prev is the last one, as skb_segment() leaves it. */
static inline struct sk_buff *validate_packet(struct sk_buff *skb)
{
	if (driver.invalid && choose()) {
		driver.invalid--;
		note("packet %ld fails validation", packet_of(skb)->number);
		consume(packet_of(skb), DROPPED);
		return NULL;
	}
	if (driver.segmented && choose()) {
		driver.segmented = 0;
		note("packet %ld becomes two segments", packet_of(skb)->number);
		packets[SEGMENT].number = packet_of(skb)->number;
		packets[SEGMENT].sender = packet_of(skb)->sender;
		packets[SEGMENT].band = packet_of(skb)->band;
		packets[SEGMENT].queue = packet_of(skb)->queue;
		packets[SEGMENT].may_drop = packet_of(skb)->may_drop;
		packets[SEGMENT].valid = true;
		fate_at(SEGMENT) = QUEUED;
		skb_at(SEGMENT)->queue_mapping = skb->queue_mapping;
		skb->next = skb_at(SEGMENT);
		skb->prev = skb_at(SEGMENT);
	}
	packet_of(skb)->valid = true;
	return skb;
}

static inline void check_queue(struct sk_buff *skb, struct netdev_queue *txq)
{
	spinlock_t *lock = this_softnet->tx_lock;
	const struct packet *p = packet_of(skb);

	if (driver.down)
		fail(LATE, "packet %ld is sent after dev_deactivate()",
		     p->number);
	if (txq - queues >= driver.live_queues)
		fail(LATE, "packet %ld is sent on a removed queue", p->number);
	if ((lock && lock != &txq->_xmit_lock) ||
	    (txq != &queues[p->queue] && !driver.loses_queues))
		fail(MISDIRECTED, "packet %ld is sent on another's queue",
		     p->number);
	if (driver.frozen)
		fail(MISDIRECTED, "packet %ld is sent on a frozen queue",
		     p->number);
	if (test_bit(__QUEUE_STATE_DRV_XOFF, &txq->state) ||
	    (device.num_tx_queues == 1 && driver.interrupt))
		fail(MISDIRECTED, "packet %ld is sent on a stopped queue",
		     p->number);
	if (!lock && !device.lltx)
		fail(UNPROTECTED, "packet %ld is sent without the tx lock",
		     p->number);
}

static inline void check_send(struct sk_buff *skb, struct netdev_queue *txq)
{
	const struct packet *p = packet_of(skb);
	long *last = driver.last[p->sender][p->band];

	note("the driver sends packet %ld", p->number);
	check_queue(skb, txq);
	if (!p->valid || skb->next)
		fail(MISDIRECTED,
		     "packet %ld is sent unvalidated, or as part of a list",
		     p->number);
	if (!driver.keeps_order)
		return;
	/* Two queues have no order, unless one's packets move to the other. */
	last += driver.loses_queues ? 0 : p->queue;
	if (p->number < *last)
		fail(REORDERED,
		     "packet %ld leaves after a later one from its sender",
		     p->number);
	*last = p->number;
}

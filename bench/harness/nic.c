// SPDX-License-Identifier: GPL-2.0
/* A NIC with one queue, and its driver. It has no core of its own: the first
 * CPU takes an interrupt at regular times, and completes what has left by then.
 */
#include <err.h>

#include "nic.h"

struct netdev_queue txq;
__thread struct seen *seen;

static struct {
	enum link link;
	u64 interrupt_ticks;
	/* Under the tx lock. */
	u32 head ____cacheline_aligned, announced;
	u32 newest[MAX_THREADS];
	/* The interrupt's. */
	u32 tail ____cacheline_aligned;
	u64 next_interrupt ____cacheline_aligned;
	struct sk_buff *ring[RING_SIZE] ____cacheline_aligned;
} nic;

void nic_open(enum link link, u64 interrupt_ticks)
{
	nic.link = link;
	nic.interrupt_ticks = interrupt_ticks;
}

static int in_ring(void)
{
	return READ_ONCE(nic.head) - READ_ONCE(nic.tail);
}

bool nic_is_idle(void)
{
	return !in_ring();
}

int qdisc_avail_bulklimit(const struct netdev_queue *queue)
{
	int limit = nic.link == FULL_BQL ? BQL_PACKETS : RING_SIZE;

	(void)queue;
	return nic.link == FULL_RING ? 0 : (limit - in_ring()) * PACKET_BYTES;
}

static bool is_full(void)
{
	return in_ring() > (nic.link == FULL_BQL ? BQL_PACKETS : RING_SIZE - 1);
}

static int stop_bit(void)
{
	return nic.link == FULL_BQL ? STACK_XOFF : DRV_XOFF;
}

static void start_xmit(struct sk_buff *skb, bool more)
{
	if ((int)(skb->number - nic.newest[skb->sender]) <= 0)
		errx(EXIT_FAILURE, "a packet was overtaken");
	nic.newest[skb->sender] = skb->number;
	if (skb->stamp && seen->latencies < MAX_LATENCIES)
		seen->latency[seen->latencies++] = ticks() - skb->stamp;
	seen->packets++;

	work(DRIVER_INSTRUCTIONS);
	nic.ring[nic.head % RING_SIZE] = skb;
	WRITE_ONCE(nic.head, nic.head + 1);
	if (unlikely(is_full())) {
		set_bit(stop_bit(), &txq.state);
		if (!is_full())
			clear_bit(stop_bit(), &txq.state);
		more = false;
	}
	if (more)
		return;
	work(DOORBELL_INSTRUCTIONS);
	WRITE_ONCE(nic.announced, nic.head);
	/* As virtqueue_kick_prepare() has, and a write to a register costs. */
	smp_mb();
}

struct sk_buff *dev_hard_start_xmit(struct sk_buff *skb, struct net_device *dev,
				    struct netdev_queue *queue, int *ret)
{
	struct sk_buff *next;

	(void)dev;
	*ret = 0;
	for (; skb; skb = next) {
		next = skb->next;
		skb->next = NULL;
		start_xmit(skb, next);
		if (next && test_bit(DRV_XOFF, &queue->state)) {
			*ret = NETDEV_TX_BUSY;
			return next;
		}
	}
	return NULL;
}

void kfree_skb_list(struct sk_buff *skb)
{
	struct sk_buff *next;

	for (; skb; skb = next) {
		next = skb->next;
		work(COMPLETION_INSTRUCTIONS);
		WRITE_ONCE(skb->in_flight, false);
	}
}

bool nic_has_interrupt(u64 now)
{
	if (likely(now < nic.next_interrupt))
		return false;
	if (READ_ONCE(nic.announced) != nic.tail)
		return true;
	nic.next_interrupt = now + nic.interrupt_ticks;
	return false;
}

/* The driver's NAPI poll. */
void nic_poll(u64 now)
{
	u32 done = READ_ONCE(nic.announced) - nic.tail, i;
	u64 late = now - nic.next_interrupt;
	u64 left = SLOW_LINK_PACKETS +
		   SLOW_LINK_PACKETS * late / nic.interrupt_ticks;

	if (nic.link != FAST_LINK && done > left)
		done = left;
	nic.next_interrupt = now + nic.interrupt_ticks;
	for (i = 0; i < done; i++)
		kfree_skb_list(nic.ring[(nic.tail + i) % RING_SIZE]);
	WRITE_ONCE(nic.tail, nic.tail + done);

	/* Pairs with the stop in start_xmit(). */
	smp_mb();
	if (test_bit(stop_bit(), &txq.state) && !is_full() &&
	    test_and_clear_bit(stop_bit(), &txq.state))
		__netif_schedule(txq.qdisc);
}

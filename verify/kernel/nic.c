// SPDX-License-Identifier: GPL-2.0
/* Runs a real driver, which a file such as those in verify/drivers describes.
 */

static inline void nic_sent(struct sk_buff *skb)
{
	const struct packet *p = packet_of(skb);

	note("the hardware sends packet %ld", p->number);
	consume(p, SENT);
	/* Pairs with the driver's read of what the hardware has written. */
	smp_wmb();
}

static int nic_xmit(struct sk_buff *skb, struct net_device *dev)
{
	long number = packet_of(skb)->number;
	int status;

	check_send(skb, &queues[skb->queue_mapping]);
	status = NIC_XMIT(skb, dev);
	if (status != NETDEV_TX_BUSY)
		return status;
	note("the driver refuses packet %ld", number);
#ifndef NIC_MAY_REFUSE
	if (!driver.refusals--)
		fail(LATE, "the queue was not stopped in time for packet %ld",
		     number);
#endif
	return status;
}

/* The CPU stays here. It is the hardware, and also takes its interrupts. */
static void be_hardware(int number)
{
	for (;;) {
		run_softirqs();
		access(OP_AWAIT, &nic.doorbell, 1, 0);
		xchg(&nic.doorbell, 0);
		local_bh_disable();
		while (nic_send())
			;
		local_bh_enable();
	}
}

/* The CPU stays here, as the thread of a threaded NAPI does. */
static void poll_napi(int number)
{
	int budget = dev_tx_weight;

	for (;;) {
		run_softirqs();
		access(OP_AWAIT, &nic.napi_is_due, 1, 0);
		xchg(&nic.napi_is_due, 0);
		note("NAPI polls", 0);
		progress();
		local_bh_disable();
		if (nic.napi->poll(nic.napi, budget) >= budget)
			WRITE_ONCE(nic.napi_is_due, 1);
		local_bh_enable();
	}
}

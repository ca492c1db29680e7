// SPDX-License-Identifier: GPL-2.0
// source: drivers/net/ethernet/intel/igb/e1000_defines.h
// source: drivers/net/ethernet/intel/igb/e1000_82575.h
// source: drivers/net/ethernet/intel/igb/igb.h
// source: drivers/net/ethernet/intel/igb/igb_main.c
/* A wake-up that comes late lets a packet in while the ring is full. */
// scenario: send,send,send nic napi backlog=1 bulk=9 refusals=9 fifo=1

#define NIC_XMIT		igb_xmit_frame

/* The queue stops after two packets, and is woken when the ring is empty. */
#define DESCRIPTORS		6
#define MAX_SKB_FRAGS		0
#define TX_WAKE_THRESHOLD	5

#define igb_tso(...)		0
#define igb_tx_csum(...)

#include "tree.c"

static union e1000_adv_tx_desc descriptors[DESCRIPTORS];
static struct igb_tx_buffer buffers[DESCRIPTORS];
static struct igb_adapter adapter;
static struct igb_q_vector vector;
static struct igb_ring ring;
static long head, tail;

static int poll(struct napi_struct *napi, int budget)
{
	if (!igb_clean_tx_irq(&vector, budget))
		return budget;
	napi_complete_done(napi, 0);
	return 0;
}

static void nic_set_up(struct net_device *dev)
{
	netdev_priv(dev) = &adapter;
	adapter.num_tx_queues = 1;
	adapter.tx_ring[0] = &ring;
	vector.adapter = &adapter;
	vector.tx.ring = &ring;
	vector.tx.work_limit = IGB_DEFAULT_TX_WORK;
	ring.netdev = dev;
	ring.desc = descriptors;
	ring.tx_buffer_info = buffers;
	ring.count = DESCRIPTORS;
	ring.tail = &tail;
	add_napi(&vector.napi, poll);
	show(ring.next_to_use);
	show(ring.next_to_clean);
}

static bool nic_send(void)
{
	if (head == READ_ONCE(tail))
		return false;
	nic_sent(buffers[head].skb);
	descriptors[head].wb.status = E1000_TXD_STAT_DD;
	head = (head + 1) % DESCRIPTORS;
	napi_schedule(&vector.napi);
	return true;
}

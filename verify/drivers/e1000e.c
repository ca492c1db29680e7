// SPDX-License-Identifier: GPL-2.0
// source: drivers/net/ethernet/intel/e1000e/defines.h
// source: drivers/net/ethernet/intel/e1000e/hw.h
// source: drivers/net/ethernet/intel/e1000e/e1000.h
// source: drivers/net/ethernet/intel/e1000e/netdev.c
/* A wake-up that comes late lets a packet in while the ring is full. */
// scenario: send,send,send nic napi backlog=1 bulk=9 refusals=9 fifo=1

#define NIC_XMIT		e1000_xmit_frame

/* The queue stops after two packets, and is woken when the ring is empty. */
#define DESCRIPTORS		7
#define MAX_SKB_FRAGS		0
#define TX_WAKE_THRESHOLD	6

#define e1000_tso(...)		0
#define e1000_tx_csum(...)	false

#include "tree.c"

static struct e1000_tx_desc descriptors[DESCRIPTORS];
static struct e1000_buffer buffers[DESCRIPTORS];
static struct e1000_adapter adapter;
static struct e1000_ring ring;
static long head, tail;

static int poll(struct napi_struct *napi, int budget)
{
	if (!e1000_clean_tx_irq(&ring))
		return budget;
	napi_complete_done(napi, 0);
	return 0;
}

static void nic_set_up(struct net_device *dev)
{
	netdev_priv(dev) = &adapter;
	adapter.netdev = dev;
	adapter.tx_ring = &ring;
	adapter.tx_fifo_limit = PAGE_SIZE;
	ring.adapter = &adapter;
	ring.desc = descriptors;
	ring.buffer_info = buffers;
	ring.count = DESCRIPTORS;
	ring.tail = &tail;
	add_napi(&adapter.napi, poll);
	show(ring.next_to_use);
	show(ring.next_to_clean);
}

static bool nic_send(void)
{
	if (head == READ_ONCE(tail))
		return false;
	nic_sent(buffers[head].skb);
	descriptors[head].upper.data = E1000_TXD_STAT_DD;
	head = (head + 1) % DESCRIPTORS;
	napi_schedule(&adapter.napi);
	return true;
}

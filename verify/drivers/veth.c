// SPDX-License-Identifier: GPL-2.0
// source: drivers/net/veth.c
// scenario: send,send,send nic napi backlog=1 quota=1 fifo=1
// scenario: send,send,send nic napi
/* The peer has NAPI, and takes the place of the hardware. */

#ifndef DEFINES_qdisc_txq_has_no_queue
#error this veth never stops its queue
#endif

#define NIC_XMIT			veth_xmit
#define NIC_MAY_REFUSE

#define veth_skb_is_eligible_for_gro(...) true
#define __dev_forward_skb(...)		0
#define __netif_rx(skb)			unmodelled("a peer without NAPI")
#define netif_receive_skb(skb)		unmodelled("the peer's stack")
#define __skb_push(...)
#define veth_xdp_rcv_skb(rq, skb, ...)	(nic_sent(skb), kfree_skb(skb), NULL)
#define xdp_set_return_frame_no_direct()
#define xdp_clear_return_frame_no_direct()

#include "tree.c"

static struct veth_priv own, other;
static struct net_device peer;
static struct veth_rq rq;

static void nic_set_up(struct net_device *dev)
{
	dev->lltx = true;
	dev->features = NETIF_F_LLTX;
	netdev_priv(dev) = &own;
	netdev_priv(&peer) = &other;
	own.peer = &peer;
	other.peer = dev;
	other.rq = &rq;
	peer.real_num_rx_queues = 1;
	rq.dev = &peer;
	rq.napi = &rq.xdp_napi;
	ptr_ring_init(&rq.xdp_ring, 2, GFP_KERNEL);
	add_napi(&rq.xdp_napi, veth_poll);
	show(rq.rx_notify_masked);
}

static bool nic_send(void)
{
	return false;
}

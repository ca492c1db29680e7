// SPDX-License-Identifier: GPL-2.0
// source: include/linux/virtio.h drivers/virtio/virtio_ring.c
// source: drivers/net/virtio_net.c
/* A split ring, with and without event indices, and with and without napi_tx.
 * The ring's code is the tree's, but for the descriptors.
 */
#include <linux/virtio_ring.h>

#define NIC_XMIT			start_xmit

#ifndef NO_NAPI_TX
#define NO_NAPI_TX			key_is_on(KEY_no_napi_tx)
#endif

/* The queue stops after two packets, each of which takes two descriptors. */
#define SLOTS				2
#define MAX_SKB_FRAGS			0

#define cpu_to_virtio16(vdev, x)	(x)
#define virtio16_to_cpu(vdev, x)	(x)
#define virtio32_to_cpu(vdev, x)	(x)
#define virtio_mb(weak)			smp_mb()
#define virtio_rmb(weak)		smp_rmb()
#define virtio_store_mb(weak, p, x)	smp_store_mb(*(p), x)
#define virtqueue_kick_prepare(vq)	true
#define virtqueue_notify(vq)		(ring_doorbell(), true)
#define detach_buf_split(ring, ...)	((ring)->vq.num_free += 2)
#define nf_reset_ct			nothing
#define skb_orphan_frags		nothing
#define IRQ_NONE			0
#define IRQ_HANDLED			1

/* Later kernels mark a packet that has no socket in its pointer's low bits. */
#ifdef DEFINES_VIRTIO_ORPHAN_FLAG
#define ORPHAN				VIRTIO_ORPHAN_FLAG
#else
#define ORPHAN				1
#endif
#define xmit_skb(sq, skb, ...) \
	add_buffer((void *)(skb) + (__VA_ARGS__ + 0) * ORPHAN)

static int add_buffer(void *buffer);

#include "tree.c"

static struct vring_desc_state_split slots[SLOTS];
static struct vring_virtqueue ring;
static struct virtio_device vdev;
static struct virtnet_info vi;
static struct send_queue sq;
static struct vring_avail *avail;
static struct vring_used *used;

static int add_buffer(void *buffer)
{
	if (ring.vq.num_free < 2)
		return -ENOSPC;
	ring.vq.num_free -= 2;
	slots[avail->idx % SLOTS].data = buffer;
	/* Pairs with the read in nic_send(). */
	smp_store_release(&avail->idx, ++ring.split.avail_idx_shadow);
	return 0;
}

static void nic_set_up(struct net_device *dev)
{
	avail = kzalloc(64);
	used = kzalloc(64);
	used->ring[1].id = 1;
	ring.split.vring = (struct vring){ SLOTS, NULL, avail, used };
	ring.split.desc_state = slots;
	ring.event = !key_is_on(KEY_no_event_idx);
	ring.vq.callback = skb_xmit_done;
	ring.vq.vdev = &vdev;
	ring.vq.index = 1;
	ring.vq.num_free = 2 * SLOTS;
	netdev_priv(dev) = &vi;
	vdev.priv = &vi;
	vi.dev = dev;
	vi.sq = &sq;
	vi.curr_queue_pairs = 1;
	sq.vq = &ring.vq;
	sq.napi.weight = !NO_NAPI_TX;
	add_napi(&sq.napi, virtnet_poll_tx);
	show(used->idx);
	show(avail->flags);
	show(avail->ring[SLOTS]);
}

static bool nic_send(void)
{
	u16 at = used->idx;

	if (at == READ_ONCE(avail->idx))
		return false;
	nic_sent((void *)((long)slots[at % SLOTS].data & ~ORPHAN));
	/* Pairs with the driver's barrier after it has enabled the callback. */
	smp_store_mb(used->idx, at + 1);
	if (ring.event ? READ_ONCE(avail->ring[SLOTS]) == at :
			 !READ_ONCE(avail->flags))
		vring_interrupt(0, &ring.vq);
	return true;
}

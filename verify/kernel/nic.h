/* SPDX-License-Identifier: GPL-2.0 */
/* The stand-in for what a real driver uses: DMA, registers and NAPI. */

#define real_driver			nic.napi

/* The hardware reads a packet through the driver's own pointer to it. */
#define dma_addr_t			u64
#define dma_map_single(...)		0
#define dma_mapping_error(...)		false
#define dma_unmap_len(...)		0
#define dma_unmap_addr_set		nothing
#define dma_unmap_len_set		nothing
#define dma_unmap_page			nothing
#define dma_unmap_single		nothing
#define DEFINE_DMA_UNMAP_ADDR(name)
#define DEFINE_DMA_UNMAP_LEN(name)
#define dma_rmb				smp_rmb
#define dma_wmb				smp_wmb
#define cpu_to_le16(x)			(x)
#define cpu_to_le32(x)			(x)
#define cpu_to_le64(x)			(x)
#define le16_to_cpu(x)			(x)
#define le32_to_cpu(x)			(x)
#define __iomem

/* A packet is linear, long enough, and has no tag and no socket. */
#define skb_frag_size(...)		unmodelled("a fragment")
#define skb_frag_dma_map		skb_frag_size
#define skb_orphan(skb)			(nic.orphans = true)
#define skb_put_padto(...)		0
#define skb_vlan_tag_present(skb)	false
#define vlan_get_protocol(skb)		0
#define pskb_may_pull(...)		true
#define dev_consume_skb_any(skb)	kfree_skb(skb)
#define dev_kfree_skb_any(skb)		kfree_skb(skb)
#define napi_consume_skb(skb, budget)	kfree_skb(skb)
#define netdev_priv(dev)		((dev)->private)

#define NAPI_SCHED	1
#define NAPI_MISSED	2

struct napi_struct {
	unsigned long state;
	int (*poll)(struct napi_struct *napi, int budget);
	int weight;
	MORE_napi_struct
};

struct {
	long doorbell, napi_is_due;
	long orphans;	/* so no socket waits for a packet to be freed */
	struct napi_struct *napi;
} nic;

#define ring_doorbell()		smp_store_release(&nic.doorbell, 1)
#define writel(value, p) \
	(smp_store_release((u32 *)(p), value), ring_doorbell())
#define __napi_schedule(napi) \
	(note("NAPI is scheduled", 0), smp_store_release(&nic.napi_is_due, 1))
#define napi_schedule(napi) \
	(napi_schedule_prep(napi) && __napi_schedule(napi))

static inline bool napi_schedule_prep(struct napi_struct *napi)
{
	unsigned long old = READ_ONCE(napi->state);

	while (!try_cmpxchg(&napi->state, &old,
			    old ? NAPI_SCHED | NAPI_MISSED : NAPI_SCHED))
		;
	return !old;
}

static inline bool napi_complete_done(struct napi_struct *napi, int work)
{
	unsigned long old = READ_ONCE(napi->state);

	while (!try_cmpxchg(&napi->state, &old,
			    old & NAPI_MISSED ? NAPI_SCHED : 0))
		;
	if (old & NAPI_MISSED)
		__napi_schedule(napi);
	return !(old & NAPI_MISSED);
}

/* For a driver's file. The manual describes these. */
#define show(place)	name_place(&(place), sizeof(place), #place)

static inline void nic_sent(struct sk_buff *skb);

static void add_napi(struct napi_struct *napi,
		     int (*poll)(struct napi_struct *napi, int budget))
{
	napi->poll = poll;
	nic.napi = napi;
	name_place(&napi->state, sizeof(napi->state), "NAPI");
}

/* SPDX-License-Identifier: GPL-2.0 */
/* The stand-in for packets, devices and the stack around the qdisc. A member
 * that a tree uses and that is not here is added as MORE_*, and starts as zero.
 */

enum skb_drop_reason { SKB_NOT_DROPPED_YET };

struct sk_buff {
	struct sk_buff *next, *prev;
	struct llist_node ll_node;
	struct net_device *dev;
	struct sock *sk;
	char cb[48] __attribute((aligned(8)));
	unsigned int len, priority;
	u16 queue_mapping;
	u8 fclone, ip_summed, xmit_more;
	refcount_t users;
	MORE_sk_buff
};

struct sk_buff_list {
	struct sk_buff *next, *prev;
};

struct sk_buff_head {
	struct sk_buff *next, *prev;
	u32 qlen;
	spinlock_t lock;
};

#define PACKET_LEN	100

struct netdev_queue {
	struct net_device *dev;
	struct Qdisc *qdisc, *qdisc_sleeping;
	spinlock_t _xmit_lock;
	unsigned long state, trans_start;
	struct { long room[20]; } dql;	/* for the tree's struct dql */
	MORE_netdev_queue
	int xmit_lock_owner;
};

struct net_device_ops {
	int (*ndo_start_xmit)(struct sk_buff *skb, struct net_device *dev);
	MORE_net_device_ops
};

struct net_device {
	const struct net_device_ops *netdev_ops;
	struct netdev_queue *_tx;
	void *private;
	struct Qdisc *qdisc;
	struct list_head close_list, ptype_all;
	spinlock_t tx_global_lock, watchdog_lock;
	unsigned int flags, priv_flags, features, lltx, tx_queue_len;
	unsigned int num_tx_queues, real_num_tx_queues, num_tc;
	unsigned int real_num_rx_queues;
	enum {
		NETREG_UNINITIALIZED, NETREG_REGISTERED, NETREG_UNREGISTERING
	} reg_state;
	atomic_long_t tx_dropped;
	unsigned long state;
	int watchdog_timer, nd_net;
	MORE_net_device
};

struct skb_shared_info {
	u8 tx_flags, nr_frags;
	u16 gso_size;
	MORE_skb_shared_info
};

struct gnet_stats_queue { u32 qlen, backlog, drops, requeues, overlimits; };
struct gnet_stats_basic_packed { u64 bytes, packets; };
struct gnet_stats_basic_sync { u64 bytes, packets; };
struct gnet_stats_basic_cpu { struct gnet_stats_basic_packed bstats; };

#define IFF_UP			1
#define NETIF_F_LLTX		1
#define IFNAMSIZ		16
#define netdevice_tracker	struct lock_class_key

struct { int dev_tx_weight, qdisc_max_burst; } net_hotdata = { 0, 1000 };
struct skb_shared_info plain_packet;
int dev_tx_weight;

/* The scenario defines these. */
static inline struct sk_buff *validate_packet(struct sk_buff *skb);
static inline struct netdev_queue *pick_queue(struct sk_buff *skb);
static inline void kfree_skb(struct sk_buff *skb);
static inline u32 flow_of(const struct sk_buff *skb);

static inline void kfree_skb_list(struct sk_buff *skb)
{
	struct sk_buff *next;

	for (; skb; skb = next) {
		next = skb->next;
		kfree_skb(skb);
	}
}

static inline void rtnl_kfree_skbs(struct sk_buff *skb, struct sk_buff *last)
{
	if (skb && last) {
		last->next = NULL;
		kfree_skb_list(skb);
	}
}

#define __kfree_skb(skb)			kfree_skb(skb)
#define __kfree_skb_defer(skb)			kfree_skb(skb)
#define __kfree_skb_flush			nothing
#define __napi_kfree_skb(skb, reason)		kfree_skb(skb)
#define consume_skb(skb)			kfree_skb(skb)
#define kfree_skb_reason(skb, ...)		kfree_skb(skb)
#define kfree_skb_list_reason(skb, ...)		kfree_skb_list(skb)
#define __tcf_kfree_skb_list(skb, ...)		kfree_skb_list(skb)
#define netdev_pick_tx(dev, skb, ...)		pick_queue(skb)
#define netdev_core_pick_tx(dev, skb, ...)	pick_queue(skb)
#define validate_xmit_skb(skb, ...)		validate_packet(skb)
#define dev_nit_active(dev)			false
#define dev_nit_active_rcu(dev)			false
#define skb_shinfo(skb)				(&plain_packet)
#define skb_get_hash(skb)			flow_of(skb)
#define xfrm_offload(skb)			false
#define dev_ingress_queue(dev)			NULL
#define netdev_alloc_pcpu_stats(type)		alloc_percpu(type)
#define rtnl_is_locked()			true
#define from_cleanup_net()			false
#define del_timer(timer)			false
#define timer_delete(timer)			false

/* A qdisc has no filters, and nobody asks for it by its handle. */
#define nla_data(attribute)			((void *)(attribute))
#define nla_len(attribute)			INT_MAX
#define psched_mtu(dev)				1514
#define tcf_block_get(...)			0
#define tcf_block_put				nothing
#define tcf_classify(...)			(-1)
#define tcf_classify_qdisc(...)			(-1)
#define qdisc_hash_add				nothing
#define sch_tree_lock				nothing
#define sch_tree_unlock				nothing

/* Only a device without a qdisc, or one with egress hooks, gets to these. */
#define sch_handle_egress(...)	((void *)unmodelled("sch_handle_egress()"))
#define dev_xmit_recursion()		unmodelled("dev_xmit_recursion()")
#define dev_xmit_recursion_inc		dev_xmit_recursion
#define dev_xmit_recursion_dec		dev_xmit_recursion
#define netif_tx_owned(txq, cpu)	unmodelled("netif_tx_owned()")
#define dev_queue_xmit_nit(...)		unmodelled("a packet socket")
#define mq_qdisc_ops			(*(struct Qdisc_ops *)unmodelled("mq"))
#define attach_default_qdiscs(dev)	unmodelled("attach_default_qdiscs()")
#define netif_setup_tc(...)		unmodelled("netif_setup_tc()")

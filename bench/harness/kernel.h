/* SPDX-License-Identifier: GPL-2.0 */
/* What the tree's run and ring code needs of a kernel. Whatever is defined here
 * is not taken from the tree. Atomics and barriers are those of x86-64.
 */
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include <linux/pkt_sched.h>

#include "locking.h"

#define u8			uint8_t
#define u16			uint16_t
#define u32			uint32_t
#define u64			uint64_t
#define gfp_t			int
#define refcount_t		int
#define atomic_t		int
#define atomic_long_t		long
#define netdevice_tracker	struct lock_class_key
#define seqcount_t		unsigned int
#define net_seqlock_t		seqcount_t

#define MAX_THREADS		64
#define SMP_CACHE_BYTES		64
#define KMALLOC_MAX_SIZE	(1 << 22)
#define IS_ENABLED(option)	false
#define GFP_KERNEL		0
#define __GFP_ZERO		0
#define NET_XMIT_SUCCESS	0
#define NET_XMIT_DROP		1
#define NET_XMIT_MASK		0xf
#define NETDEV_TX_BUSY		0x10
#define SKB_FCLONE_UNAVAILABLE	0

#define __rcu
#define __percpu
#define __read_mostly
#define __latent_entropy
#define __cacheline_group_begin(name)	char name##_begin[0]
#define __cacheline_group_end(name)	char name##_end[0]
#define ____cacheline_aligned		__attribute((aligned(SMP_CACHE_BYTES)))
#define ____cacheline_aligned_in_smp	____cacheline_aligned
#define BIT(n)				(1UL << (n))
#define prefetch(p)			__builtin_prefetch(p)
#define prefetchw(p)			asm("prefetchw %0" :: "m" (*(p)))
#define data_race(x)			(x)
#define rcu_dereference_bh(p)		READ_ONCE(p)

struct lock_class_key {};
struct hlist_node { void *next, *pprev; };
struct rcu_head { void *next, *func; };
struct llist_node { struct llist_node *next; };
struct llist_head { struct llist_node *first; };
struct gnet_stats_basic_packed { u64 bytes, packets; };
struct gnet_stats_basic_sync { u64 bytes, packets; };
struct gnet_stats_basic_cpu { struct gnet_stats_basic_packed bstats; };
struct gnet_stats_queue { u32 qlen, backlog, drops, requeues, overlimits; };
struct Qdisc_ops {};
struct netlink_ext_ack;
struct nlattr;
struct softirq_action;

struct sk_buff {
	struct sk_buff *next, *prev;
	struct llist_node ll_node;
	char cb[48];
	u32 len, priority, sender, number;
	u64 stamp;
	u8 fclone;
	bool in_flight;
} ____cacheline_aligned;

struct sk_buff_head {
	struct sk_buff *next, *prev;
	u32 qlen;
	spinlock_t lock;
};

struct net_device {
	unsigned int tx_queue_len;
	struct netdev_queue *tx;
};

/* With the kernel's cache lines. */
struct netdev_queue {
	struct net_device *dev;
	struct Qdisc *qdisc;
	spinlock_t _xmit_lock ____cacheline_aligned;
	unsigned long state;
};

enum { DRV_XOFF, STACK_XOFF };

struct softnet_data {
	struct Qdisc *output_queue, **output_queue_tailp;
	struct sk_buff *completion_queue;
};

/* Each thread has a copy of this, cpu_offset bytes after the first. */
struct per_cpu {
	struct softnet_data softnet;	/* first */
	struct gnet_stats_queue qstats;
	u64 bstats[2];
	bool softirq_pending, in_softirq;
} __attribute((aligned(4096)));

extern __thread long cpu_offset;
extern struct per_cpu cpus[];
extern struct softnet_data softnet_data __asm("cpus");

#define this_cpu_ptr(p)		((__typeof(&*(p)))((char *)(p) + cpu_offset))
#define this_cpu_add(x, n)	(*this_cpu_ptr(&(x)) += (n))
#define this_cpu_sub(x, n)	this_cpu_add(x, -(n))
#define this_cpu_inc(x)		this_cpu_add(x, 1)
#define this_cpu_dec(x)		this_cpu_add(x, -1)
#define raise_softirq_irqoff(n)	(this_cpu_ptr(cpus)->softirq_pending = true)

/* The device has one queue. */
#define HARD_TX_LOCK(dev, txq, cpu)		spin_lock(&(txq)->_xmit_lock)
#define HARD_TX_UNLOCK(dev, txq)		spin_unlock(&(txq)->_xmit_lock)
#define netdev_get_tx_queue(dev, index)		((dev)->tx + (index))
#define skb_get_tx_queue(dev, skb)		((dev)->tx)
#define skb_get_queue_mapping(skb)		0
#define netdev_cap_txqueue(dev, index)		(index)
#define netif_xmit_stopped(txq)			(READ_ONCE((txq)->state) & 3)
#define netif_xmit_frozen_or_stopped(txq)	(READ_ONCE((txq)->state) & 7)
#define dev_xmit_complete(rc)			((rc) < NET_XMIT_MASK)
#define validate_xmit_skb_list(skb, dev, again)	(skb)
#define xfrm_offload(skb)			false
#define need_resched()				false

struct sk_buff *dev_hard_start_xmit(struct sk_buff *skb, struct net_device *dev,
				    struct netdev_queue *txq, int *ret);
int qdisc_avail_bulklimit(const struct netdev_queue *txq);
void kfree_skb_list(struct sk_buff *skb);

static inline void __skb_queue_before(struct sk_buff_head *list,
				      struct sk_buff *next, struct sk_buff *skb)
{
	skb->next = next;
	skb->prev = next->prev;
	WRITE_ONCE(skb->prev->next, skb);
	next->prev = skb;
	list->qlen++;
}

static inline struct sk_buff *__skb_dequeue(struct sk_buff_head *list)
{
	struct sk_buff *skb = list->next;

	if (!list->qlen)
		return NULL;
	WRITE_ONCE(list->next, skb->next);
	skb->next->prev = (void *)list;
	skb->next = NULL;
	list->qlen--;
	return skb;
}

static inline void skb_queue_splice(struct sk_buff_head *from,
				    struct sk_buff_head *to)
{
	struct sk_buff *first = to->next, *skb;

	while ((skb = __skb_dequeue(from)))
		__skb_queue_before(to, first, skb);
}

#define __skb_queue_tail(list, skb) \
	__skb_queue_before(list, (void *)(list), skb)

#define alloc_hooks(call)			(call)
#define qdisc_priv(q)				((void *)((q) + 1))
#define pfifo_fast_ops				fifo_ops
#define kfree_skb_list_reason(skb, reason)	kfree_skb_list(skb)
#define tcf_get_drop_reason(skb)		0
#define __tcf_kfree_skb_list(skb, ...)		kfree_skb_list(skb)
#define kvmalloc_array(n, size, gfp)		calloc(n, size)
#define kvmalloc_array_noprof(n, size, gfp)	calloc(n, size)
#define skb_array_init(a, n, gfp) \
	ptr_ring_init(&(a)->ring, n, gfp)
#define bstats_update(stats, skb) \
	((stats)->bytes += (skb)->len, (stats)->packets++)
#define u64_stats_add(counter, n)		(*(counter) += (n))
#define skb_mark_not_on_list(skb)		((skb)->next = NULL)
#define skb_queue_empty(list)	(READ_ONCE((list)->next) == (void *)(list))
#define skb_queue_empty_lockless(list)		skb_queue_empty(list)
#define skb_peek(list)		(skb_queue_empty(list) ? NULL : (list)->next)
#define llist_empty(list)			(!READ_ONCE((list)->first))
#define __skb_queue_head_init(list) \
	((list)->qlen = 0, (list)->next = (list)->prev = (void *)(list))
#define raw_read_seqcount(count)		READ_ONCE(*(count))
#define raw_write_seqcount_begin(count) \
	WRITE_ONCE(*(count), *(count) + 1)
#define write_seqcount_end(count)		raw_write_seqcount_begin(count)

/* These cost nothing, or next to nothing, in a production kernel. */
#define BUILD_BUG_ON(...)
#define DEBUG_NET_WARN_ON_ONCE(...)
#define WARN_ON(...)
#define local_irq_disable()
#define local_irq_enable()
#define local_irq_restore(...)
#define local_irq_save(...)
#define net_warn_ratelimited(...)
#define preempt_check_resched_rt()
#define qdisc_calculate_pkt_len(...)
#define rcu_read_lock()
#define rcu_read_unlock()
#define seqcount_acquire(...)
#define skb_set_queue_mapping(...)
#define tcf_set_drop_reason(...)
#define tcf_set_qdisc_drop_reason(...)
#define trace_consume_skb(...)
#define trace_kfree_skb(...)
#define trace_qdisc_dequeue(...)
#define trace_qdisc_enqueue(...)
#define u64_stats_update_begin(...)
#define u64_stats_update_end(...)
#define xfrm_dev_backlog(...)

/* For faults/mutants.patch. */
#define DEFINE_PER_CPU(type, name)	__thread type name
#define __this_cpu_read(x)		(x)
#define __this_cpu_write(x, value)	((x) = (value))
#define in_serving_softirq()		(this_cpu_ptr(cpus)->in_softirq)

/* Locked qdiscs and deferred frees do not happen here. */
#define unreached(...)			(abort(), NULL)
#define __clear_bit			unreached
#define __kfree_skb			unreached
#define __kfree_skb_defer		unreached
#define __kfree_skb_flush		unreached
#define __napi_kfree_skb		unreached
#define __test_and_set_bit		unreached
#define atomic_long_inc_return(...)	(abort(), 0)
#define atomic_long_set			unreached
#define get_kfree_skb_cb(skb)		((struct { int reason; } *)NULL)
#define kfree_skb_reason		unreached
#define llist_del_all			unreached
#define llist_for_each_entry_safe(...)	while (unreached())
#define llist_next			unreached
#define llist_reverse_order		unreached
#define smp_processor_id()		(abort(), 0)
#define try_cmpxchg			unreached
#define SKB_CONSUMED			0
#define SKB_REASON_CONSUMED		0

static const struct Qdisc_ops fifo_ops;
static const int dev_tx_weight = 64;
static const struct {
	int dev_tx_weight, qdisc_max_burst;
} net_hotdata = { 64, 1000 };

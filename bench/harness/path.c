// SPDX-License-Identifier: GPL-2.0
/* A tree's own __dev_xmit_skb(), pfifo_fast and net_tx_action(), on our NIC. */
#include <err.h>
#include <string.h>

#include "path.h"
#include "tree.c"

struct per_cpu cpus[MAX_THREADS];
__thread long cpu_offset;

static struct net_device device = { .tx_queue_len = 1000, .tx = &txq };

void path_create(void)
{
	size_t size = sizeof(struct Qdisc) + sizeof(struct pfifo_fast_priv);
	struct Qdisc *q = memset(aligned_alloc(4096, 2 * 4096), 0, size);

	q->flags = TCQ_F_NOLOCK | TCQ_F_CPUSTATS | TCQ_F_ONETXQUEUE;
	q->ops = &pfifo_fast_ops;
	q->enqueue = pfifo_fast_enqueue;
	q->dequeue = pfifo_fast_dequeue;
	q->dev_queue = &txq;
	q->cpu_bstats = (void *)cpus[0].bstats;
	q->cpu_qstats = &cpus[0].qstats;
#ifdef QDISC_HAS_EMPTY
	q->empty = true;
#endif
	__skb_queue_head_init(&q->gso_skb);
	__skb_queue_head_init(&q->skb_bad_txq);
	txq.dev = &device;
	txq.qdisc = q;
	if (pfifo_fast_init(q, NULL, NULL))
		errx(EXIT_FAILURE, "pfifo_fast_init() failed");
#ifdef MUTANT
	qdisc_mutant = MUTANT;
#endif
}

void path_enter_cpu(int cpu)
{
	cpu_offset = cpu * sizeof(*cpus);
	cpus[cpu].softnet.output_queue_tailp = &cpus[cpu].softnet.output_queue;
}

void path_send(struct sk_buff *skb)
{
	qdisc_skb_cb(skb)->pkt_len = skb->len;
	__dev_xmit_skb(skb, READ_ONCE(txq.qdisc), &device, &txq);
}

/* As __dev_queue_xmit() does for a device with noqueue. */
void path_send_without_qdisc(struct sk_buff *skb)
{
	int ret;

	HARD_TX_LOCK(&device, &txq, 0);
	if (!netif_xmit_frozen_or_stopped(&txq))
		skb = dev_hard_start_xmit(skb, &device, &txq, &ret);
	HARD_TX_UNLOCK(&device, &txq);
	if (unlikely(skb))
		kfree_skb_list(skb);
}

/* Only old trees' handler takes an argument. */
void path_softirq(void)
{
	void (*handler)(void *unused) = (void *)net_tx_action;

	this_cpu_ptr(cpus)->in_softirq = true;
	READ_ONCE(handler)(NULL);
	this_cpu_ptr(cpus)->in_softirq = false;
}

// SPDX-License-Identifier: GPL-2.0
// source: include/net/codel.h include/net/codel_impl.h
// source: include/net/codel_qdisc.h net/sched/sch_fq_codel.c
/* Time stands still, so CoDel never drops. */

#define QDISC			fq_codel_qdisc_ops
#define QDISC_INIT		init_with_two_flows

#define fq_codel_change(...)	unmodelled("options")
#define is_skb_wmem(skb)	false
#define reciprocal_scale(hash, n) ((hash) % (n))

/* CoDel calls it through a pointer, so it cannot be inline. */
static u32 qdisc_pkt_len(const struct sk_buff *skb)
{
	return skb->len;
}

#include "tree.c"

/* A flow has to give way after each packet. */
static int init_with_two_flows(struct Qdisc *q)
{
	struct fq_codel_sched_data *data = qdisc_priv(q);
	int error = fq_codel_init(q, NULL, NULL);

	data->flows_cnt = 2;
	data->quantum = PACKET_LEN;
	return error;
}

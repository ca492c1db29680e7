// SPDX-License-Identifier: GPL-2.0
// source: include/linux/rbtree_types.h include/linux/rbtree.h
// source: include/linux/rbtree_augmented.h lib/rbtree.c net/sched/sch_fq.c
/* Time stands still, and no packet has a socket, so no flow is paced. */

#define QDISC			fq_qdisc_ops
#define QDISC_INIT		init_with_one_tree

#define FQ_BANDS		3
#define fq_change(...)		unmodelled("options")
#define ilog2(n)		0
#define hash_ptr(p, bits)	0
#define kmem_cache_zalloc(...)	kzalloc(sizeof(struct fq_flow))
#define kmem_cache_free(cache, p) kfree(p)
#define qdisc_watchdog_cancel	nothing
#define qdisc_watchdog_init_clockid nothing

#include "tree.c"

/* A flow has to give way after each packet. */
static int init_with_one_tree(struct Qdisc *q)
{
	struct fq_sched_data *data = qdisc_priv(q);
	int error = fq_init(q, NULL, NULL);

	data->quantum = PACKET_LEN;
	data->initial_quantum = PACKET_LEN;
	return error;
}

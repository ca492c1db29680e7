// SPDX-License-Identifier: GPL-2.0
// source: net/sched/sch_fifo.c net/sched/sch_prio.c

#define QDISC			prio_qdisc_ops
#define QDISC_INIT		init_with_three_bands

#define fifo_offload_init	nothing
#define fifo_offload_destroy	nothing
#define prio_offload		nothing

#include "tree.c"

/* These are the options that tc gives. */
static int init_with_three_bands(struct Qdisc *q)
{
	static struct tc_prio_qopt options = {
		3, { 1, 2, 2, 2, 1, 2, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1 }
	};

	q->handle = TC_H_MAKE(1 << 16, 0);
	return prio_init(q, (void *)&options, NULL);
}

// SPDX-License-Identifier: GPL-2.0
// source: net/sched/sch_fifo.c

#define QDISC			pfifo_qdisc_ops

#define fifo_offload_init	nothing
#define fifo_offload_destroy	nothing

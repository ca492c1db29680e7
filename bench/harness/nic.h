/* SPDX-License-Identifier: GPL-2.0 */
#include "kernel.h"
#include "work.h"

enum link {
	FAST_LINK,	/* takes whatever comes */
	FULL_BQL,	/* slow, and BQL stops the queue */
	FULL_RING,	/* slow, and the driver has no BQL */
};

#define MAX_LATENCIES	(1 << 16)

/* What the driver has seen on one CPU. */
struct seen {
	u64 packets;
	u32 latencies;
	u32 latency[MAX_LATENCIES];	/* in ticks */
};

extern struct netdev_queue txq;
extern __thread struct seen *seen;

void __netif_schedule(struct Qdisc *q);

void nic_open(enum link link, u64 interrupt_ticks);
bool nic_is_idle(void);
bool nic_has_interrupt(u64 now);
void nic_poll(u64 now);

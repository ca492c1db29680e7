/* SPDX-License-Identifier: GPL-2.0 */
/* The sampling: what the kernel shows to a user without privilege. */
#ifndef WATCH_KERNEL_H
#define WATCH_KERNEL_H

#include <net/if.h>

#include "stall.h"
#include "util.h"

#define ADDRESS_BYTES	32
#define ALL_TX_QUEUES	(-1)

struct link {
	int ifindex;
	char name[IFNAMSIZ];
	char kind[IFNAMSIZ];			/* empty for hardware */
	char address[3 * ADDRESS_BYTES + 1];	/* as sysfs has it */
	bool changed;				/* in the last links_update() */
};

struct qdisc {
	int ifindex;
	uint32_t parent, handle;
	char kind[IFNAMSIZ];
	bool offloaded;
	bool feeds;		/* a tx queue, and not another qdisc */
	int tx_queue;		/* which one, or ALL_TX_QUEUES */
	struct sample sample;
};

/* links.c */
void links_update(void);
const struct link *link_find(int ifindex);
bool link_exists(const char *name);

/* qdiscs.c */
size_t qdiscs_read(struct qdisc **all);
int qdisc_compare(const void *a, const void *b);

/* driver.c */
void driver_probe(const struct link *link, int tx_queue, struct probe *probe);

/* cpus.c */
double cpus_probe(void);

#endif

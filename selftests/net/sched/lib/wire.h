/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_WIRE_H
#define SCHED_WIRE_H

#include <linux/types.h>

#include "util.h"

#define MAX_SENDERS	8
#define KICKER		MAX_SENDERS	/* the judge's own sender */
#define PAYLOAD_SIZE	160
#define TAG_MAGIC	0x5ced0a11

/* The start of every payload. */
struct tag {
	__u32 magic;
	__u32 sender;
	__u32 seq;
	__u32 cpu;
};

/* What has been seen to leave the qdisc. */
struct wire {
	unsigned long left[MAX_SENDERS + 1];
	unsigned long total;
	unsigned long handed;	/* by another CPU than their sender's */
	unsigned int last_sender;
	bool last_handed;
	int last_queue;		/* after wire_show_queue(true) */

	bool may_repeat;	/* a frame seen again is a retry */
	bool may_reorder;
};

extern struct wire wire;

void wire_open(bool all_links);
void wire_poll(void);
void wire_show_queue(bool show);
void wire_expect_complete(void);
void wire_add_brake(void);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_HUNT_H
#define SCHED_HUNT_H

#include "race.h"

/* Each round, one sender is the chaser. It aims at the moment at which the
 * others let go of the qdisc.
 */
struct hunt {
	/* What the others do. By default they send one frame each. */
	void (*lead)(struct sender *s);
	/* What the chaser does before its delay starts. */
	void (*approach)(struct sender *s);
	/* Between rounds. */
	void (*prepare)(void);

	unsigned int burst;	/* frames that the chaser sends; 1 by default */
	/* A round has met the race if this many frames were dequeued by
	 * another CPU than their sender's; 1 by default.
	 */
	unsigned int handed;
	unsigned long min_met;	/* rounds; 1000 by default */
};

void hunt(const struct hunt *plan);

#endif

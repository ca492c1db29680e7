/* SPDX-License-Identifier: GPL-2.0 */
/* The classifier, stall.c and cause.c. It makes no system call: it is given
 * readings of one queue, with times in seconds, and says what they show.
 */
#ifndef WATCH_STALL_H
#define WATCH_STALL_H

#include <stdbool.h>
#include <stdint.h>

/* May a qdisc that has packets refuse to dequeue one? */
enum discipline {
	PLAIN,		/* no */
	SCHEDULER,	/* no, unless it has lost track of its classes */
	FOREIGN,	/* we do not know it */
	SHAPER,		/* yes */
};

/* The qdisc that feeds a tx queue, with all that is below it. */
struct sample {
	double asked, answered;		/* it was read in between */
	uint64_t sent;			/* bytes that were dequeued */
	int32_t qlen;
	uint32_t backlog, drops, requeues;
	bool reconfigured;		/* the link, since the last sample */

	/* Of the qdiscs that have packets. */
	enum discipline discipline;	/* the greatest */
	uint32_t overlimits;		/* of the shapers */
	double delay;			/* that their settings account for */
};

/* The driver and the CPUs, which are read only during a stall. */
struct probe {
	double time;
	double cpus_ran;	/* since then each has run its softirqs */
	bool never_stops;	/* its queue, except with a requeue */
	bool no_carrier;
	bool has_bql, over_limit;
	uint64_t in_flight;	/* bytes that it has not completed */
	uint64_t timeouts;	/* of the tx watchdog */
};

enum ending {
	LASTS,		/* or we could not see its end */
	WITH_NEW_PACKET,
	OTHERWISE,
};

struct stall {
	struct sample first, last;
	struct probe probe;	/* the last that a sample has confirmed */
	unsigned int samples;	/* 0 if there is no stall */
	enum ending ending;

	bool counted;		/* qlen stands for real packets */
	double arrived;		/* when more had come, or 0 */
	bool requeued;		/* as it began, or since */
	unsigned int refusals;	/* later samples that showed more requeues */
	bool driver_busy;	/* in any probe */
	double in_flight_since;	/* it has not changed since */
	const char *stopped;	/* what a probe saw of a stopped driver */
};

/* Starts as zeroes. */
struct tracker {
	struct stall stall;
	struct sample previous;
	struct probe probe;	/* since that sample, if it has a time */
	double empty_at;	/* when qlen was last known to be right, or 0 */
};

enum cause { STRANDED, DRIVER, SHAPED, UNKNOWN, CAUSES };

struct verdict {
	enum cause cause;
	const char *evidence;
};

/* stall.c */
bool track(struct tracker *t, const struct sample *s, struct stall *ended);
double stall_seconds(const struct stall *stall);

/* cause.c */
struct verdict judge(const struct stall *stall);
const char *cause_name(enum cause cause);

#endif

// SPDX-License-Identifier: GPL-2.0
/* What the qdiscs of one interface mean for each other. */
#include "kernel.h"

#include <linux/pkt_sched.h>

/* These wait for the child whose turn it is, even if another could send. */
#define TAKE_TURNS	"drr ets hfsc qfq"
#define ONE_CHILD	"cbs dsmark netem red sfb tbf"
/* A dump that is read while the tree changes may show a loop. */
#define MAX_DEPTH	16
#define MAX_PACKET	1000000

static bool has_packets(const struct qdisc *q)
{
	return q->sample.qlen > 0;
}

/* How many packets a qdisc can have that are in none of its children. */
static int64_t own_room(const struct qdisc *q)
{
	if (q->children == q->end || q->has_own_queue)
		return INT32_MAX;
	/* One that its parent has peeked at, or whose tx queue is stopped. */
	return q->sample.role != FEEDER || q->several_queues;
}

static void check_counters(struct qdisc *q)
{
	int64_t packets = q->sample.qlen, bytes = q->sample.backlog;
	struct sample *s = &q->sample;
	const struct qdisc *c;

	for (c = q->children; c < q->end; c++) {
		packets -= c->sample.qlen;
		bytes -= c->sample.backlog;
		/* The child's report is enough. */
		if (c->sample.miscount)
			return;
	}
	if (s->qlen < 0) {
		s->miscount = "it has fewer than no packets";
	} else if (s->discipline == FOREIGN || q->is_class ||
		   !strcmp(q->kind, "cbq")) {
		/* These need not count bytes. */
	} else if (s->backlog > (uint64_t)s->qlen * MAX_PACKET) {
		s->miscount = "it has more bytes than its packets can hold";
	} else if (s->qlen && !s->backlog) {
		s->miscount = "it has packets but no bytes";
	} else if (packets ? packets < 0 || packets > own_room(q) : bytes) {
		s->miscount = "its backlog is not the sum of its children's";
		s->error = packets ?: bytes;
	}
}

/* What does not fit is left out. */
static void add_kinds(struct qdisc *q, const char *kinds)
{
	char kind[IFNAMSIZ];
	size_t len;
	int used;

	for (; sscanf(kinds, "%15s%n", kind, &used) == 1; kinds += used) {
		len = strlen(q->kinds);
		if (!is_among(kind, q->kinds) &&
		    len + strlen(kind) + 1 < sizeof(q->kinds))
			sprintf(q->kinds + len, "%s ", kind);
	}
}

/* Upwards: adds to @q what its children may do with their packets. */
static void gather(struct qdisc *q, enum role as, int depth)
{
	bool turns = is_among(q->kind, TAKE_TURNS), any = false;
	struct sample *s = &q->sample;
	struct wait below = {};
	struct qdisc *c;

	s->role = as;
	q->own_wait = s->wait;
	if (depth == MAX_DEPTH)
		q->end = q->children;
	/* With no child it drops any packet, and not only some. */
	if (q->children == q->end && is_among(q->kind, "red sfb tbf"))
		s->admission = TAKES_ALL;

	for (c = q->children; c < q->end; c++)
		gather(c, is_among(q->kind, ONE_CHILD) ? INNER : CLASS,
		       depth + 1);
	check_counters(q);
	add_kinds(q, q->kind);
	for (c = q->children; c < q->end; c++) {
		add_kinds(q, c->kinds);
		add_kinds(c, q->kind);
		s->own_drops -= c->sample.drops;
		if (!has_packets(c))
			continue;
		if (s->discipline < c->sample.discipline)
			s->discipline = c->sample.discipline;
		s->held_until = larger(s->held_until, c->sample.held_until);
		s->stamped = larger(s->stamped, c->sample.stamped);
		if (turns || !any)
			wait_raise(&below, c->sample.wait);
		else
			wait_lower(&below, c->sample.wait);
		any = true;
	}
	wait_add(&s->wait, below, 1);
	wait_add(&s->wait, q->class_wait, 1);
}

/* Could it be sending in the place of a sibling? */
static bool competes(const struct qdisc *c, const struct qdisc *parent)
{
	const struct sample *s = &c->sample;

	return has_packets(c) && (is_among(parent->kind, TAKE_TURNS) ||
				  (!s->wait.usual && s->held_until < s->asked));
}

/* Downwards: adds to the children of @q what is above and beside them. */
static void spread(struct qdisc *q, struct wait above, double held_until)
{
	const struct sample *s = &q->sample;
	int rivals = 0, busy = 0;
	struct qdisc *c;
	double shared;

	q->watched = !q->offloaded;
	wait_add(&above, q->own_wait, 1);
	wait_add(&above, q->class_wait, 1);
	/* Others can use up a rate, but not the time for which a gate opens. */
	shared = s->shared_wait + q->class_wait.most +
		 (strcmp(q->kind, "taprio") ? q->own_wait.most : 0);
	for (c = q->children; c < q->end; c++) {
		rivals += competes(c, q);
		busy += has_packets(c);
	}
	/* A round gives each of them a quantum, which is about a packet. */
	if (busy > 1 && is_among(q->kind, TAKE_TURNS))
		wait_add(&above, above, 2 * busy);

	for (c = q->children; c < q->end; c++) {
		c->offloaded |= q->offloaded;
		c->tx_queue = q->tx_queue;
		c->sample.all_sent = s->all_sent;
		c->sample.requeues = s->requeues;
		c->sample.shared_wait = shared;
		c->sample.contested = s->contested || rivals > competes(c, q);
		c->sample.held_until = larger(c->sample.held_until, held_until);
		spread(c, above, held_until);
		if (competes(c, q) && !strcmp(q->kind, "prio"))
			held_until = s->answered;
		wait_add(&c->sample.wait, above, 1);
	}
}

static void read_queue(struct qdisc *q, int tx_queue)
{
	q->tx_queue = tx_queue;
	q->sample.all_sent = q->sample.sent;
	gather(q, FEEDER, 0);
	spread(q, (struct wait){}, 0);
}

/* Completes the samples of @root and all below it, and marks those to watch. */
void tree_read(struct qdisc *root)
{
	struct qdisc *q;

	if (is_among(root->kind, "noop noqueue"))
		return;
	if (!is_among(root->kind, MULTIQUEUE)) {
		read_queue(root, ALL_TX_QUEUES);
		return;
	}
	for (q = root->children; q < root->end; q++) {
		/* Its queues share the rate that each of them shows. */
		if (!strcmp(root->kind, "cake_mq"))
			wait_add(&q->sample.wait, q->sample.wait,
				 root->end - root->children - 1);
		read_queue(q, TC_H_MIN(q->parent) - 1);
	}
}

// SPDX-License-Identifier: GPL-2.0
/* One dump of the qdiscs, folded into a sample for each tx queue. */
#include "kernel.h"
#include "netlink.h"

#include <linux/gen_stats.h>
#include <linux/pkt_sched.h>

#define TICKS_PER_SECOND	(1e9 / 64)
#define MAX_DEPTH		16

struct dump {
	struct qdisc *all;
	size_t count;
};

static enum discipline discipline_of(const char *kind)
{
	if (is_among(kind, "pfifo_fast fq_codel pfifo bfifo pfifo_head_drop") ||
	    is_among(kind, "choke codel dualpi2 fq_pie gred hhf pie sfq") ||
	    is_among(kind, "skbprio"))
		return PLAIN;
	if (is_among(kind, "drr dsmark ets multiq prio qfq red sfb"))
		return SCHEDULER;
	if (is_among(kind, "cake cbq cbs etf fq hfsc htb netem plug") ||
	    is_among(kind, "taprio tbf"))
		return SHAPER;
	return FOREIGN;
}

/* How long a shaper that has packets is set to wait between two of them. */
static double delay_of(const struct qdisc *q, struct rtattr *options)
{
	struct tc_netem_qopt netem;
	struct tc_tbf_qopt tbf;

	if (!strcmp(q->kind, "netem")) {
		attr_get(options, &netem, sizeof(netem));
		return netem.latency / TICKS_PER_SECOND +
		       netem.jitter / TICKS_PER_SECOND;
	}
	if (strcmp(q->kind, "tbf"))
		return 0;
	attr_get(attr_nested(options, TCA_TBF_PARMS), &tbf, sizeof(tbf));
	if (!tbf.rate.rate)
		return 0;
	return (double)q->sample.backlog / q->sample.qlen / tbf.rate.rate;
}

static void take(struct nlmsghdr *message, void *arg)
{
	struct tcmsg *tc = NLMSG_DATA(message);
	struct rtattr *attrs = TCA_RTA(tc), *stats;
	int len = TCA_PAYLOAD(message);
	struct gnet_stats_queue queue;
	struct dump *dump = arg;
	struct sample *s;
	struct qdisc *q;

	dump->all = grow(dump->all, dump->count, sizeof(*q));
	q = &dump->all[dump->count++];
	q->ifindex = tc->tcm_ifindex;
	q->parent = tc->tcm_parent;
	q->handle = tc->tcm_handle;
	attr_get(attr_find(attrs, len, TCA_KIND), q->kind, IFNAMSIZ - 1);
	attr_get(attr_find(attrs, len, TCA_HW_OFFLOAD), &q->offloaded, 1);

	s = &q->sample;
	stats = attr_find(attrs, len, TCA_STATS2);
	/* The bytes come first in struct gnet_stats_basic. */
	attr_get(attr_nested(stats, TCA_STATS_BASIC), &s->sent,
		 sizeof(s->sent));
	attr_get(attr_nested(stats, TCA_STATS_QUEUE), &queue, sizeof(queue));
	s->qlen = queue.qlen;
	s->backlog = queue.backlog;
	s->drops = queue.drops;
	s->requeues = queue.requeues;
	if (s->qlen <= 0)
		return;
	s->discipline = discipline_of(q->kind);
	if (s->discipline == SHAPER) {
		s->overlimits = queue.overlimits;
		s->delay = delay_of(q, attr_find(attrs, len, TCA_OPTIONS));
	}
}

/* By interface, and there by parent, so that an interface's root is last. */
int qdisc_compare(const void *a, const void *b)
{
	const struct qdisc *p = a, *q = b;

	if (p->ifindex != q->ifindex)
		return p->ifindex - q->ifindex;
	return (p->parent > q->parent) - (p->parent < q->parent);
}

static struct qdisc *parent_of(const struct qdisc *child, struct qdisc *first,
			       struct qdisc *root)
{
	for (; first <= root; first++)
		if (first->handle && first->handle == TC_H_MAJ(child->parent))
			return first;
	return NULL;
}

/* Adds what @q may do with its packets to the qdisc that it is under. */
static void fold(const struct qdisc *q, struct qdisc *first, struct qdisc *root)
{
	struct qdisc *top = parent_of(q, first, root);
	int depth;

	for (depth = 0; top && !top->feeds && depth < MAX_DEPTH; depth++)
		top = parent_of(top, first, root);
	if (!top || !top->feeds)
		return;
	if (top->sample.discipline < q->sample.discipline)
		top->sample.discipline = q->sample.discipline;
	top->sample.overlimits += q->sample.overlimits;
	top->sample.delay += q->sample.delay;
}

/* @first to @root are the qdiscs of one interface. */
static void find_queues(struct qdisc *first, struct qdisc *root)
{
	bool multiqueue = is_among(root->kind, "mq mqprio");
	struct qdisc *q;

	root->feeds = !multiqueue && !is_among(root->kind, "noop noqueue");
	root->tx_queue = ALL_TX_QUEUES;
	for (q = first; multiqueue && q < root; q++) {
		q->feeds = TC_H_MAJ(q->parent) == root->handle &&
			   q->parent != TC_H_INGRESS;
		q->tx_queue = TC_H_MIN(q->parent) - 1;
	}
	for (q = first; q < root; q++)
		if (!q->feeds && q->sample.qlen > 0)
			fold(q, first, root);
}

/* Leaves in @all the qdiscs that feed tx queues, in qdisc_compare()'s order,
 * until the next call. Returns their number.
 */
size_t qdiscs_read(struct qdisc **all)
{
	static struct dump dump;
	static int fd = -1;
	struct qdisc *first, *q, *to;
	double asked, answered;

	if (fd < 0)
		fd = netlink_open(0);
	dump.count = 0;
	asked = now();
	errno = netlink_dump(fd, RTM_GETQDISC, sizeof(struct tcmsg), take,
			     &dump);
	if (errno == EOPNOTSUPP)
		errx(EXIT_UNKNOWN,
		     "cannot tell: this kernel lacks CONFIG_NET_SCHED");
	if (errno)
		err(EXIT_USAGE, "cannot list the qdiscs");
	answered = now();
	if (!dump.count)
		return 0;

	qsort(dump.all, dump.count, sizeof(*q), qdisc_compare);
	for (first = dump.all, q = first; q < dump.all + dump.count; q++) {
		if (q->ifindex != first->ifindex)
			first = q;
		if (q->parent != TC_H_ROOT)
			continue;
		find_queues(first, q);
		first = q + 1;
	}
	for (to = dump.all, q = to; q < dump.all + dump.count; q++) {
		/* Hardware's counters are late. And a dump can repeat itself
		 * when interfaces come and go.
		 */
		if (!q->feeds || q->offloaded ||
		    (to > dump.all && !qdisc_compare(q, to - 1)))
			continue;
		q->sample.asked = asked;
		q->sample.answered = answered;
		*to++ = *q;
	}
	*all = dump.all;
	return to - dump.all;
}

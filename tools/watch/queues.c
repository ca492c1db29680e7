// SPDX-License-Identifier: GPL-2.0
/* The queues that are watched: brings the readings to the classifier. */
#include "watch.h"

/* A stall is reported at its end, and also once it has lasted this long. */
#define ANNOUNCE_SECONDS	1
/* Past its first few samples, it is probed only once in this many. */
#define PROBE_SAMPLES		8

static bool is_wanted(const struct watch *w, const char *name)
{
	size_t i;

	for (i = 0; i < w->name_count; i++)
		if (!strcmp(name, w->names[i]))
			return true;
	return !w->name_count;
}

bool queue_is_stalled(const struct watch *w, const struct queue *q)
{
	return q->tracker.stall.samples &&
	       stall_seconds(&q->tracker.stall) >= w->threshold;
}

static void finish(struct watch *w, const struct queue *q)
{
	if (queue_is_stalled(w, q))
		report(w, q, &q->tracker.stall, UNFINISHED);
}

static void update(struct watch *w, struct queue *q)
{
	const struct stall *stall = &q->tracker.stall;
	struct stall ended;
	enum cause cause;

	if (track(&q->tracker, &q->qdisc.sample, &ended)) {
		if (stall_seconds(&ended) >= w->threshold)
			report(w, q, &ended, ENDED);
		q->announced = false;
	}
	if (!queue_is_stalled(w, q) || stall_seconds(stall) < ANNOUNCE_SECONDS)
		return;
	cause = judge(stall).cause;
	if (!q->announced || cause != q->cause)
		report(w, q, stall, ONGOING);
	q->announced = true;
	q->cause = cause;
}

/* A qdisc that replaces one of its own kind shows by counting from 0 again. */
static bool is_same(const struct qdisc *old, const struct qdisc *q)
{
	return !qdisc_compare(old, q) && old->handle == q->handle &&
	       !strcmp(old->kind, q->kind) &&
	       old->sample.sent <= q->sample.sent;
}

void queues_sample(struct watch *w)
{
	size_t found, count = 0, old = 0, i;
	struct queue *queues = NULL, *q, *was;
	const struct link *link;
	struct qdisc *qdiscs;

	/* In this order we know of each change that the samples show. */
	found = qdiscs_read(&qdiscs);
	links_update();

	for (i = 0; i < found; i++) {
		link = link_find(qdiscs[i].ifindex);
		if (!link || !is_wanted(w, link->name))
			continue;
		queues = grow(queues, count, sizeof(*queues));
		q = &queues[count++];
		for (; old < w->queue_count; old++) {
			was = &w->queues[old];
			if (qdisc_compare(&was->qdisc, &qdiscs[i]) > 0)
				break;
			if (is_same(&was->qdisc, &qdiscs[i]))
				*q = *was;
			else
				finish(w, was);
		}
		q->qdisc = qdiscs[i];
		q->qdisc.sample.reconfigured = link->changed;
		memcpy(q->interface, link->name, IFNAMSIZ);
		update(w, q);
	}
	while (old < w->queue_count)
		finish(w, &w->queues[old++]);
	free(w->queues);
	w->queues = queues;
	w->queue_count = count;
}

/* A queue that is merely busy has moved by its second sample, and costs nothing
 * here. The first probe of the CPUs is only a base for the next, so @only_new
 * takes that as early as possible.
 */
void queues_probe(struct watch *w, bool only_new)
{
	const struct link *link;
	unsigned int samples;
	double cpus_ran = -1;
	struct queue *q;
	size_t i;

	for (i = 0; i < w->queue_count; i++) {
		q = &w->queues[i];
		samples = q->tracker.stall.samples;
		if (samples < 2 || (only_new && samples > 2) ||
		    (samples > PROBE_SAMPLES && samples % PROBE_SAMPLES))
			continue;
		if (cpus_ran < 0)
			cpus_ran = cpus_probe();
		if (only_new)
			return;
		link = link_find(q->qdisc.ifindex);
		q->tracker.probe = (struct probe){ .time = now() };
		q->tracker.probe.cpus_ran = cpus_ran;
		driver_probe(link, q->qdisc.tx_queue, &q->tracker.probe);
	}
}

void queues_finish(struct watch *w)
{
	size_t i;

	for (i = 0; i < w->queue_count; i++) {
		finish(w, &w->queues[i]);
		w->queues[i].tracker.stall.samples = 0;
	}
}

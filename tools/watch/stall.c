// SPDX-License-Identifier: GPL-2.0
/* Finds the stalls in a queue's samples, and gathers the facts about each.
 *
 * The counters of a lockless qdisc are summed over the CPUs as they change, so
 * one sample proves nothing. But the kernel reads the bytes before qlen. If two
 * samples have the same bytes, nothing was dequeued while the first was taken,
 * and its qlen is sound.
 */
#include "stall.h"

/* A qdisc can miscount, and then has a qlen and no packets. We believe one that
 * was empty this recently, if its link has not been changed since.
 */
#define TRUST_SECONDS		10
/* Some drivers put off their completions, but not for this long. */
#define COMPLETION_SECONDS	0.5

/* It lasted at least this long. */
double stall_seconds(const struct stall *stall)
{
	return stall->last.asked - stall->first.answered;
}

static bool has_moved(const struct sample *old, const struct sample *s)
{
	if (s->sent != old->sent)
		return true;
	/* A packet is out of qlen for as long as the driver is refusing it. */
	if (s->requeues != old->requeues)
		return false;
	/* One that was requeued leaves without being counted a second time. */
	return s->qlen <= 0 || (s->qlen < old->qlen && s->drops == old->drops);
}

static void begin(struct tracker *t, const struct sample *s)
{
	t->stall = (struct stall){
		.first = *s,
		.last = *s,
		.samples = 1,
		.requeued = s->requeues != t->previous.requeues,
		/* Parents miscount in too many ways to be believed. */
		.counted = s->discipline == PLAIN && t->empty_at &&
			   s->asked - t->empty_at < TRUST_SECONDS,
	};
}

/* A sample has shown that the stall still lasted when @p was taken. */
static void confirm(struct stall *stall, const struct probe *p)
{
	bool first = !stall->probe.time;

	if (first || p->in_flight != stall->probe.in_flight)
		stall->in_flight_since = p->time;
	if (p->in_flight || p->no_carrier)
		stall->driver_busy = true;

	if (!first && p->timeouts > stall->probe.timeouts)
		stall->stopped = "the tx watchdog has fired";
	else if (p->over_limit)
		stall->stopped = "it has more in flight than BQL allows";
	else if (p->in_flight &&
		 p->time - stall->in_flight_since >= COMPLETION_SECONDS)
		stall->stopped = "it completes none of what it has in flight";
	stall->probe = *p;
}

static void extend(struct stall *stall, const struct sample *s)
{
	if (s->requeues != stall->last.requeues) {
		stall->requeued = true;
		stall->refusals++;
	} else if (!stall->arrived && (s->qlen > stall->last.qlen ||
				       s->drops != stall->last.drops)) {
		stall->arrived = s->answered;
	}
	stall->counted &= !s->reconfigured;
	stall->last = *s;
	stall->samples++;
}

/* Bytes tell what has left. A GSO packet is 1 in qlen, and many once sent. */
static void end(struct tracker *t, const struct sample *s)
{
	struct stall *stall = &t->stall;
	const struct sample *last = &stall->last;
	int64_t left = s->sent - last->sent;

	stall->ending = left > last->backlog ? WITH_NEW_PACKET : OTHERWISE;
	if (left >= last->backlog && s->qlen < last->qlen) {
		stall->counted = !s->reconfigured;
	} else if (stall->ending == OTHERWISE && s->qlen >= last->qlen) {
		/* Packets may have passed those that qlen claims. */
		stall->counted = false;
		t->empty_at = 0;
	}
}

/* Takes the next sample. Returns true if that ends a stall, of any length. */
bool track(struct tracker *t, const struct sample *s, struct stall *ended)
{
	bool ends = t->stall.samples && has_moved(&t->previous, s);

	if (ends) {
		end(t, s);
		*ended = t->stall;
		t->stall.samples = 0;
	}
	if (s->reconfigured)
		t->empty_at = 0;

	if (t->stall.samples) {
		extend(&t->stall, s);
		if (t->probe.time)
			confirm(&t->stall, &t->probe);
	} else if (s->qlen > 0) {
		begin(t, s);
	} else if (!s->qlen && !s->reconfigured) {
		t->empty_at = s->asked;
	}
	t->probe.time = 0;
	t->previous = *s;
	return ends;
}

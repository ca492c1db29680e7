// SPDX-License-Identifier: GPL-2.0
/* The verdict: once the senders are silent, does the qdisc come to rest?
 *
 * A packet that is merely late looks like a stranded one for any length of
 * time, so time is never the evidence. It is stranded if every sender sleeps,
 * every CPU has run its softirqs, the qdisc still holds it, and it then leaves
 * within the send() of one more packet.
 */
#include <sched.h>

#include "dev.h"
#include "isolate.h"
#include "race.h"
#include "rest.h"
#include "softirq.h"

#define HURRY_SECONDS	0.001
#define QUIET_STEPS	4	/* of STEP_MS each, and then we kick */
#define STEP_MS		50
#define MAX_KICKS	25
#define TRAFFIC_MS	10000

static __u32 drops_before;
static unsigned long offered_before, left_before;

static unsigned long all_offered(void)
{
	unsigned long sum = 0;
	int id;

	for (id = 0; id <= KICKER; id++)
		sum += senders[id].sent + senders[id].refused;
	return sum;
}

static bool all_left(void)
{
	wire_poll();
	return !all_frames_missing();
}

static bool qdisc_is_empty(void)
{
	struct qdisc root;

	dev_qdisc(&root);
	if (root.qlen)
		return false;
	/* A frame is no longer counted while it is on its way to the driver. */
	softirq_flush();
	dev_qdisc(&root);
	wire_poll();
	return !root.qlen;
}

/* Returns false after QUIET_STEPS in a row in which nothing has left. */
static bool wait_for(bool (*done)(void))
{
	unsigned int quiet = 0, ms;
	unsigned long total;

	while (quiet < QUIET_STEPS) {
		total = wire.total;
		for (ms = 0; ms < STEP_MS * slowness(); ms++) {
			dev_service();
			if (done())
				return true;
			sleep_ms(1);
		}
		race_wait_asleep();
		softirq_flush();
		wire_poll();
		quiet = wire.total == total ? quiet + 1 : 0;
	}
	return done();
}

/* How many earlier frames leave within the send() of one more, on each flow. */
static unsigned long kick(void)
{
	unsigned long before, own, freed = 0;
	int id;

	wire_poll();
	before = wire.total;
	own = wire.left[KICKER];
	for (id = 0; id < sender_count; id++) {
		if (id && senders[id].port == senders[id - 1].port)
			continue;
		senders[KICKER].port = senders[id].port;
		sender_send(&senders[KICKER]);
		wire_poll();
		freed = wire.total - before - (wire.left[KICKER] - own);
	}
	return freed;
}

static void wait_or_fail(bool (*done)(void))
{
	unsigned long freed;
	struct qdisc root;
	int kicks;

	for (kicks = 0; kicks < MAX_KICKS; kicks++) {
		if (wait_for(done))
			return;
		wire_expect_complete();
		if (dev_qdisc(&root) && !root.qlen)
			continue;
		freed = kick();
		if (!freed)
			continue;
		report->stranded = true;
		fail("stranded: %lu left on a kick, in round %lu, after %.2f s",
		     freed, report->rounds, budget_used());
	}
	if (!root.qlen)
		fail("lost: %lu frames neither queued nor sent, in round %lu",
		     all_frames_missing(), report->rounds);
	if (!frames_missing(KICKER))
		fail("miscounted: qlen stays at %d while new frames pass",
		     (int)root.qlen);
	fail("stuck: %d frames stay queued, and a kick does not move them",
	     (int)root.qlen);
}

/* Waits until all that was sent has left. Returns true if it was late. */
bool settle(void)
{
	double since;

	if (all_left())
		return false;
	for (since = now(); now() - since < HURRY_SECONDS; sched_yield())
		if (all_left())
			return false;
	wait_or_fail(all_left);
	return true;
}

static unsigned long write_off(void)
{
	unsigned long lost = all_frames_missing();
	int id;

	for (id = 0; id <= KICKER; id++)
		senders[id].written_off += frames_missing(id);
	return lost;
}

/* For after an event that may drop frames. Returns how many it did. */
unsigned long settle_with_losses(void)
{
	wait_or_fail(qdisc_is_empty);
	return write_off();
}

/* Waits until the qdisc is active, which is some time after the carrier, and
 * starts the count for expect_conserved() afresh.
 */
void expect_traffic(void)
{
	unsigned long left = wire.left[KICKER];
	struct qdisc root;
	unsigned int ms;

	for (ms = 0; wire.left[KICKER] == left; ms++) {
		if (ms == TRAFFIC_MS * slowness())
			fail("stuck: nothing leaves a link that is up");
		if (ms)
			sleep_ms(1);
		dev_service();
		sender_send(&senders[KICKER]);
		wire_poll();
	}
	settle_with_losses();

	dev_qdisc(&root);
	drops_before = root.drops;
	offered_before = all_offered();
	left_before = wire.total;
}

/* Every frame that was offered to the qdisc has left, or counts as dropped. */
void expect_conserved(void)
{
	unsigned long offered = all_offered() - offered_before;
	unsigned long left = wire.total - left_before;
	struct qdisc root;
	__u32 dropped;

	if (!dev_qdisc(&root))
		return;
	wire_expect_complete();
	dropped = root.drops - drops_before;
	if (offered != left + dropped)
		fail("miscounted: %lu sent, but %lu left and %u were dropped",
		     offered, left, dropped);
}

/* How every scenario ends. */
void expect_rest(void)
{
	struct qdisc root;

	settle();
	settle_with_losses();
	dev_qdisc(&root);
	if (root.backlog)
		fail("miscounted: an empty qdisc has a backlog of %d bytes",
		     (int)root.backlog);
	expect_conserved();
	softirq_expect_quiet("at rest");
}

// SPDX-License-Identifier: GPL-2.0
/* Rounds that aim a frame at the end of another CPU's run.
 *
 * The window is a few instructions wide, and where it lies depends on the
 * machine. But each round tells on which side of it the frame fell: too early,
 * and the other CPU dequeued it; too late, and its own sender did. So the delay
 * steers itself to the edge, and is swept around that on every scale.
 */
#include <stdlib.h>
#include <unistd.h>

#include "hunt.h"
#include "isolate.h"
#include "rest.h"
#include "softirq.h"

#define MAX_SPINS	250000
#define MIN_SWEEP	1024
#define ROUNDS_PER_TURN	256

struct aim {
	long spins;	/* negative if it is the rival who must wait */
	long step;
	int streak;	/* of moves one way, with the sign of that way */
};

static struct {
	alignas(CACHE_LINE) const struct hunt *plan;
	int chaser, rival;
	int arrived, ready;
	long delays[MAX_SENDERS];
} round_now;

static void spin(long spins)
{
	for (; spins > 0; spins--)
		asm volatile("");
}

/* Spins for a while, and then leaves the CPU to whoever it waits for. */
static void await(int *counter, int count, long spins)
{
	while (load(counter) < count)
		if (spins-- < 0)
			usleep(1);
}

/* A crowd does not leave the barrier together if it must share cores. So the
 * chaser and one rival let the rest go first, and then meet again.
 */
static void line_up(struct sender *s)
{
	__atomic_add_fetch(&round_now.arrived, 1, __ATOMIC_RELEASE);
	if (s->id != round_now.chaser && s->id != round_now.rival)
		return;
	await(&round_now.arrived, sender_count, MAX_SPINS / 16);
	__atomic_add_fetch(&round_now.ready, 1, __ATOMIC_RELEASE);
	await(&round_now.ready, 2, MAX_SPINS);
}

static void act(struct sender *s)
{
	const struct hunt *plan = round_now.plan;
	long delay = round_now.delays[s->id];
	unsigned int frames = 1;

	if (sender_count > 2)
		line_up(s);
	if (s->id == round_now.chaser) {
		if (plan->approach)
			plan->approach(s);
		frames = plan->burst ?: 1;
	} else if (plan->lead) {
		spin(delay);
		plan->lead(s);
		return;
	}
	spin(delay);
	while (frames--)
		sender_send(s);
}

/* Small offsets are as likely as large ones, octave by octave. */
static long sweep(const struct aim *aim)
{
	long width = (2 * labs(aim->spins) + MIN_SWEEP) >> random() % 10;

	return random() % (2 * width + 1) - width;
}

static void set_delays(const struct aim *aim)
{
	long spins = aim->spins + sweep(aim);
	int id;

	for (id = 0; id < sender_count; id++) {
		if (id == round_now.chaser)
			round_now.delays[id] = spins;
		else if (id == round_now.rival)
			round_now.delays[id] = -spins;
		else
			round_now.delays[id] = random() % MIN_SWEEP;
	}
}

static void cast_roles(void)
{
	/* Those that have a CPU each. */
	int cast = sender_count < cpu_count() ? sender_count : cpu_count();
	int turn = report->rounds / ROUNDS_PER_TURN % cast;

	round_now.rival = turn;
	round_now.chaser = (turn + 1) % cast;
	round_now.arrived = 0;
	round_now.ready = 0;
}

/* Its frame was the last to leave, and it had to dequeue that itself. */
static bool chaser_was_late(void)
{
	return (int)wire.last_sender == round_now.chaser && !wire.last_handed;
}

/* The step grows while we move one way, and shrinks when we turn. */
static void steer(struct aim *aim, bool late)
{
	int way = late ? -1 : 1;

	if (aim->streak * way < 0) {
		aim->streak = 0;
		aim->step /= 2;
	}
	aim->streak += way;
	if (abs(aim->streak) > 4 && aim->step < MAX_SPINS / 16)
		aim->step *= 2;
	if (aim->step < 4)
		aim->step = 4;
	if (labs(aim->spins + way * aim->step) < MAX_SPINS)
		aim->spins += way * aim->step;
}

void hunt(const struct hunt *plan)
{
	unsigned long min_met = plan->min_met ?: 1000, late = 0, handed;
	struct aim aims[MAX_SENDERS] = {}, *aim;
	unsigned int softirqs = softirq_count();

	srandom(now() * 1000);
	round_now.plan = plan;
	while (budget_left(min_met)) {
		cast_roles();
		aim = &aims[round_now.chaser];
		if (plan->prepare)
			plan->prepare();
		set_delays(aim);

		handed = wire.handed;
		race_round(act);
		late += settle();

		report->met += wire.handed - handed >= (plan->handed ?: 1);
		steer(aim, chaser_was_late());
	}

	note("%d senders; the aim ended at %ld spins; %lu rounds were late",
	     sender_count, aims[1].spins, late);
	note("%u NET_TX softirqs", softirq_count() - softirqs);
	expect_met(min_met, "one CPU dequeued for another");
	/* No event in n trials puts its rate below 3 / n. */
	note("that rules out 1 strand in %lu such rounds, at 95%% confidence",
	     report->met / 3);
}

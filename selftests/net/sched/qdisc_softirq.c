// SPDX-License-Identifier: GPL-2.0
/* net_tx_action() against a sender: whichever fails the trylock, is the frame
 * still sent?
 */
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/timerfd.h>

#include "lib/harness.h"
#include "lib/hunt.h"

/* The default of net.core.dev_weight, which is global and not ours to set. */
#define QUOTA		64
#define MAX_TIMER_NS	40000

static int timer;

/* The last frame has stopped the queue. Wait until it can be read. */
static void await_stopped_queue(void)
{
	struct pollfd pty = { .fd = dev.fds[0], .events = POLLIN };

	must(poll(&pty, 1, 10), "poll the pty");
}

/* The driver wakes the queue from a work item, so make room for that. */
static void wake_queue(struct sender *s)
{
	(void)s;
	dev_service();
	sched_yield();
}

/* To lose the wake-up, a sender must find the queue stopped and still hold the
 * lock when the softirq comes. It is too quick for that unless interrupted.
 */
static void arm_timer(struct sender *s)
{
	struct itimerspec soon = {
		.it_value.tv_nsec = 1 + random() % MAX_TIMER_NS,
	};

	(void)s;
	must(timerfd_settime(timer, 0, &soon, NULL), "arm the timer");
}

static void by_wake_up(void)
{
	timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	if (timer < 0)
		skip("no timerfd: %m");
	wire_open(false);
	race_start(2, PROTO_PACKET);
	hunt(&(struct hunt){
		.prepare = await_stopped_queue,
		.lead = wake_queue,
		.approach = arm_timer,
		.min_met = 200,
	});
}

/* Feed the other CPU's run until it is out of quota and the softirq has taken
 * over, and then wait for the last frame of that.
 */
static void exhaust_quota(struct sender *s)
{
	race_await(1);
	race_flood(s, QUOTA, false);
	race_await(1 + QUOTA);
}

static void by_quota(void)
{
	wire_open(false);
	race_start(2, PROTO_PACKET);
	race_brake();
	hunt(&(struct hunt){
		.approach = exhaust_quota,
		.handed = QUOTA,
		.min_met = 50,
	});
}

static const struct scenario scenarios[] = {
	{ "softirq_wake_up",	by_wake_up,	DEV_SLIP,	8 },
	{ "softirq_quota",	by_quota,	DEV_TAP,	8 },
};

int main(int argc, char **argv)
{
	return harness_main(argc, argv, scenarios, ARRAY_SIZE(scenarios));
}

// SPDX-License-Identifier: GPL-2.0
/* What holds the packets of a stall.
 *
 * User space can read neither whether a tx queue is stopped nor whether a qdisc
 * is scheduled. Each cause therefore needs evidence of its own: none is what
 * remains when the others have not been shown.
 */
#include "stall.h"

#define VERDICT(cause, evidence)	((struct verdict){ cause, evidence })

const char *cause_name(enum cause cause)
{
	static const char * const names[] = {
		[STRANDED] = "stranded",
		[DRIVER] = "driver",
		[SHAPED] = "shaper",
		[UNKNOWN] = "cannot-tell",
	};

	return names[cause];
}

/* Each enqueue runs the qdisc, unless another CPU is held up in doing so. */
static bool ignores_new_packets(const struct stall *s)
{
	return s->arrived && s->probe.cpus_ran >= s->arrived;
}

static bool queue_is_awake(const struct stall *s)
{
	return s->probe.never_stops && !s->requeued && !s->driver_busy;
}

static bool driver_is_idle(const struct stall *s)
{
	return queue_is_awake(s) || (s->probe.has_bql && !s->driver_busy);
}

static struct verdict judge_shaper(const struct stall *s)
{
	if (s->last.overlimits != s->first.overlimits)
		return VERDICT(SHAPED, "it counts overlimits");
	if (stall_seconds(s) <= s->last.delay)
		return VERDICT(SHAPED, "its settings account for the wait");
	if (driver_is_idle(s))
		return VERDICT(SHAPED, "the driver is idle");
	return VERDICT(UNKNOWN, "either a shaper or the driver holds them");
}

/* For a qdisc that should hand over all that it has. */
static struct verdict judge_work_conserving(const struct stall *s)
{
	if (queue_is_awake(s) && ignores_new_packets(s))
		return VERDICT(STRANDED, "the qdisc does not hand them over");
	if (s->last.discipline == PLAIN && ignores_new_packets(s))
		return VERDICT(DRIVER, "new packets do not move the queue");
	if (s->probe.no_carrier)
		return VERDICT(UNKNOWN, "the link has no carrier");
	if (s->probe.cpus_ran < s->first.answered)
		return VERDICT(UNKNOWN, "a CPU may be late with its softirqs");
	if (!driver_is_idle(s))
		return VERDICT(UNKNOWN,
			       "either stranded, or the driver has stopped");
	if (s->arrived)
		return VERDICT(UNKNOWN,
			       "the driver is idle, but new packets stay too");
	if (!s->counted)
		return VERDICT(UNKNOWN,
			       "either stranded, or the qdisc miscounts");
	if (s->ending == WITH_NEW_PACKET)
		return VERDICT(STRANDED, "they left with the next packet");
	if (s->ending == OTHERWISE)
		return VERDICT(UNKNOWN, "they went without a new packet");
	if (queue_is_awake(s))
		return VERDICT(STRANDED, "this driver does not stop its queue");
	return VERDICT(UNKNOWN,
		       "the driver is idle, but may have stopped its queue");
}

struct verdict judge(const struct stall *s)
{
	if (s->stopped)
		return VERDICT(DRIVER, s->stopped);
	if (s->refusals > 1)
		return VERDICT(DRIVER,
			       "it refuses the packets again and again");
	if (s->last.discipline == SHAPER)
		return judge_shaper(s);
	if (s->last.discipline == FOREIGN)
		return VERDICT(UNKNOWN, "a qdisc of an unknown kind has them");
	return judge_work_conserving(s);
}

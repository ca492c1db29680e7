/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TOOLS_REALTIME_H
#define TOOLS_REALTIME_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

static inline bool kernel_is_realtime(void)
{
	struct utsname uts;

	return !uname(&uts) && (strstr(uts.version, "PREEMPT_RT") ||
				strstr(uts.version, "PREEMPT RT"));
}

/* With leaked-seqlock, to read the counters of mq can stop its first queue. */
static inline bool qdisc_dump_can_hang(void)
{
	struct utsname uts;
	int major, minor;

	if (uname(&uts) || sscanf(uts.release, "%d.%d", &major, &minor) != 2)
		return false;
	return major * 100 + minor >= 416 && major * 100 + minor < 514 &&
	       kernel_is_realtime();
}

#endif

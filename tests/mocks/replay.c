// SPDX-License-Identifier: GPL-2.0
/* Plays a queue's readings to watch's classifier, and prints its verdicts.
 *
 * Each argument is NAME=NUMBER, which sets a value from there on, or xCOUNT,
 * which takes that many samples. A packet has 100 bytes.
 */
#include <stdio.h>
#include <string.h>

#include "stall.h"

#define INTERVAL	0.051
#define THRESHOLD	0.1

static struct sample sample = { .asked = 1000, .role = FEEDER };
static struct probe probe;
static bool cpu_is_late, others_flow;

#define SET(to, field) ({						\
	bool match = !strcmp(name, #field);				\
									\
	if (match)							\
		to.field = value;					\
	match;								\
})

static bool set_field(const char *name, double value)
{
	return SET(sample, sent) || SET(sample, qlen) || SET(sample, drops) ||
	       SET(sample, requeues) || SET(sample, reconfigured) ||
	       SET(sample, discipline) || SET(sample, role) ||
	       SET(sample.wait, most) || SET(sample, stamped) ||
	       SET(sample, all_sent) || SET(sample, contested) ||
	       SET(sample, shared_wait) || SET(sample, admission) ||
	       SET(sample, error) || SET(probe, never_stops) ||
	       SET(probe, no_carrier) || SET(probe, has_bql) ||
	       SET(probe, over_limit) || SET(probe, in_flight) ||
	       SET(probe, timeouts);
}

static bool set(const char *name, double value)
{
	if (!strcmp(name, "late"))
		cpu_is_late = value;
	else if (!strcmp(name, "flow"))
		others_flow = value;
	else if (!strcmp(name, "wait"))
		sample.wait = (struct wait){ value, value };
	else if (!strcmp(name, "held"))
		sample.held_until = sample.asked + value;
	else if (!strcmp(name, "wrong"))
		sample.miscount = value ? "wrong" : NULL;
	else
		return set_field(name, value);
	return true;
}

static void print(const struct stall stalls[SYMPTOMS])
{
	struct verdict verdict;
	const struct stall *s;

	for (s = stalls; s < stalls + SYMPTOMS; s++) {
		if (!s->samples ||
		    (s->symptom == WAITING && stall_seconds(s) < THRESHOLD))
			continue;
		verdict = judge(s);
		if (!verdict.minor)
			printf("%s: %s\n", cause_name(verdict.cause),
			       verdict.evidence);
	}
}

static void take_sample(struct tracker *t)
{
	struct stall ended[SYMPTOMS];

	if (!cpu_is_late)
		probe.cpus_ran = sample.asked;
	sample.asked += INTERVAL;
	sample.answered = sample.asked;
	sample.backlog = 100 * sample.qlen;
	sample.own_drops = sample.drops;
	sample.all_sent += others_flow;
	probe.time = sample.asked;
	if (t->stalls[WAITING].samples > 1)
		t->probe = probe;
	track(t, &sample, ended);
	print(ended);
	sample.reconfigured = false;
}

int main(int argc, char **argv)
{
	struct tracker tracker = {};
	char name[32];
	double value;
	int i, count;

	for (i = 1; i < argc; i++) {
		if (sscanf(argv[i], "x%d", &count) == 1) {
			while (count--)
				take_sample(&tracker);
		} else if (sscanf(argv[i], "%31[^=]=%lf", name, &value) != 2 ||
			   !set(name, value)) {
			printf("bad argument: %s\n", argv[i]);
			return 2;
		}
	}
	print(tracker.stalls);
	return 0;
}

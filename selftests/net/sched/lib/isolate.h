/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_ISOLATE_H
#define SCHED_ISOLATE_H

#include "util.h"

enum outcome { RUNNING, PASSED, FAILED, SKIPPED };

/* What a scenario leaves for the process that started it. */
struct report {
	enum outcome outcome;
	bool ending;		/* a thread is writing the outcome */
	bool hung;		/* it is in the kernel and cannot be killed */
	bool stranded;
	unsigned long rounds;
	unsigned long met;	/* rounds in which the race was really run */
	char why[256];
	char notes[1024];	/* lines */
};

extern struct report *report;

/* How long a scenario keeps trying. */
struct budget {
	double seconds;
	unsigned long rounds;	/* if not 0, as long as this many take */
};

extern struct budget budget;

void isolate(void (*scenario)(void));
bool budget_left(unsigned long min_met);
double budget_used(void);
void expect_met(unsigned long min_met, const char *what);

/* These end the scenario, from any of its threads. */
void __noreturn __printf(1, 2) fail(const char *fmt, ...);
void __noreturn __printf(1, 2) skip(const char *fmt, ...);
long must(long ret, const char *what);

void __printf(1, 2) note(const char *fmt, ...);

void netns_enter(void);
int netns_home(void);
int netns_create(void);
int netns_switch(int netns);
void undo_on_exit(void (*undo)(void));

#endif

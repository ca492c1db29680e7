/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_HARNESS_H
#define SCHED_HARNESS_H

#include "dev.h"
#include "isolate.h"
#include "race.h"
#include "rest.h"

struct scenario {
	const char *name;
	void (*run)(void);
	enum dev_kind kind;
	unsigned int seconds;	/* by default */
};

int harness_main(int argc, char **argv, const struct scenario *scenarios,
		 size_t count);

#endif

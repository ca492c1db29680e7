/* SPDX-License-Identifier: GPL-2.0 */
#ifndef REVIEW_H
#define REVIEW_H

#include "options.h"
#include "process.h"

struct series {
	struct words git;	/* for the clone that has it */
	const char *base, *tip;
	struct words commits;	/* the oldest first */
	bool for_vendors;
};

/* review.c */
__printf(2, 3) void object(const char *where, const char *format, ...);

/* patches.c */
void check_patches(const struct series *series);

/* builds.c */
void check_builds(const struct series *series, const char *clone);

/* mails.c */
void check_mails(const struct series *series, const char *work);

/* series.c */
void print_series(struct words git, const char *project);

/* runs.c */
void print_runs(const struct series *series, const char *folder);

#endif

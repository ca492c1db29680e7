/* SPDX-License-Identifier: GPL-2.0 */
#ifndef REPORT_RUN_H
#define REPORT_RUN_H

#include "ratio.h"

#define MAX_KERNELS	32

struct kernel {
	const char *name, *origin;
	size_t failed_boots;
};

struct failure {
	int kernel;
	long boot;
	const char *why;
};

/* All the samples of one metric at one point of a benchmark. */
struct figure {
	const char *benchmark, *metric;
	long point;
	struct values of[MAX_KERNELS];
};

struct run {
	const char **machine;	/* a line for each fact about the host */
	int machine_count;
	long cores;
	struct kernel kernels[MAX_KERNELS];
	int kernel_count, base;
	struct failure *failures;
	int failure_count;
	struct figure **figures;
	int figure_count;
	void *figure_index;	/* a tree of tsearch() */
};

int run_find_kernel(const struct run *run, const char *name);
int run_kernel(struct run *run, const char *name);
struct figure *run_figure(struct run *run, const char *benchmark, long point,
			  const char *metric);
void run_add_failure(struct run *run, struct failure failure);
struct ratio run_ratio(const struct run *run, const struct figure *f, int k);
struct claims run_false_claims(const struct run *run);

#endif

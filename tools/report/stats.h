/* SPDX-License-Identifier: GPL-2.0 */
#ifndef REPORT_STATS_H
#define REPORT_STATS_H

#include <stdbool.h>
#include <stddef.h>

struct values {
	int count;
	double *value;
	long *tag;		/* its boot, or its iteration */
};

void values_add(struct values *values, double value, long tag);
void values_free(struct values *values);
struct values boot_means(const struct values *samples);

double mean_of(const struct values *values);
double median_of(const struct values *values);
double min_of(const struct values *values);
double max_of(const struct values *values);
double sd_of(const struct values *values);
double population_sd_of(const struct values *values);
double half_width(const struct values *values, double confidence);
bool is_low_outlier(double value, double median);
bool has_two_humps(const struct values *values, double *low, double *high);

#endif

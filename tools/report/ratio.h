/* SPDX-License-Identifier: GPL-2.0 */
#ifndef REPORT_RATIO_H
#define REPORT_RATIO_H

#include "stats.h"

struct ratio {
	bool known;		/* there is a ratio */
	bool bounded;		/* and it has intervals */
	double value, low95, high95, low99, high99;
};

/* How often a difference was claimed, at each level of confidence. */
struct claims {
	long tries, at95, at99;
};

struct ratio ratio_of(const struct values *samples, const struct values *base,
		      bool plain);
bool ratio_is_unclear(const struct ratio *r);
const char *ratio_verdict(const struct ratio *r);
void ratio_resample(const struct values *samples, const struct values *base,
		    int times, struct claims *claims);

#endif

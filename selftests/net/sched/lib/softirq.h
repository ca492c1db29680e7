/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_SOFTIRQ_H
#define SCHED_SOFTIRQ_H

#include <stdbool.h>

unsigned int softirq_count(void);
void softirq_flush(void);
bool softirq_is_quiet(void);
void softirq_expect_quiet(const char *when);

#endif

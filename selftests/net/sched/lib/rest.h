/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_REST_H
#define SCHED_REST_H

#include <stdbool.h>

bool settle(void);
unsigned long settle_with_losses(void);
void expect_traffic(void);
void expect_conserved(void);
void expect_rest(void);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_RACE_H
#define SCHED_RACE_H

#include "sender.h"

extern int sender_count;

void race_start(int count, enum protocol protocol);
void race_round(void (*act)(struct sender *s));
void race_wait_asleep(void);
void race_flood(struct sender *s, unsigned int frames, bool retry);
bool race_flood_overlapped(void);
void race_await(unsigned long frames);

void race_spread_queues(unsigned int first, unsigned int stride);
void race_brake(void);

#endif

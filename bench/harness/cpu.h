/* SPDX-License-Identifier: GPL-2.0 */
#include "path.h"

/* A stretch of time in which all CPUs send. Times are in ticks. */
struct slice {
	u64 start, end;
	double gap;	/* between one CPU's packets, on average; may be 0 */
	bool qdisc;
};

struct cpu {
	int id;
	u32 number, random;
	u64 busy, softirqs;
	struct seen seen;
	struct sk_buff skbs[WINDOW];
};

void cpu_send(struct cpu *cpu, const struct slice *slice);
void cpu_serve(struct cpu *cpu, u64 now);

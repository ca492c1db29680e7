// SPDX-License-Identifier: GPL-2.0
/* What one CPU does: it sends, runs its softirqs, or is idle. */
#include <math.h>

#include "cpu.h"

#define GAPS		1024
#define STAMP_EVERY	16

static bool has_softirq(const struct cpu *cpu, u64 now)
{
	return this_cpu_ptr(cpus)->softirq_pending ||
	       (!cpu->id && nic_has_interrupt(now));
}

/* One round of softirqs, as at the end of an interrupt or a send. */
void cpu_serve(struct cpu *cpu, u64 now)
{
	if (!cpu->id && nic_has_interrupt(now)) {
		work(INTERRUPT_INSTRUCTIONS + SOFTIRQ_INSTRUCTIONS);
		nic_poll(now);
	}
	if (this_cpu_ptr(cpus)->softirq_pending) {
		this_cpu_ptr(cpus)->softirq_pending = false;
		cpu->softirqs++;
		work(SOFTIRQ_INSTRUCTIONS);
		path_softirq();
	}
}

static void send_one(struct cpu *cpu, struct sk_buff *skb, bool qdisc)
{
	work(SENDER_INSTRUCTIONS);
	skb->next = NULL;
	skb->len = PACKET_BYTES;
	skb->sender = cpu->id;
	skb->number = ++cpu->number;
	skb->in_flight = true;
	skb->stamp = cpu->number % STAMP_EVERY ? 0 : ticks();
	if (qdisc)
		path_send(skb);
	else
		path_send_without_qdisc(skb);
}

/* Packets arrive at random, but in the same way for every kernel. */
void cpu_send(struct cpu *cpu, const struct slice *slice)
{
	u64 due = slice->start, idle = 0, before, now;
	u32 gaps[GAPS], i;
	struct sk_buff *skb;

	for (i = 0; i < GAPS; i++)
		gaps[i] = -slice->gap *
			  log((rand_r(&cpu->random) + 1.0) / (RAND_MAX + 1.0));
	while ((now = ticks()) < slice->start)
		cpu_relax();

	for (i = 0; now < slice->end;) {
		skb = &cpu->skbs[cpu->number % WINDOW];
		before = now;
		if (has_softirq(cpu, now)) {
			cpu_serve(cpu, now);
			now = ticks();
		} else if (now >= due && !READ_ONCE(skb->in_flight)) {
			send_one(cpu, skb, slice->qdisc);
			due += gaps[i++ % GAPS];
			now = ticks();
		} else {
			now = ticks();
			idle += now - before;
		}
	}
	cpu->busy = now - slice->start - idle;
}

/* SPDX-License-Identifier: GPL-2.0 */
/* The tree's own send path. */
#include "nic.h"

void path_create(void);
void path_enter_cpu(int cpu);
void path_send(struct sk_buff *skb);
void path_send_without_qdisc(struct sk_buff *skb);
void path_softirq(void);

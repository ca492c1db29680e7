/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_RTNL_H
#define SCHED_RTNL_H

#include <net/if.h>
#include <stdbool.h>

#include <linux/rtnetlink.h>

/* All of these act in the namespace of the calling thread. Those that return
 * an int give -1 and errno on failure.
 */

struct link {
	char name[IFNAMSIZ];
	char qdisc[IFNAMSIZ];	/* the root's kind */
	unsigned char mac[8];
	unsigned int flags, mtu, txqueuelen;
};

struct qdisc {
	char kind[IFNAMSIZ];
	int ifindex;
	__u32 handle, parent;
	__u32 qlen, backlog, drops, requeues;
};

int link_get(int ifindex, struct link *link);
int link_set(int ifindex, int attr, __u32 value);
int link_set_flags(int ifindex, unsigned int flags, unsigned int mask);
int link_delete(int ifindex);
int link_add_veth(const char *name, const char *peer, int peer_netns);
int link_add_address(int ifindex, const char *address);
bool link_has_address(int ifindex);
bool link_has_route(int ifindex);

int qdisc_replace(int ifindex, __u32 parent, __u32 handle, const char *kind);
int qdisc_replace_root(int ifindex, const char *kind);
int qdisc_for_each(void (*fn)(const struct qdisc *q, void *arg), void *arg);
bool qdisc_is_lockless(const struct qdisc *q);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_DEV_H
#define SCHED_DEV_H

#include "rtnl.h"

#define DEV_QUEUES	4
#define DEV_ADDRESS	"192.0.2.1"
#define PEER_ADDRESS	"192.0.2.2"

enum dev_kind {
	/* $NETIF takes the place of these three. */
	DEV_TAP,	/* pfifo_fast at the root */
	DEV_SHARED,	/* several tx queues, one pfifo_fast at the root */
	DEV_MQ,		/* several tx queues, a pfifo_fast each */

	DEV_VETH,	/* its peer is in another namespace */
	DEV_SLIP,	/* stops after each packet until dev_service() */
	DEV_TEQL,	/* over SLIP: returns NETDEV_TX_BUSY and stops */
	DEV_STALLING,	/* $NETIF, with $NETIF_STALL */
};

/* The device under test: a scenario has one. */
struct dev {
	enum dev_kind kind;
	int ifindex;
	struct link link;
	bool borrowed;		/* it was there before us */
	int queues;
	int fds[DEV_QUEUES];	/* a tap's queues, or SLIP's pty */
	int peer_netns;
	int peer_ifindex;	/* a veth's peer, or teql's slave */
};

extern struct dev dev;

const char *dev_netif(void);
bool dev_kind_wanted(enum dev_kind kind);

void dev_open(enum dev_kind kind);
void dev_create(void);
bool dev_is_multiqueue(void);
void dev_set_up(bool up);
void dev_set_peer_up(bool up);
bool dev_wait_carrier(bool carrier);
void dev_set_queues(int queues);
void dev_stall(bool stall);
void dev_service(void);
bool dev_qdisc(struct qdisc *root);

int tun_open(const char *name, int flags);

/* slip.c */
int slip_create(int *pty);

/* borrow.c */
int borrow(const char *name);
void borrow_share_queues(const char *name);
int channels_get(const char *name);
int channels_set(const char *name, int queues);
int stall_command(bool stall);

#endif

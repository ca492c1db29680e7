// SPDX-License-Identifier: GPL-2.0
/* The device under test, with a lockless qdisc on it. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "dev.h"
#include "isolate.h"

#include <linux/if_tun.h>
#include <linux/pkt_sched.h>

#define NAME		"race0"
#define PEER_NAME	"peer0"
#define CARRIER_MS	10000

struct dev dev;

static const char *setting(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

const char *dev_netif(void)
{
	return setting("NETIF");
}

/* With $NETIF, only the scenarios that can use it are run. */
bool dev_kind_wanted(enum dev_kind kind)
{
	if (kind == DEV_STALLING)
		return dev_netif() && setting("NETIF_STALL");
	return kind <= DEV_MQ || !dev_netif();
}

bool dev_is_multiqueue(void)
{
	return dev.kind == DEV_SHARED || dev.kind == DEV_MQ;
}

int tun_open(const char *name, int flags)
{
	struct ifreq ifr = { .ifr_flags = flags | IFF_NO_PI };
	int fd = open("/dev/net/tun", O_RDWR | O_CLOEXEC);

	if (fd < 0)
		skip("no tap: /dev/net/tun: %m");
	snprintf(ifr.ifr_name, sizeof(ifr.ifr_name), "%s", name);
	if (ioctl(fd, TUNSETIFF, &ifr))
		skip("no tap: TUNSETIFF: %m");
	return fd;
}

/* Nobody reads the tap: once it is full it drops, behind the qdisc. */
static int tap_create(void)
{
	int flags = dev.kind == DEV_TAP ? IFF_TAP : IFF_TAP | IFF_MULTI_QUEUE;
	int i;

	dev.queues = dev.kind == DEV_TAP ? 1 : DEV_QUEUES;
	for (i = 0; i < dev.queues; i++)
		dev.fds[i] = tun_open(NAME, flags);
	return if_nametoindex(NAME);
}

void dev_set_peer_up(bool up)
{
	int here = netns_switch(dev.peer_netns);

	dev.peer_ifindex = if_nametoindex(PEER_NAME);
	must(link_set_flags(dev.peer_ifindex, up ? IFF_UP : 0, IFF_UP),
	     "set the peer up or down");
	close(netns_switch(here));
	close(here);
}

static int veth_create(void)
{
	dev.peer_netns = netns_create();
	if (link_add_veth(NAME, PEER_NAME, dev.peer_netns))
		skip("no veth: %m");
	dev_set_peer_up(true);
	return if_nametoindex(NAME);
}

static int teql_create(void)
{
	int master = borrow("teql0"), slave = slip_create(&dev.fds[0]);

	dev.borrowed = true;
	dev.peer_ifindex = slave;
	if (qdisc_replace_root(slave, "teql0"))
		skip("cannot put teql0 on a SLIP link: %m");
	must(link_set_flags(slave, IFF_UP, IFF_UP), "set the slave up");
	return master;
}

static int netif_create(void)
{
	int ifindex = borrow(dev_netif());

	dev.borrowed = true;
	dev.queues = channels_get(dev_netif());
	if (dev.queues < 2 && dev_is_multiqueue())
		skip("%s has one tx queue, or does not say", dev_netif());
	return ifindex;
}

struct census {
	struct qdisc root;
	int lockless;
};

static void count_qdisc(const struct qdisc *q, void *arg)
{
	struct census *census = arg;

	if (q->ifindex != dev.ifindex)
		return;
	if (q->parent == TC_H_ROOT)
		census->root = *q;
	census->lockless += qdisc_is_lockless(q);
}

/* The root's counters, which for mq are its children's. False, and zeroes, on
 * a kernel without CONFIG_NET_SCHED.
 */
bool dev_qdisc(struct qdisc *root)
{
	struct census census = {};
	bool known = !qdisc_for_each(count_qdisc, &census);

	if (!known && errno != EOPNOTSUPP)
		must(-1, "dump the qdiscs");
	*root = census.root;
	return known;
}

/* net.core.default_qdisc is global, so we do not touch it. */
static void make_lockless(void)
{
	struct census census = {};

	if (dev.kind == DEV_MQ) {
		if (qdisc_for_each(count_qdisc, &census) || census.lockless < 2)
			skip("no lockless qdisc under mq: see default_qdisc");
	} else if (strcmp(dev.link.qdisc, "pfifo_fast") &&
		   qdisc_replace_root(dev.ifindex, "pfifo_fast")) {
		skip("no lockless qdisc: cannot replace %s: %m",
		     dev.link.qdisc);
	}
}

bool dev_wait_carrier(bool carrier)
{
	unsigned int ms;

	for (ms = 0; ms < CARRIER_MS * slowness(); ms++) {
		must(link_get(dev.ifindex, &dev.link), "read the link");
		if (carrier == !!(dev.link.flags & IFF_RUNNING))
			return true;
		sleep_ms(1);
	}
	return false;
}

void dev_set_up(bool up)
{
	must(link_set_flags(dev.ifindex, up ? IFF_UP : 0, IFF_UP),
	     "set the link up or down");
	if (up && !dev_wait_carrier(true))
		skip("%s has no carrier", dev.link.name);
}

/* Also makes another one, after a scenario has removed the first. */
void dev_create(void)
{
	if (dev.kind == DEV_VETH)
		dev.ifindex = veth_create();
	else if (dev.kind == DEV_SLIP)
		dev.ifindex = slip_create(&dev.fds[0]);
	else if (dev.kind == DEV_TEQL)
		dev.ifindex = teql_create();
	else if (dev_netif())
		dev.ifindex = netif_create();
	else
		dev.ifindex = tap_create();

	must(link_set_flags(dev.ifindex, IFF_NOARP, IFF_NOARP), "set NOARP");
	must(link_set(dev.ifindex, IFLA_TXQLEN, 1000), "set txqueuelen");
	dev_set_up(true);
	make_lockless();
	if (dev.borrowed && dev_is_multiqueue())
		borrow_share_queues(dev.link.name);
}

void dev_open(enum dev_kind kind)
{
	if (cpu_count() < 2)
		skip("one CPU cannot race");
	netns_enter();
	must(link_set_flags(if_nametoindex("lo"), IFF_UP, IFF_UP), "set lo up");
	dev.kind = kind;
	dev_create();
}

void dev_set_queues(int queues)
{
	struct ifreq ifr = {};
	int fd;

	if (dev.borrowed) {
		if (channels_set(dev.link.name, queues))
			skip("%s cannot change its queue count: %m",
			     dev.link.name);
		borrow_share_queues(dev.link.name);
		dev.queues = queues;
	}
	while (dev.queues != queues) {
		if (dev.queues < queues) {
			ifr.ifr_flags = IFF_ATTACH_QUEUE;
			fd = dev.fds[dev.queues++];
		} else {
			ifr.ifr_flags = IFF_DETACH_QUEUE;
			fd = dev.fds[--dev.queues];
		}
		must(ioctl(fd, TUNSETQUEUE, &ifr), "TUNSETQUEUE");
	}
}

/* SLIP needs no telling: it stalls whenever dev_service() is not called. */
void dev_stall(bool stall)
{
	if (dev.kind == DEV_STALLING && stall_command(stall))
		skip("$NETIF_STALL failed");
}

/* Plays the hardware: takes what was sent, which wakes the queue. */
void dev_service(void)
{
	char buf[4096];

	if (dev.kind != DEV_SLIP && dev.kind != DEV_TEQL)
		return;
	if (read(dev.fds[0], buf, sizeof(buf)) < 0 && errno != EAGAIN)
		must(-1, "read the pty");
}

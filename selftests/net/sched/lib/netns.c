// SPDX-License-Identifier: GPL-2.0
/* A network namespace in which nothing sends but the test. */
#include <fcntl.h>
#include <sched.h>

#include "dev.h"

/* Any other packet would free a stranded one. */
#define DISABLE_IPV6	"/proc/sys/net/ipv6/conf/default/disable_ipv6"

void netns_enter(void)
{
	if (unshare(CLONE_NEWNET) && unshare(CLONE_NEWUSER | CLONE_NEWNET))
		skip("no permission or no support for a network namespace: %m");
	write_file(DISABLE_IPV6, "1");
	if (!link_set_flags(if_nametoindex("lo"), IFF_UP, IFF_UP))
		return;
	/* A security module may allow the user namespace, and nothing in it. */
	if (errno == EPERM || errno == EACCES)
		skip("no permission: the namespace grants no CAP_NET_ADMIN");
	fail("error: set lo up: %m");
}

/* Returns the namespace of the calling thread, as an open file. */
int netns_current(void)
{
	int fd = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		skip("cannot find the network namespace in /proc: %m");
	return fd;
}

void netns_switch(int netns)
{
	if (setns(netns, CLONE_NEWNET))
		skip("no permission to change the network namespace: %m");
}

/* Makes another namespace, which lasts until the returned file is closed. */
int netns_create(void)
{
	int old = netns_current(), new;

	must(unshare(CLONE_NEWNET), "unshare");
	write_file(DISABLE_IPV6, "1");
	new = netns_current();
	netns_switch(old);
	close(old);
	return new;
}

/* Returns once each of our CPUs has run any NET_TX that was pending on it,
 * however long that takes. A datagram over lo is delivered by NET_RX on the
 * sender's CPU, and a pending NET_TX runs before NET_RX does.
 */
void softirq_flush(void)
{
	int fd = must(socket(AF_INET, SOCK_DGRAM, 0), "socket");
	struct sockaddr_in lo = { .sin_family = AF_INET };
	int here = sched_getcpu(), i;
	socklen_t len = sizeof(lo);

	lo.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	must(bind(fd, (void *)&lo, len), "bind");
	must(getsockname(fd, (void *)&lo, &len), "getsockname");
	for (i = 0; i < cpu_count(); i++) {
		must(cpu_pin(cpu_nth(i)), "move to a CPU");
		must(sendto(fd, "", 1, 0, (void *)&lo, len), "send over lo");
		must(recv(fd, NULL, 0, 0), "receive over lo");
	}
	must(cpu_pin(here), "move to a CPU");
	close(fd);
}

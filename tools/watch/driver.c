// SPDX-License-Identifier: GPL-2.0
/* What sysfs and the kind of a link tell about its driver. */
#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "kernel.h"

#define IFF_BACKPRESSURE	0x0080

/* veth does stop, but only with NETDEV_TX_BUSY, which shows as a requeue. */
#define NEVER_STOP \
	"bond bridge dummy geneve ipvlan loopback macvlan veth vlan vxlan"

static bool read_text(int folder, const char *name, char *text, size_t size)
{
	int fd = openat(folder, name, O_RDONLY), len;

	if (fd < 0)
		return false;
	len = read(fd, text, size - 1);
	close(fd);
	if (len <= 0)
		return false;
	text[len - 1] = '\0';
	return true;
}

/* Returns -1 if there is no such number. */
static long long read_number(int folder, const char *name)
{
	char text[32];

	if (!read_text(folder, name, text, sizeof(text)))
		return -1;
	return strtoll(text, NULL, 0);
}

/* Returns -1 if /sys is missing, or is that of another network namespace. */
static int open_link(const struct link *link)
{
	char text[sizeof(link->address) + 1];
	int folder;

	snprintf(text, sizeof(text), "/sys/class/net/%s", link->name);
	folder = open(text, O_RDONLY);
	if (folder < 0)
		return -1;
	if (read_number(folder, "ifindex") == link->ifindex &&
	    read_text(folder, "address", text, sizeof(text)) &&
	    !strcmp(text, link->address))
		return folder;
	close(folder);
	return -1;
}

static bool never_stops(const struct link *link, int folder)
{
	struct utsname uts;
	long long flags;

	if (strcmp(link->kind, "tun"))
		return is_among(link->kind, NEVER_STOP);
	flags = read_number(folder, "tun_flags");
	if (flags >= 0)
		return !(flags & IFF_BACKPRESSURE);
	return !uname(&uts) && atoi(uts.release) < 7;
}

/* Adds a tx queue to @probe. Returns false if there is no such queue. */
static bool add_queue(int folder, int tx_queue, struct probe *probe)
{
	long long in_flight, limit, timeouts;
	char name[32];
	int queue;

	snprintf(name, sizeof(name), "queues/tx-%d", tx_queue);
	queue = openat(folder, name, O_RDONLY);
	if (queue < 0)
		return false;
	in_flight = read_number(queue, "byte_queue_limits/inflight");
	limit = read_number(queue, "byte_queue_limits/limit");
	timeouts = read_number(queue, "tx_timeout");
	close(queue);

	if (timeouts > 0)
		probe->timeouts += timeouts;
	if (in_flight < 0 || limit < 0)
		return true;
	/* The files are there for a driver without BQL too, and stay 0. */
	probe->has_bql |= limit || in_flight;
	probe->over_limit |= in_flight > limit;
	probe->in_flight += in_flight;
	return true;
}

void driver_probe(const struct link *link, int tx_queue, struct probe *probe)
{
	int folder = open_link(link), i = 0;

	probe->never_stops = never_stops(link, folder);
	if (folder < 0)
		return;
	probe->no_carrier = !read_number(folder, "carrier");
	if (tx_queue != ALL_TX_QUEUES)
		add_queue(folder, tx_queue, probe);
	else
		while (add_queue(folder, i, probe))
			i++;
	close(folder);
}

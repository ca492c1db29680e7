// SPDX-License-Identifier: GPL-2.0
/* Takes an idle interface into our namespace, and gives it back as it was. */
#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dev.h"
#include "isolate.h"

#include <linux/ethtool.h>
#include <linux/sockios.h>

#define XPS_FILES	"/sys/class/net/%s/queues/tx-*/xps_[cr]*"
#define VALUE_SIZE	512
#define STALL_SECONDS	8

static struct {
	struct link link;
	int channels;
	glob_t files;		/* settings that the move or the test loses */
	char (*values)[VALUE_SIZE];
} saved;

static int ethtool(const char *name, struct ethtool_channels *channels)
{
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), ret;
	struct ifreq ifr = { .ifr_data = (void *)channels };

	snprintf(ifr.ifr_name, sizeof(ifr.ifr_name), "%s", name);
	ret = ioctl(fd, SIOCETHTOOL, &ifr);
	close(fd);
	return ret;
}

/* The number of tx queues, or 0 if the driver does not say. */
int channels_get(const char *name)
{
	struct ethtool_channels channels = { .cmd = ETHTOOL_GCHANNELS };

	if (ethtool(name, &channels))
		return 0;
	return channels.combined_count ?: channels.tx_count;
}

/* ethtool -L */
int channels_set(const char *name, int queues)
{
	struct ethtool_channels channels = { .cmd = ETHTOOL_GCHANNELS };

	if (ethtool(name, &channels))
		return -1;
	channels.cmd = ETHTOOL_SCHANNELS;
	if (channels.combined_count)
		channels.combined_count = queues;
	else
		channels.tx_count = queues;
	return ethtool(name, &channels);
}

/* Runs "$NETIF_STALL on" or "off" in the namespace that we were started in. */
int stall_command(bool stall)
{
	const char *program = getenv("NETIF_STALL");
	pid_t pid = must(fork(), "fork");
	int status;

	if (!pid) {
		/* It must not keep us from giving the interface back. */
		alarm(STALL_SECONDS * slowness());
		if (!setns(netns_home(), CLONE_NEWNET))
			execlp(program, program, stall ? "on" : "off", NULL);
		_exit(127);
	}
	must(waitpid(pid, &status, 0), "waitpid");
	return status;
}

/* Adds the files that match @format, with the interface's name in it. */
static void find_files(glob_t *files, const char *format, const char *name)
{
	char pattern[128], quoted[2 * IFNAMSIZ], *to = quoted;

	for (; *name; name++) {
		*to++ = '\\';
		*to++ = *name;
	}
	*to = '\0';
	snprintf(pattern, sizeof(pattern), format, quoted);
	glob(pattern, files->gl_pathc ? GLOB_APPEND : 0, NULL, files);
}

/* XPS would give each CPU its own queue, and no two senders one qdisc. */
void borrow_share_queues(const char *name)
{
	static bool mounted;
	glob_t files = {};
	size_t i;

	if (!mounted && (unshare(CLONE_NEWNS) ||
			 mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
			 mount("sysfs", "/sys", "sysfs", 0, NULL)))
		skip("cannot mount sysfs to turn XPS off: %m");
	mounted = true;
	find_files(&files, XPS_FILES, name);
	for (i = 0; i < files.gl_pathc; i++)
		write_file(files.gl_pathv[i], "0");
	globfree(&files);
}

static void refuse_qdisc(const struct qdisc *q, void *ifindex)
{
	if (q->ifindex == *(int *)ifindex && q->handle)
		skip("refusing %s: it has a %s qdisc that would be lost",
		     saved.link.name, q->kind);
}

static void refuse_if_in_use(int ifindex)
{
	const char *name = saved.link.name;
	glob_t uppers = {};

	if (link_has_address(ifindex))
		skip("refusing %s: it has an address (link-local ones count)",
		     name);
	if (link_has_route(ifindex))
		skip("refusing %s: it has a route", name);
	find_files(&uppers, "/sys/class/net/%s/upper_*", name);
	if (uppers.gl_pathc)
		skip("refusing %s: %s is on top of it", name,
		     strstr(uppers.gl_pathv[0], "/upper_") + strlen("/upper_"));
	qdisc_for_each(refuse_qdisc, &ifindex);
}

static void save_settings(const char *name)
{
	size_t i;

	saved.channels = channels_get(name);
	find_files(&saved.files, "/proc/sys/net/ipv[46]/*/%s/*", name);
	find_files(&saved.files, XPS_FILES, name);
	saved.values = calloc(saved.files.gl_pathc + 1, VALUE_SIZE);
	if (!saved.values)
		must(-1, "calloc");
	for (i = 0; i < saved.files.gl_pathc; i++)
		read_file(saved.files.gl_pathv[i], saved.values[i], VALUE_SIZE);
}

static void restore_files(void)
{
	char value[VALUE_SIZE];
	const char *path;
	size_t i;

	for (i = 0; i < saved.files.gl_pathc; i++) {
		path = saved.files.gl_pathv[i];
		if (read_file(path, value, sizeof(value)) >= 0 &&
		    strcmp(value, saved.values[i]))
			write_file(path, saved.values[i]);
	}
}

/* Goes on after a failure, to bring back all that it can. */
static void give_back(void)
{
	const struct link *link = &saved.link;
	int ifindex = if_nametoindex(link->name);
	int err;

	if (!ifindex)
		return;
	if (dev.kind == DEV_STALLING)
		stall_command(false);
	/* The move takes the link down, and drops its qdiscs and addresses. */
	err = link_set(ifindex, IFLA_NET_NS_FD, netns_home());
	netns_switch(netns_home());
	ifindex = if_nametoindex(link->name);
	if (channels_get(link->name) != saved.channels)
		err |= channels_set(link->name, saved.channels);
	err |= link_set(ifindex, IFLA_TXQLEN, link->txqueuelen);
	err |= link_set(ifindex, IFLA_MTU, link->mtu);
	/* Before the link comes up for IPv6's sake, and after for XPS's. */
	restore_files();
	err |= link_set_flags(ifindex, link->flags, IFF_UP | IFF_NOARP);
	restore_files();
	if (err)
		fail("error: could not restore all settings of %s", link->name);
}

/* Returns the ifindex that it has here. */
int borrow(const char *name)
{
	int here = netns_switch(netns_home());
	int ifindex = if_nametoindex(name);

	if (!ifindex)
		skip("there is no interface called %s", name);
	must(link_get(ifindex, &saved.link), "read the link");
	if (strcmp(name, saved.link.name))
		skip("refusing %s: use its main name, %s", name,
		     saved.link.name);
	refuse_if_in_use(ifindex);
	save_settings(name);

	close(netns_switch(here));
	if (if_nametoindex(name))
		skip("refusing %s: every namespace has one", name);
	undo_on_exit(give_back);

	close(netns_switch(netns_home()));
	if (link_set(ifindex, IFLA_NET_NS_FD, here))
		skip("cannot move %s to another namespace: %m", name);
	close(netns_switch(here));
	close(here);
	return if_nametoindex(name);
}

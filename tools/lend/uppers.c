// SPDX-License-Identifier: GPL-2.0
/* Finds a device on top of an interface. sysfs shows only those in its own
 * namespace, and the kernel has no record of the others. They name their lower
 * device by an ifindex, and by the id that their namespace has given to ours.
 */
#include <fcntl.h>
#include <mntent.h>
#include <sched.h>
#include <unistd.h>

#include <linux/net_namespace.h>
#include <net/if.h>
#include <sys/stat.h>

#include "lend.h"
#include "netlink.h"

static int lower_index, our_id;
static char *upper;

/* Tells whether @path leads to a file that is not in @seen yet. */
static bool is_new(struct words *seen, const char *path)
{
	int before = seen->count;
	struct stat file;

	if (!stat(path, &file))
		add_once(seen, text("%ju", (uintmax_t)file.st_ino));
	return seen->count > before;
}

static void add_mounted(struct words *paths, const char *process)
{
	FILE *mounts = setmntent(text("%s/mounts", process), "r");
	struct mntent *mount;

	while (mounts && (mount = getmntent(mounts)))
		if (equal(mount->mnt_type, "nsfs"))
			add(paths, text("%s/root%s", process, mount->mnt_dir));
	if (mounts)
		endmntent(mounts);
}

/* Those that a thread, an open file or a mount keeps alive. */
static struct words list_namespaces(void)
{
	struct words paths = files_like("/proc", "[0-9]*/task/*/ns/net");
	struct words files = files_like("/proc", "[0-9]*/fd/*");
	struct words processes = files_like("/proc", "[0-9]*"), seen = {};

	for (int i = 0; i < files.count; i++) {
		char target[32] = "";

		/* A file whose mount is gone shows as "/". */
		if (readlink(files.at[i], target, sizeof(target) - 1) > 0 &&
		    (starts(target, "net:") || equal(target, "/")))
			add(&paths, files.at[i]);
	}
	for (int i = 0; i < processes.count; i++)
		if (is_new(&seen, text("%s/ns/mnt", processes.at[i])))
			add_mounted(&paths, processes.at[i]);
	return paths;
}

static struct rtattr *attr_in(struct nlmsghdr *message, size_t size, int type)
{
	return attr_find((void *)message + NLMSG_SPACE(size),
			 NLMSG_PAYLOAD(message, size), type);
}

static int int_of(const struct rtattr *attr)
{
	return attr ? *(int *)RTA_DATA(attr) : -1;
}

static void read_id(struct nlmsghdr *message)
{
	our_id = int_of(attr_in(message, sizeof(struct rtgenmsg), NETNSA_NSID));
}

static void read_link(struct nlmsghdr *message)
{
	size_t size = sizeof(struct ifinfomsg);
	struct rtattr *info, *kind, *lower;

	info = attr_in(message, size, IFLA_LINKINFO);
	kind = attr_nested(info, IFLA_INFO_KIND);
	lower = attr_in(message, size, IFLA_LINK);
	if (kind && equal(RTA_DATA(kind), "vxlan"))
		lower = attr_nested(attr_nested(info, IFLA_INFO_DATA),
				    IFLA_VXLAN_LINK);
	if (our_id >= 0 && int_of(lower) == lower_index &&
	    int_of(attr_in(message, size, IFLA_LINK_NETNSID)) == our_id)
		upper = text("%s", (char *)RTA_DATA(attr_in(message, size,
							    IFLA_IFNAME)));
}

static int read_links(void)
{
	struct ifinfomsg all = {};

	return netlink_ask(RTM_GETLINK, NLM_F_DUMP, &all, sizeof(all),
			   read_link);
}

/* The first dump gives our namespace an id here, if a link refers to it. */
static void look_here(int home)
{
	struct {
		struct rtgenmsg head;
		struct rtattr attr __attribute__((aligned(NLMSG_ALIGNTO)));
		int fd;
	} ask = { .attr = { RTA_LENGTH(sizeof(int)), NETNSA_FD }, home };

	our_id = -1;
	if (read_links() ||
	    netlink_ask(RTM_GETNSID, NLM_F_ACK, &ask, sizeof(ask), read_id) ||
	    read_links())
		die("cannot list the links of another network namespace");
}

/* Returns NULL if there is none. Processes may end while we look. */
char *find_upper(const char *link)
{
	struct words own = files_like(text("/sys/class/net/%s", link),
				      "upper_*");
	int home = open("/proc/self/ns/net", O_RDONLY | O_CLOEXEC);
	struct words paths = list_namespaces(), seen = {};

	if (own.count)
		return basename(*own.at) + strlen("upper_");
	lower_index = if_nametoindex(link);
	is_new(&seen, "/proc/self/ns/net");
	for (int i = 0; i < paths.count && !upper; i++) {
		int fd = is_new(&seen, paths.at[i]) ?
			 open(paths.at[i], O_RDONLY) : -1;

		if (!setns(fd, CLONE_NEWNET)) {
			look_here(home);
			if (setns(home, CLONE_NEWNET))
				die("cannot return to our network namespace: %m");
		}
		close(fd);
	}
	return upper ? text("%s (in the network namespace %s)", upper,
			    seen.at[seen.count - 1]) : NULL;
}

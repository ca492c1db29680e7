// SPDX-License-Identifier: GPL-2.0
/* Refuses a NIC that is in use, or that a guest could not have. */
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include <linux/capability.h>
#include <sys/resource.h>

#include "lend.h"

/* VFIO locks the guest's memory and its firmware. */
#define LOCKED_KB	((512 + 16) * 1024)

#define refuse(nic, format, ...) \
	die("refusing %s: " format, (nic)->address, ##__VA_ARGS__)

/* For a small file of the kernel's. It is empty if that cannot be read. */
char *value_in(const char *folder, const char *name)
{
	int fd = open(text("%s/%s", folder, name), O_RDONLY);
	char value[4096];
	int length;

	length = read(fd, value, sizeof(value));
	close(fd);
	return trim(text("%.*s", length > 0 ? length : 0, value), "\n");
}

/* Returns the last part of a symbolic link's target, which may be empty. */
static char *target_of(const char *folder, const char *name)
{
	char target[PATH_MAX] = "";

	if (readlink(text("%s/%s", folder, name), target, PATH_MAX - 1) < 0)
		return "";
	return text("%s", basename(target));
}

struct words links_of(const struct nic *nic)
{
	struct words links = followed_by(files_like(nic->folder, "net/*"),
					 files_like(nic->folder,
						    "virtio*/net/*"));

	for (int i = 0; i < links.count; i++)
		links.at[i] = basename(links.at[i]);
	return links;
}

static struct words listing(struct words command)
{
	return split(must(run(command), "%s failed", *command.at), "\n");
}

static void check_idle(const struct nic *nic)
{
	const char *link = nic->link, *upper;
	struct words rows;

	if (listing(WORDS("ip", "-o", "address", "show", "dev", link)).count)
		refuse(nic, "%s has an address (link-local ones count); if it is unused, flush it",
		       link);
	/* IPv6 gives every link that is up a route in the local table. */
	rows = listing(WORDS("ip", "-o", "route", "show", "table", "all"));
	for (int i = 0; i < rows.count; i++)
		if (!strstr(rows.at[i], " table local ") &&
		    strstr(text("%s ", rows.at[i]), text(" dev %s ", link)))
			refuse(nic, "%s has a route; if it is unused, flush it",
			       link);
	upper = find_upper(link);
	if (upper)
		refuse(nic, "%s is on top of %s; remove it, or choose another NIC",
		       upper, link);
	rows = listing(WORDS("tc", "qdisc", "show", "dev", link));
	for (int i = 0; i < rows.count; i++)
		if (starts(rows.at[i], "qdisc ") &&
		    !fits(rows.at[i], "^qdisc \\S+ 0: "))
			refuse(nic, "%s has a qdisc that would be lost; delete that first",
			       link);
}

/* The kernel hands a group over only if no driver of its own does DMA in it. */
static void check_group(const struct nic *nic)
{
	struct words members = files_like(nic->folder, "iommu_group/devices/*");

	if (!members.count ||
	    strstr(value_in(nic->folder, "iommu_group/name"), "noiommu"))
		refuse(nic, "it has no IOMMU (is intel_iommu=on or the like set?)");
	for (char **member = members.at; *member; member++) {
		const char *driver = target_of(*member, "driver");
		bool is_bridge = starts(value_in(*member, "class"), "0x0604");

		if (!equal(basename(*member), nic->address) && *driver &&
		    !matches(driver, VFIO ",pci-stub") && !is_bridge)
			refuse(nic, "it shares its IOMMU group with %s, which %s drives; unbind that, or choose another NIC",
			       basename(*member), driver);
	}
}

/* A group has its file in /dev/vfio only while a member is bound to vfio-pci.
 */
static void check_access(const struct nic *nic)
{
	char *group = text("/dev/vfio/%s",
			   target_of(nic->folder, "iommu_group"));
	int fd;

	if (!equal(nic->driver, VFIO)) {
		if (!exists(DRIVERS "/" VFIO) &&
		    run(WORDS("modprobe", "-qn", VFIO)).status)
			refuse(nic, "this machine's kernel has no vfio-pci; install its modules");
		if (!exists(group))
			return;
	}
	for (char **file = WORDS("/dev/vfio/vfio", group).at; *file; file++)
		if (eaccess(*file, R_OK | W_OK))
			refuse(nic, "cannot open %s; ask for access to it, or run as root",
			       *file);
	fd = open(group, O_RDONLY);
	if (fd < 0)
		refuse(nic, "cannot open %s: %m; is another guest using its IOMMU group?",
		       group);
	close(fd);
}

static void check_memlock(const struct nic *nic)
{
	struct words caps = groups_of(read_file("/proc/self", "status") ?: "",
				      "CapEff:\\s*(\\w+)");
	struct rlimit limit;

	getrlimit(RLIMIT_MEMLOCK, &limit);
	if (limit.rlim_cur / 1024 < LOCKED_KB &&
	    !(caps.count && strtoull(caps.at[1], NULL, 16) >> CAP_IPC_LOCK & 1))
		refuse(nic, "the guest's memory must be locked, and the memlock limit is %d KB; raise it with 'ulimit -l %d', or run as root",
		       (int)(limit.rlim_cur / 1024), LOCKED_KB);
}

struct nic check_nic(const char *address)
{
	struct nic nic = { .address = address };
	struct words links;

	nic.folder = text("/sys/bus/pci/devices/%s", address);
	if (!exists(nic.folder))
		die("--device vfio: there is no PCI device %s; 'lspci -D' lists them",
		    address);
	if (!starts(value_in(nic.folder, "class"), "0x02"))
		refuse(&nic, "it is not a NIC");
	if (exists(text("%s/virtfn0", nic.folder)))
		refuse(&nic, "it has virtual functions; pass one of those");
	nic.driver = target_of(nic.folder, "driver");
	links = links_of(&nic);
	if (!equal(nic.driver, VFIO) && geteuid())
		refuse(&nic, "only root can bind it to vfio-pci");
	if (!equal(nic.driver, VFIO) && *nic.driver && !links.count)
		refuse(&nic, "%s has it, but it has no interface in this network namespace",
		       nic.driver);
	if (links.count > 1)
		refuse(&nic, "it has several interfaces: %s", join(links, " "));
	if (links.count) {
		nic.link = *links.at;
		check_idle(&nic);
	}
	check_group(&nic);
	check_access(&nic);
	check_memlock(&nic);
	return nic;
}

// SPDX-License-Identifier: GPL-2.0
/* usage: lend PROJECT ADDRESS [COMMAND...]
 *
 * Binds an idle PCI NIC to vfio-pci while COMMAND runs, and then gives it back.
 * ADDRESS is in full, as in 0000:03:00.1. Without COMMAND it is only checked.
 *
 * On every exit but SIGKILL the NIC returns to its driver with its name, MAC
 * address, MTU, txqueuelen, state and sysctls. One that is on vfio-pci already
 * is left there. The exit status is that of COMMAND, or 2 if the NIC was
 * refused or not given back.
 */
#include <fcntl.h>
#include <unistd.h>

#include <net/if.h>

#include "lend.h"

#define LINK_TRIES	100
#define LINK_PAUSE_US	100000

/* A driver that is bound anew forgets all this. It is kept in memory, so that a
 * full disk cannot keep us from restoring it.
 */
static struct {
	struct words settings, sysctls, values;
	const char *override, *state;
} saved;

static struct nic nic;
/* The first thing that has gone wrong. */
static const char *failure;

static bool fail(const char *why)
{
	failure = failure ?: why;
	return false;
}

static bool put(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0644);

	if (fd < 0 || dprintf(fd, "%s\n", value) < 0)
		return fail(text("%m"));
	return !close(fd);
}

static bool set_override(const char *driver)
{
	return put(text("%s/driver_override", nic.folder), driver);
}

static bool tell(const char *driver, const char *request)
{
	return put(text(DRIVERS "/%s/%s", driver, request), nic.address);
}

static bool is_with(const char *driver)
{
	return exists(text(DRIVERS "/%s/%s", driver, nic.address));
}

static bool set_link(const char *link, struct words settings)
{
	struct process ip = run(followed_by(WORDS("ip", "link", "set", "dev",
						  link), settings));
	char *error = first_error(ip.errors), *colon = strrchr(error, ':');

	return !ip.status || fail(colon ? trim(colon + 1, " ") : error);
}

static void save_link(void)
{
	char *folder = text("/sys/class/net/%s", nic.link);

	saved.settings = WORDS("address", value_in(folder, "address"),
			       "mtu", value_in(folder, "mtu"),
			       "txqueuelen", value_in(folder, "tx_queue_len"));
	saved.state = strtol(value_in(folder, "flags"), NULL, 0) & IFF_UP ?
		      "up" : "down";
	for (char **kind = WORDS("ipv4/conf", "ipv6/conf", "ipv4/neigh",
				 "ipv6/neigh").at; *kind; kind++)
		add_all(&saved.sysctls,
			files_like(text("/proc/sys/net/%s/%s", *kind, nic.link),
				   "*"));
	for (int i = 0; i < saved.sysctls.count; i++)
		add(&saved.values, value_in("", saved.sysctls.at[i]));
}

/* Returns the name that the driver has given to the new interface, or NULL. */
static const char *await_link(void)
{
	for (int i = 0; i < LINK_TRIES; i++, usleep(LINK_PAUSE_US)) {
		struct words links;

		/* udev may be about to rename it. */
		run(WORDS("udevadm", "settle", "--timeout=10"));
		links = links_of(&nic);
		if (links.count)
			return *links.at;
	}
	fail("it has no interface");
	return NULL;
}

/* Goes on after a failure, to bring back all that it can. */
static void restore_link(const char *name)
{
	/* If the name is another's now, so are the sysctls. */
	bool renamed = set_link(name, WORDS("down", "name", nic.link));

	name = renamed ? nic.link : name;
	set_link(name, saved.settings);
	for (int i = 0; renamed && i < saved.sysctls.count; i++)
		if (*saved.values.at[i] &&
		    !equal(value_in("", saved.sysctls.at[i]),
			   saved.values.at[i]))
			put(saved.sysctls.at[i], saved.values.at[i]);
	set_link(name, WORDS(saved.state));
}

/* It works from whatever step main() has reached. */
static void give_back(void)
{
	const char *owner = *nic.driver ? nic.driver : "no driver", *name;

	block_signals();
	failure = NULL;
	if ((!is_with(VFIO) || tell(VFIO, "unbind")) &&
	    set_override(saved.override) && *nic.driver &&
	    (is_with(nic.driver) || tell(nic.driver, "bind"))) {
		name = await_link();
		if (name)
			restore_link(name);
	}
	if (failure)
		die("could not give %s back to %s as it was: %s; see dmesg, and 'lspci -k -s %s'",
		    nic.address, owner, failure, nic.address);
	note("%s is back with %s", nic.address, owner);
}

static void take(void)
{
	if (!exists(DRIVERS "/" VFIO) &&
	    run(WORDS("modprobe", "-q", VFIO)).status)
		die("--device vfio: cannot load vfio-pci; see dmesg");
	saved.override = value_in(nic.folder, "driver_override");
	if (equal(saved.override, "(null)"))
		saved.override = "";
	if (*nic.driver)
		save_link();
	undo_on_leaving(give_back);
	if (!set_override(VFIO) ||
	    (*nic.driver && !tell(nic.driver, "unbind")) || !tell(VFIO, "bind"))
		die("--device vfio: cannot bind %s to vfio-pci: %s; see dmesg",
		    nic.address, failure);
}

int main(int argc, char **argv)
{
	if (argc < 3)
		die("lend: see tools/lend/lend.c for its usage");
	nic = check_nic(argv[2]);
	if (argc == 3)
		return EXIT_SUCCESS;
	defer_signals();
	if (!equal(nic.driver, VFIO))
		take();
	leave(run_attached(words_of((const char **)argv + 3)));
}

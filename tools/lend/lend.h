/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LEND_H
#define LEND_H

#include "process.h"

#define DRIVERS	"/sys/bus/pci/drivers"
#define VFIO	"vfio-pci"

struct nic {
	const char *address;
	const char *folder;	/* in sysfs */
	const char *driver;	/* empty if it has none */
	const char *link;	/* its interface, or NULL */
};

/* check.c */
char *value_in(const char *folder, const char *name);
struct words links_of(const struct nic *nic);
struct nic check_nic(const char *address);

/* uppers.c */
char *find_upper(const char *link);

#endif

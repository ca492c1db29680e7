// SPDX-License-Identifier: GPL-2.0
/* A uname() that answers with $RELEASE and $VERSION. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

int uname(struct utsname *uts)
{
	snprintf(uts->release, sizeof(uts->release), "%s", getenv("RELEASE"));
	snprintf(uts->version, sizeof(uts->version), "%s", getenv("VERSION"));
	return 0;
}

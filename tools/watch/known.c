// SPDX-License-Identifier: GPL-2.0
/* The rows of faults/failures that fit a finding, on the running kernel. */
#include <fnmatch.h>
#include <sys/utsname.h>

#include "watch.h"

/* The program has to work where the project is not. */
asm(".data; failures: .incbin \"faults/failures\"; .byte 0; .previous");

/* A reason is like "stuck:*+tbf*+change-tbf*", and starts with its culprit. */
static bool names(const char *reason, const char *symptom, const char *kinds)
{
	char word[16], kind[IFNAMSIZ];

	return sscanf(reason, "%15[a-z]:*+%15[a-z0-9_]", word, kind) == 2 &&
	       !strcmp(word, symptom) && is_among(kind, kinds);
}

static bool fits(char *kernels, char *reasons, const char *symptom,
		 const char *kinds)
{
	bool kernel = false, reason = false;
	struct utsname uts;

	uname(&uts);
	while (kernels)
		kernel |= !fnmatch(strsep(&kernels, ","), uts.release, 0);
	while (reasons)
		reason |= names(strsep(&reasons, ","), symptom, kinds);
	return kernel && reason;
}

/* Calls @found with the cause of each, and with the number of those before. */
void known_faults(const char *kinds, enum cause cause,
		  void (*found)(const char *text, int nth))
{
	char kernels[256], reasons[256], text[512];
	const char *row;
	int nth = 0;

	for (row = failures; row; row = strchr(row + 1, '\n'))
		if (row[*row == '\n'] > '#' &&
		    sscanf(row, "%255s %*s %255s %*s %511[^\r\n]", kernels,
			   reasons, text) == 3 &&
		    fits(kernels, reasons, cause_name(cause), kinds))
			found(text, nth++);
}

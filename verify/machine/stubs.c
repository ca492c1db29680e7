// SPDX-License-Identifier: GPL-2.0
/* The stubs that the code has reached. */
#include "state.h"

#define STUBS	500

static const char *stubs[STUBS + 1];

void use_stub(const char *name)
{
	int i = 0;

	while (stubs[i] && stubs[i] != name)
		i++;
	if (i == STUBS)
		give_up("the code needs more than %d stubs", STUBS);
	stubs[i] = name;
}

void print_stubs(void)
{
	int i;

	for (i = 0; stubs[i]; i++)
		printf("stub\t%s\n", stubs[i]);
}

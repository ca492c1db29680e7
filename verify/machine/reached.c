// SPDX-License-Identifier: GPL-2.0
/* The stubs and the branches that the code has reached. */
#include "state.h"

#define STUBS	500

#define for_each_branch(b) for (b = __start_branches; b < __stop_branches; b++)

/* The linker defines these, if there is a branch. */
extern struct branch __start_branches[] __attribute((weak));
extern struct branch __stop_branches[] __attribute((weak));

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

bool is_in_branch(const void *address)
{
	return address >= (void *)__start_branches &&
	       address < (void *)__stop_branches;
}

void keep_branches(void)
{
	struct branch *b;

	for_each_branch(b)
		b->in_set_up = b->taken;
}

void forget_branches(void)
{
	struct branch *b;

	for_each_branch(b)
		b->taken = b->in_set_up;
}

void list_branches(void)
{
	const struct branch *b;

	for_each_branch(b)
		printf("%s:%d %s %s\n", b->file, b->line, b->function, b->way);
}

void print_reached(void)
{
	const struct branch *b;
	int i;

	fputs("branches\t", stdout);
	for_each_branch(b)
		putchar('0' + b->taken);
	putchar('\n');
	for (i = 0; stubs[i]; i++)
		printf("stub\t%s\n", stubs[i]);
}

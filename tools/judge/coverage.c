// SPDX-License-Identifier: GPL-2.0
/* Tells which branches of the tree's code no scenario has reached. */
#include "process.h"
#include "search.h"

#define MAX_SECONDS	10

/* The program has the tree's code in it, so what it prints is checked. */
static struct words list_branches(const char *folder)
{
	struct words command = {}, rows, branches = {};
	struct process program;

	add(&command, text("%s/confine", folder));
	add(&command, "compute");
	add(&command, text("%s/search", folder));
	add(&command, "branches");
	start(&program, command, MAX_SECONDS);
	finish(&program);
	rows = split(program.output, "\n");
	for (int i = 0; i < rows.count; i++)
		add(&branches, matches(rows.at[i], "*[! -~]*") ? "?" :
								 rows.at[i]);
	return branches;
}

static bool is_taken(struct words results, int branch)
{
	for (int i = 0; i < results.count; i++)
		if (strnlen(results.at[i], branch + 1) > (size_t)branch &&
		    results.at[i][branch] == '1')
			return true;
	return false;
}

void note_branches(struct search *s, const char *folder)
{
	struct words branches = list_branches(folder);

	for (int i = 0; i < branches.count; i++) {
		add_once(&s->branches, branches.at[i]);
		if (is_taken(s->ways, i))
			add_once(&s->taken, branches.at[i]);
	}
	s->ways = (struct words){};
}

static int compare(const void *a, const void *b)
{
	return strverscmp(*(char **)a, *(char **)b);
}

/* Returns "FILE:LINE FUNCTION WAY" for each that no configuration reaches. */
struct words never_reached(const struct search *s)
{
	struct words left = {};

	for (int i = 0; i < s->branches.count; i++)
		if (!has(s->taken, s->branches.at[i]))
			add(&left, s->branches.at[i]);
	if (left.count)
		qsort(left.at, left.count, sizeof(*left.at), compare);
	return left;
}

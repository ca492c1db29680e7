/* SPDX-License-Identifier: GPL-2.0 */
#ifndef JUDGE_USERS_H
#define JUDGE_USERS_H

#include "marks.h"

struct user {
	const char *function, *text;
	struct place place;
	bool cleared;
};

struct users {
	struct user *at;
	int count, open_count;
	bool whole_tree;	/* and not only the files that the rules read */
};

/* Where to look, apart from the files that the rules read. */
struct scope {
	const char *origin;	/* the real path of the user's tree, or NULL */
	bool whole_tree;
	struct words also;	/* more real paths */
	struct words checked;	/* the functions that the user has cleared */
};

struct users find_users(struct tree *tree, const struct scope *scope);
void print_user(FILE *to, const char *indent, const struct user *user);

#endif

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef JUDGE_PLAN_H
#define JUDGE_PLAN_H

#include "manifest.h"
#include "users.h"
#include "verdict.h"

struct plan {
	struct words fixes;	/* the files that the tree lacks, in order */
	struct words options;	/* and those that it can have if it asks */
	struct words series;	/* their names, "composed", or none */
	struct place obstacle;	/* code that needs a fix which does not fit */
	bool blocked;
};

/* Which faults are wanted. */
struct filter {
	struct words names;	/* or ids; all if there is none */
	enum severity severity;
};

/* What the patches have made of a tree. */
struct change {
	struct tree *before, *after;
	struct words patches;
	struct users users;
};

struct status {
	struct tree *tree;
	const struct search *search;
	struct users users;
	const char *name, *config;	/* as the user gave them, or NULL */
	enum severity threshold;
	bool quick, all;
};

/* plan.c */
struct plan make_plan(struct tree *tree, struct filter filter);
char *why_no_series(struct tree *tree, const struct search *s,
		    const struct plan *plan);
void print_plan(struct tree *tree, const char *series, struct filter filter);
void print_recipe(struct tree *tree, const char *series);

/* upstream.c */
struct words cves_of_commit(const struct commit *commit);
void print_picks(struct tree *tree, const struct plan *plan);
void print_upstream(struct tree *tree, const struct plan *plan);
void print_upstream_json(struct tree *tree, const struct plan *plan);

/* accept.c */
void accept_change(const struct change *change, bool with_search);

/* status.c */
enum verdict worst_from(const struct status *st, enum severity threshold);
const char *next_step(const struct status *st, const struct plan *plan);
int print_status(const struct status *st, bool json);

/* status-json.c */
void print_status_json(const struct status *st, const struct plan *plan);

#endif

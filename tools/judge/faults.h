/* SPDX-License-Identifier: GPL-2.0 */
#ifndef JUDGE_FAULTS_H
#define JUDGE_FAULTS_H

#include "util.h"

enum severity { LOW, MEDIUM, HIGH };

/* The counterexamples that show a part. Each member is a list of patterns. */
struct sign {
	const char *scenarios, *symptoms, *causes;
};

/* A fault that has no parts in its facts has one here, whose name is NULL. */
struct part {
	const char *name, *when;
	const char *mark;	/* FAULT or FAULT/PART */
	struct fault *fault;
	struct words hides, cves;
	struct words options;	/* it takes one of them, if there are any */
	struct sign *signs;
	int sign_count;
};

struct fault {
	const char *name, *id, *summary, *test, *symptoms;
	enum severity severity;
	bool in_headers;
	struct words cves;
	struct part *parts;	/* ends with one that has no mark */
	int part_count;
};

/* patches/manifest explains the members. A refusal is a fix without files. */
struct fix {
	int step;		/* 0 ends the list */
	struct words files;	/* real paths */
	struct words fits, present, needs, upstream, cures, cves;
	enum { ALWAYS, IF_NEEDED, IF_ASKED } taken;
};

struct commit {
	const char *id, *subject;
	struct words lacks, needs, stable, cves;
};

struct stored_series {
	struct words names, fits, omits;
};

struct manifest {
	struct fix *fixes;
	struct stored_series *series;
	struct commit *commits;
	int fix_count, series_count, commit_count;
};

/* faults.c. They are in the order of their ids, and one without a name is last.
 */
extern struct fault *faults;
extern const char *const severities[];
void read_faults(void);
struct part *part_called(const char *mark);
enum severity severity_called(const char *name);

/* manifest.c */
extern struct manifest manifest;
void read_manifest(void);
const struct fix *fix_in(const char *file);
struct commit *commit_called(const char *id);
struct words patch_files(const char *pattern);
void print_patch_table(void);

#endif

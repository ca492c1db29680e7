/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SUITE_H
#define SUITE_H

#include "options.h"
#include "process.h"

enum verdict { NO_RESULT, PASS, FAIL, SKIP };

struct result {
	enum verdict verdict;
	const char *reason;
};

struct test {
	const char *program, *argument, *options;
	const char *name;	/* one that is a file has the file's name */
	bool done;
};

/* Where guests run. */
struct place {
	const char *image, *folder;
	struct words options;	/* of boot-guest */
};

struct suite {
	struct place place;
	FILE *echo;		/* gets each result as it comes, if not NULL */
	struct test *tests, *next;	/* the first that has no result */
	int test_count;
	int counts[SKIP + 1];
	enum verdict last;
	bool matrix_failed;
	const char *boot;	/* the folder of the latest boot */
};

/* The help of boot-guest lists the words. */
struct end {
	const char *word, *why;
};

/* suite.c */
extern const char *project;

/* results.c */
void record(struct suite *s, enum verdict verdict, const char *name,
	    const char *reason);
void read_tap(struct suite *s, char *line);
struct result result_of(const char *folder, const char *name);

/* guest.c */
struct end end_of(const char *boot);
int watch_guest(const char *folder, int patience, struct words command);

/* list.c */
struct words list_tests(struct words patterns, const char *options);

/* run.c */
char *release_of(const char *boot);
int run_suite(struct place place, struct words rows, FILE *echo);

/* prove.c */
int show_faults(struct place place, const char *faults);
int show_faults_gone(struct place place, const char *faults);

/* measure.c */
int measure(struct place place, const char *benchmarks);

#endif

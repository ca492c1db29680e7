// SPDX-License-Identifier: GPL-2.0
/* Each commit must compile, and add no warning of W=1 or sparse. */
#include <unistd.h>

#include "review.h"

#define NOT_KERNEL	":!Documentation", ":!MAINTAINERS", ":!tools"
#define SELFTESTS	"tools/testing/selftests/net/sched"
/* These use the inline functions of the headers that the series change. */
#define CORE		"net/core/dev.c", "net/sched/sch_generic.c", \
			"net/sched/sch_teql.c"

struct build {
	struct words warnings;
	const char *error;	/* or NULL if it compiles */
};

static struct words git;
static const char *head;

static void put_head_back(void)
{
	block_signals();
	ask_git(WITH(git, "update-ref", "HEAD", head));
}

/* Line numbers move from one commit to the next. sparse cannot follow a lock
 * that is taken on a condition, as in net_tx_action(), and its wording then
 * depends on the code around the lock, so that counts once for each function.
 */
static char *comparable(char *line)
{
	struct words found;

	found = groups_of(line, "^([^:]*):[0-9]+(:[0-9]+)?(:.*)");
	if (found.count)
		line = text("%s%s", found.at[1], found.at[3]);
	found = groups_of(line, "^(.*context imbalance in \\S+) - ");
	return found.count ? found.at[1] : line;
}

static struct build compile(struct words step)
{
	struct process p;
	FILE *from = follow(&p, step);
	struct words lines = lines_of(read_all(dup(fileno(from)), "a log"));
	struct build build = {};

	fclose(from);
	finish(&p);
	if (p.status > EXIT_FAULT)
		leave(EXIT_USAGE);
	for (int i = 0; i < lines.count; i++) {
		if (fits(lines.at[i], "warning:|error:"))
			add_once(&build.warnings, comparable(lines.at[i]));
		if (p.status && fits(lines.at[i], "error: |\\*\\*\\*"))
			build.error = build.error ?: lines.at[i];
	}
	if (p.status && !build.error)
		build.error = "it gave no reason";
	return build;
}

static struct build compile_kernel(const char *clone, struct words files)
{
	char *present = ask_git(followed_by(WITH(git, "ls-tree", "--name-only",
						 "HEAD", "--"), files));

	files = followed_by(pass_on("config"), split(present, "\n"));
	return compile(followed_by(WORDS("compile-files", clone), files));
}

static bool changes(const char *range, struct words paths)
{
	return *ask_git(followed_by(WITH(git, "rev-list", range, "--"), paths));
}

/* A warning counts against the first commit that has it, and is then known. */
static void report(struct build build, struct words *known, const char *failure)
{
	char *where = ask_git(WITH(git, "log", "-1", "--abbrev=12",
				   "--format=%h (\"%s\")"));
	struct words added = without(build.warnings, *known);

	add_all(known, added);
	for (int i = 0; i < added.count; i++)
		object(where, "%s", added.at[i]);
	if (build.error)
		object(where, "%s: %s", failure, build.error);
}

/* The clone must be a whole kernel. Its HEAD moves meanwhile. */
void check_builds(const struct series *series, const char *clone)
{
	char *range = text("%s..%s", series->base, series->tip);
	struct words files = WORDS(CORE);
	struct build base = {};

	git = series->git;
	head = ask_git(WITH(git, "rev-parse", "HEAD"));
	add_all(&files, split(ask_git(WITH(git, "diff", "--name-only", range,
					   "--", "*.c", ":!tools")), "\n"));
	defer_signals();
	undo_on_leaving(put_head_back);
	if (changes(range, WORDS(NOT_KERNEL))) {
		ask_git(WITH(git, "update-ref", "HEAD", series->base));
		base = compile_kernel(clone, files);
	}
	if (base.error)
		die("the tree does not compile even without the series: %s",
		    base.error);
	for (char **commit = series->commits.at; *commit; commit++) {
		ask_git(WITH(git, "update-ref", "HEAD", *commit));
		if (changes("HEAD^!", WORDS(NOT_KERNEL)))
			report(compile_kernel(clone, files), &base.warnings,
			       "the kernel does not compile");
		if (changes("HEAD^!", WORDS(SELFTESTS)))
			report(compile(WORDS("compile-selftests", clone)),
			       &base.warnings, "the selftests do not compile");
	}
	undo_on_leaving(NULL);
	put_head_back();
}

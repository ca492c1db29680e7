// SPDX-License-Identifier: GPL-2.0
/* Finds our series in a tree's history, by their subjects. */
#include "review.h"

#define MAX_DEPTH	"200"

struct found {
	const char *name;
	int depth, length;
};

static struct words subjects_of(const char *pattern)
{
	struct words files = find_files(pattern), subjects = {};

	for (int i = files.count - 1; i >= 0; i--)
		add(&subjects, subject_of(files.at[i]));
	return subjects;
}

static bool is_at(struct words history, int depth, struct words series)
{
	for (int i = 0; i < series.count; i++)
		if (depth + i >= history.count ||
		    !equal(history.at[depth + i], series.at[i]))
			return false;
	return true;
}

/* Of two series that end at one commit, the longer wins. */
static int topmost_first(const void *left, const void *right)
{
	const struct found *a = left, *b = right;

	return a->depth - b->depth ?: b->length - a->length;
}

/* The topmost run of our patches, unless stored series make up all of it. */
static struct found find_composed(struct words history, struct words stored)
{
	struct words ours = subjects_of("patches/*/*.patch");
	struct found run = { "composed", 0, 0 };
	bool has_other = false;
	char **subject;

	while (run.depth < history.count && !has(ours, history.at[run.depth]))
		run.depth++;
	for (; run.depth + run.length < history.count; run.length++) {
		subject = &history.at[run.depth + run.length];
		if (!has(ours, *subject))
			break;
		has_other |= !has(stored, *subject);
	}
	return has_other ? run : (struct found){};
}

static struct found *find_all(struct words history)
{
	struct words rows = read_table("patches/series"), stored = {};
	struct found *all = NULL, composed;
	int count = 0;

	for (int i = 0; i < rows.count; i++) {
		char *name = next_word(&rows.at[i]);
		struct words own = subjects_of(text("patches/%s/*.patch",
						    name));

		for (int depth = 0; depth < history.count; depth++) {
			if (!is_at(history, depth, own))
				continue;
			append(all, count,
			       (struct found){ name, depth, own.count });
			add_all(&stored, own);
		}
	}
	composed = find_composed(history, stored);
	append(all, count, composed);
	qsort(all, count - !composed.name, sizeof(*all), topmost_first);
	return all;
}

static const struct found *first_called(const struct found *all,
					const char *name)
{
	while (all->name && name && !equal(all->name, name))
		all++;
	return all->name ? all : NULL;
}

void print_series(struct words git, const char *project)
{
	struct words history = split(ask_git(WITH(git, "log", "--first-parent",
						  "--min-parents=1",
						  "-" MAX_DEPTH,
						  "--format=%s.")), "\n");
	const char *asked = option("series");
	const struct found *all, *series;

	/* The dot has kept a commit without a subject in its place. */
	for (int i = 0; i < history.count; i++)
		*strrchr(history.at[i], '.') = '\0';
	enter(project);
	all = find_all(history);
	series = first_called(all, asked);
	if (!series)
		die("'%s' does not have %s in its last " MAX_DEPTH " commits: run 'unstuck apply' first",
		    option("name"), asked ?: "a series");
	if (!asked && equal(series->name, "net-next-matrix") &&
	    first_called(all, "net-next")) {
		note("note: net-next-matrix goes last, with --series net-next-matrix");
		series++;
	}
	if (!asked && equal(series->name, "net-next") &&
	    first_called(all, "net"))
		note("note: this is net-next; net goes first, with --series net");
	printf("%d %d %s\n", series->depth, series->length, series->name);
}

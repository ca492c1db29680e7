// SPDX-License-Identifier: GPL-2.0
/* usage: apply PROJECT JOB [OPTION...] TREE [WORK]
 *
 *   patch     patch a scratch copy of TREE, and check the result. It prints a
 *             phrase for the series, and lists the patches in WORK/patches. If
 *             there is nothing to do, it says so and leaves no such file
 *   apply     the same, and then change TREE, as "unstuck apply" does
 *   recover   put back what a run that was killed has changed
 *
 * TREE is a kernel's real path, or for "patch" a name. WORK/before has the few
 * files of it that matter. --signoff takes the line. The other options and the
 * exit statuses are those of "unstuck apply".
 */
#include "apply.h"

#define OPTIONS	"no-build no-hook no-tests no-verify also= branch= checked= " \
		"only= series= severity= signoff= upstream="

static char *describe(struct words series)
{
	struct words parts = {};

	for (char **name = series.at; *name; name++)
		add(&parts, equal(*name, "composed") ? "the composed series" :
			    equal(*name, "upstream") ? "upstream's commits" :
			    text("patches/%s", *name));
	return join(parts, " and ");
}

static char *name_branch(const struct scratch *s)
{
	const char *asked = option("series") ?: option("only");
	struct words version = version_in(read_file(s->before, "Makefile"));
	char *last = s->series.at[s->series.count - 1];

	if (asked || option("severity"))
		return join(split(asked ?: option("severity"), ", "), "+");
	if (equal(*s->series.at, "upstream"))
		return "upstream";
	if (equal(last, "net-next-matrix") && has(s->series, "net-next"))
		return "net-next";
	if (fits(last, "^[0-9]") &&
	    !equal(*split(last, "-").at, join(version, ".")))
		return "qdisc-fixes";
	return last;
}

/* The files are equal, and no sign-off would be lost. */
static bool is_same_work(const struct repo *repo, const char *old,
			 const char *new)
{
	return !run(WITH(repo->git, "diff-tree", "--quiet", old, new)).status &&
	       strstr(ask_git(WITH(repo->git, "cat-file", "commit", old)),
		      option("signoff") ?: "");
}

static void apply_in_git(const struct scratch *s, const struct repo *repo)
{
	struct branch branch = { .name = option("branch") };
	struct process old;

	/* Compiling takes long enough for the user to have gone on working. */
	check_idle(repo);
	if (!equal(ask_git(WITH(repo->git, "rev-parse", "HEAD")), repo->head))
		die("HEAD has moved in '%s' meanwhile: run this again",
		    repo->top);
	branch.commit = copy_commits(s, repo);
	if (!branch.name)
		branch.name = text("unstuck/%s", name_branch(s));
	old = run(WITH(repo->git, "rev-parse", "-q", "--verify",
		       text("refs/heads/%s^{commit}", branch.name)));
	branch.is_new = old.status;
	if (branch.is_new) {
		write_files(s, repo, &branch);
		puts(ask_git(WITH(repo->git, "log", "--reverse",
				  "--format=%h %s",
				  text("%s..%s", repo->head, branch.commit))));
		printf("'%s' is on the new branch %s, with %s.\n", repo->top,
		       branch.name, describe(s->series));
	} else if (is_same_work(repo, trim(old.output, "\n"), branch.commit)) {
		branch.commit = old.output;
		write_files(s, repo, &branch);
		printf("'%s' is on the branch %s, which had %s already.\n",
		       repo->top, branch.name, describe(s->series));
	} else {
		die("'%s' has another branch called %s: switch to it and run this again, or give --branch",
		    repo->top, branch.name);
	}
}

static void apply_in_place(const struct scratch *s, const struct repo *repo)
{
	write_files(s, repo, NULL);
	puts(ask_git(WITH(s->git, "log", "--reverse", "--format=%s",
			  "base..")));
	printf("'%s' is not in git, and its files now have %s.\n", s->tree,
	       describe(s->series));
}

static bool patch(struct scratch *s, const char *work)
{
	s->work = work;
	s->before = text("%s/before", work);
	s->after = text("%s/after", work);
	s->git = our_git(s->after);
	patch_scratch(s);
	if (!s->patches.count)
		printf("Nothing to do: '%s' %s.\n", s->tree, s->reason);
	return s->patches.count;
}

static void apply(struct scratch *s, const char *work)
{
	struct repo repo = find_repo(s->tree);

	find_head(&repo, s->tree);
	if (repo.head)
		check_idle(&repo);
	else if (option("branch") || option("signoff"))
		die("'%s' is not in git, so there are no commits for --branch or --signoff; 'unstuck export' writes patches",
		    s->tree);
	if (!patch(s, work))
		return;
	if (repo.head)
		apply_in_git(s, &repo);
	else
		apply_in_place(s, &repo);
}

int main(int argc, char **argv)
{
	struct words operands = read_options(argc, argv, OPTIONS);
	const char *job = operands.count > 2 ? operands.at[1] : "";
	struct scratch s = {};
	struct repo repo;

	if (operands.count != (equal(job, "recover") ? 3 : 4) ||
	    !matches(job, "apply,patch,recover"))
		die("apply: see tools/apply/apply.c for its usage");
	s.project = operands.at[0];
	s.tree = operands.at[2];
	defer_signals();
	if (equal(job, "recover")) {
		repo = find_repo(s.tree);
		recover(s.tree, &repo);
	} else if (equal(job, "apply")) {
		apply(&s, operands.at[3]);
	} else if (patch(&s, operands.at[3])) {
		write_file(text("%s/patches", s.work), "w",
			   join(s.patches, "\n"));
		puts(describe(s.series));
	}
	if (fclose(stdout))
		die("cannot write the result: %m");
}

// SPDX-License-Identifier: GPL-2.0
/* Commits what a kernel lacks on a scratch copy, and checks the result. */
#include "apply.h"

#define SELFTESTS	"tools/testing/selftests"
#define OUR_TESTS	SELFTESTS "/net/sched"

struct step {
	const char *series, *patch;
	bool is_fix;
};

/* The option of git am for the files that are to be left alone. */
static struct words excluded;

void start_clone(const struct scratch *s)
{
	if (exists(text("%s/.git", s->after)))
		return;
	ask_git(WITH(s->git, "init", "-q", "--template="));
	ask_git(WITH(s->git, "add", "-f", "."));
	ask_git(WITH(s->git, "commit", "-qm", "Kernel source"));
	ask_git(WITH(s->git, "tag", "base"));
}

/* Commits patches that apply as they stand. Otherwise it changes nothing, and
 * returns git's complaint.
 */
static char *am_fails(const struct scratch *s, struct words arguments)
{
	struct process am = run(followed_by(WITH(s->git, "am", "-q"),
					    followed_by(excluded, arguments)));

	if (!am.status)
		return NULL;
	ask_git(WITH(s->git, "am", "--abort"));
	return first_error(am.errors);
}

static bool has_changes(const struct scratch *s, struct words arguments)
{
	return !run(followed_by(WITH(s->git, "apply", "--ignore-whitespace",
				     "--reverse", "--check"),
				followed_by(excluded, arguments))).status;
}

static bool changes(const char *patch, const char *paths)
{
	struct words lines = lines_of(read_file("", patch));

	for (int i = 0; i < lines.count; i++)
		if (starts(lines.at[i], "+++ b/") &&
		    matches(lines.at[i] + strlen("+++ b/"), paths))
			return true;
	return false;
}

/* A patch for another qdisc, the selftests or the documentation. The list that
 * it adds to, in a Makefile or an index, may be missing or be the vendor's own.
 * Selftests that are there may hold their owner's work.
 */
static bool take_other(const struct scratch *s, const char *patch)
{
	struct words unlisted = WORDS("--exclude=" SELFTESTS "/Makefile",
				      "--exclude=Documentation/*/index.rst",
				      "--ignore-whitespace", patch);
	const char *error;

	if (has_changes(s, unlisted))
		return false;
	if (!am_fails(s, WORDS("--ignore-whitespace", patch)))
		return true;
	error = am_fails(s, unlisted);
	if (!error) {
		note("note: \"%s\" is not added to the list in the folder above it",
		     subject_of(patch));
		return true;
	}
	if (excluded.count || !changes(patch, OUR_TESTS "/*") ||
	    !files_like(s->before, OUR_TESTS "/qdisc_*").count)
		die("%s does not apply to this tree: %s",
		    patch + strlen(s->project) + 1, error);
	note("note: " OUR_TESTS " is there already, and is left as it is");
	add(&excluded, "--exclude=" OUR_TESTS "/*");
	return take_other(s, patch);
}

/* git takes the nearest place where a hunk fits, so it is trusted only until a
 * patch has needed merging.
 */
static bool take_fix(const struct scratch *s, const char *patch)
{
	static bool merging;

	if (!merging && !am_fails(s, WORDS(patch)))
		return true;
	if (has_changes(s, WORDS(patch)))
		return false;
	merging = true;
	merge_patch(s, patch);
	return true;
}

/* It leaves out what the tree turns out to have. */
static void take_plan(struct scratch *s, const struct step *plan, int count)
{
	struct words patches = {};
	bool one_by_one;

	for (int i = 0; i < count; i++)
		add(&patches, plan[i].patch);
	start_clone(s);
	one_by_one = am_fails(s, patches);
	for (const struct step *step = plan; step->patch; step++) {
		if (one_by_one &&
		    !(step->is_fix ? take_fix : take_other)(s, step->patch))
			continue;
		add(&s->patches, step->patch);
		add_once(&s->series, step->series);
	}
	refuse_conflicts();
}

static void follow_plan(struct scratch *s, struct words rows)
{
	struct step *plan = NULL;
	int count = 0;

	if (option("series"))
		s->reason = text("has %spatches/%s already",
				 excluded.count ? "the fixes of " : "",
				 option("series"));
	else
		s->reason = "has all that its series would add";
	for (int i = 0; i < rows.count; i++) {
		char **row = split(rows.at[i], "\t").at;

		if (equal(row[0], "none"))
			s->reason = text("needs no series, as %s", row[1]);
		else if (!excluded.count ||
			 changes(row[2], "!(" SELFTESTS "/*)"))
			append(plan, count, (struct step){ row[1], row[2],
			       equal(row[0], "fix") });
	}
	if (count)
		take_plan(s, plan, count);
}

static struct words ask(struct words judge, struct words question)
{
	return split(run_step(followed_by(judge, question)), "\n");
}

void patch_scratch(struct scratch *s)
{
	char *built = run_step(WORDS("build-program", "--cc", "gcc", "judge"));
	struct words judge = WORDS(text("%s/judge", built), s->project);

	add_all(&judge, pass_on("series only severity also checked no-verify"));
	if (option("no-tests"))
		add(&excluded, "--exclude=" SELFTESTS "/*");
	must(run(WORDS("cp", "-R", s->before, s->after)),
	     "cannot copy the source");
	if (option("upstream")) {
		s->patches = pick_upstream(s, ask(judge, WORDS("picks",
							       s->after)));
		if (s->patches.count)
			add(&s->series, "upstream");
	}
	follow_plan(s, ask(judge, WORDS("plan", s->after)));
	if (*s->tree == '/')
		add(&judge, text("--origin=%s", s->tree));
	ask(WITH(judge, "accept", s->before, s->after), s->patches);

	if (s->patches.count && option("no-build"))
		note("note: not compiled, because of --no-build");
	else if (s->patches.count)
		run_step(WORDS("compile-change", s->tree, s->work));
}

// SPDX-License-Identifier: GPL-2.0
/* Cherry-picks commits from the user's clone of mainline or stable, which is
 * only read. Of a commit and its backports there, the one for the nearest
 * version that merges is taken.
 */
#include "apply.h"

struct candidate {
	const char *id, *commit;
	bool is_backport;
	int distance, order;
};

static struct candidate *candidates;
static struct words git;
static int count;

/* Counts the releases up to a Makefile's own. */
static int release_number(const char *makefile)
{
	struct words version = version_in(makefile);

	return version.count ? 20 * atoi(version.at[0]) + atoi(version.at[1]) :
	       0;
}

static void add_candidate(const struct scratch *s, const char *id,
			  const char *commit, bool is_backport)
{
	char *theirs = run(WITH(git, "cat-file", "blob",
				text("%s:Makefile", commit))).output;
	int ours = release_number(read_file(s->after, "Makefile"));
	struct candidate found = {
		id, commit, is_backport, abs(release_number(theirs) - ours),
		count
	};

	append(candidates, count, found);
}

/* A backport wins a tie. */
static int nearest_first(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return a->distance - b->distance ?: b->is_backport - a->is_backport ?:
	       a->order - b->order;
}

/* A revert names the commit too, but not at the start of its message. */
static void find_candidates(const struct scratch *s, struct words ids)
{
	char *mark = text("(\\[ ?upstream commit|commit) (%s)[0-9a-f]*( ?\\]| upstream)",
			  join(ids, "|"));
	struct words lines, found;

	for (char **id = ids.at; *id; id++) {
		struct process p = run(WITH(git, "rev-parse", "-q", "--verify",
					    text("%s^{commit}", *id)));

		if (!p.status)
			add_candidate(s, *id, trim(p.output, "\n"), false);
	}
	lines = split(ask_git(WITH(git, "log", "--all", "--no-merges", "-i",
				   "-E", text("--grep=^%s", mark),
				   "--format=@%H %b")), "\n");
	for (int i = 0; i < lines.count; i++) {
		found = groups_of(lower_case(lines.at[i]),
				  text("^@([0-9a-f]+) %s", mark));
		if (found.count)
			add_candidate(s, found.at[3], found.at[1], true);
	}
	if (!count)
		die("--upstream: '%s' has none of the commits that 'unstuck status' lists; give a clone of mainline or stable, with its history",
		    option("upstream"));
	qsort(candidates, count, sizeof(*candidates), nearest_first);
}

/* A commit for a later kernel may merge, and use a bit that this one lacks. */
static bool knows_state_bits(const struct scratch *s, struct words lines)
{
	char *header = read_file(s->after, "include/net/sch_generic.h") ?: "";

	for (char **line = lines.at; *line; line++) {
		char *bit = **line == '+' ? *line : "";

		for (; (bit = strstr(bit, "__QDISC_STATE_")); bit++)
			if (!fits(header, text("\n[ \t]*%s\\b", word_at(bit))))
				return false;
	}
	return true;
}

static char *field_of(const char *commit, const char *format)
{
	return ask_git(WITH(git, "log", "-1", text("--format=%s", format),
			    commit));
}

/* As git cherry-pick -x, with only the files' old versions copied. */
static bool pick(const struct scratch *s, const char *commit, const char *patch)
{
	char *mail = ask_git(WITH(git, "show", "--pretty=email", "--no-notes",
				  "--no-ext-diff", "--no-color", "--no-renames",
				  "--full-index", "-U3", commit));
	struct words lines, old;

	write_file(patch, "w", text("%s\n", mail));
	lines = lines_of(mail);
	for (char **line = lines.at; *line; line++) {
		old = groups_of(*line, "^index (\\w+)\\.\\.\\w+ ");
		if (old.count)
			feed(run(WITH(git, "cat-file", "blob",
				      old.at[1])).output,
			     WITH(s->git, "hash-object", "-w", "--stdin"));
	}
	return !run(WITH(s->git, "apply", "--3way", patch)).status &&
	       knows_state_bits(s, lines) &&
	       !feed(text("%s\n(cherry picked from commit %s)",
			  trim(field_of(commit, "%B"), "\n"), commit),
		     WITH(s->git, "commit", "-q", "-F", "-",
			  "--author", field_of(commit, "%an <%ae>"),
			  "--date", field_of(commit, "%aD"))).status;
}

/* Returns NULL, or why it was not picked. */
static char *pick_nearest(const struct scratch *s, const char *id,
			  struct words *patches)
{
	char *why = text("is not in '%s'", option("upstream")), *patch;

	for (const struct candidate *c = candidates; c->id; c++) {
		if (!equal(c->id, id))
			continue;
		patch = text("%s/%s.%s", s->work, id,
			     c->is_backport ? "stable" : "mainline");
		if (pick(s, c->commit, patch)) {
			add(patches, patch);
			return NULL;
		}
		ask_git(WITH(s->git, "reset", "-q", "--hard"));
		why = "does not apply";
	}
	return why;
}

/* A row has a mainline commit, and those before it that it needs. Returns each
 * new commit's patch, which is called ID.mainline or ID.stable.
 */
struct words pick_upstream(const struct scratch *s, struct words rows)
{
	struct words ids = {}, left = {}, patches = {};

	if (!rows.count)
		return patches;
	git = WORDS("git", "-C", option("upstream"), "-c",
		    "log.showSignature=false", "-c", "diff.noprefix=false",
		    "-c", "diff.mnemonicPrefix=false");
	for (int i = 0; i < rows.count; i++)
		add(&ids, next_word(&rows.at[i]));
	note("looking for upstream's commits in '%s'", option("upstream"));
	find_candidates(s, ids);
	start_clone(s);
	for (int i = 0; i < rows.count; i++) {
		char *why = NULL;

		for (int j = 0; j < left.count; j++)
			if (has(split(rows.at[i], BLANKS), left.at[j]))
				why = text("needs %s", left.at[j]);
		why = why ?: pick_nearest(s, ids.at[i], &patches);
		if (!why)
			continue;
		add(&left, ids.at[i]);
		note("note: %s %s, so it is left to our patches", ids.at[i],
		     why);
	}
	return patches;
}

// SPDX-License-Identifier: GPL-2.0
/* The user's git repository that holds a kernel tree. */
#include "apply.h"

#define LANDMARK	"net/sched/sch_generic.c"

struct repo find_repo(const char *folder)
{
	struct process git = run(WORDS("git", "-C", folder, "rev-parse",
		"--show-toplevel", "--show-prefix", "--absolute-git-dir",
		"--path-format=absolute", "--git-path", "index",
		"--git-path", "objects", "--git-path", "hooks/commit-msg"));
	struct words found;

	if (git.status && strstr(git.errors, "not a git repository"))
		return (struct repo){};
	found = lines_of(must(git, "git cannot use '%s'", folder));
	if (found.count != 6)
		die("git cannot use '%s': its path has a newline", folder);
	return (struct repo){
		.top = found.at[0],
		.prefix = found.at[1],
		.git_folder = found.at[2],
		.index = found.at[3],
		.objects = found.at[4],
		.hook = found.at[5],
		.git = WORDS("git", "--no-optional-locks", "-C", found.at[0]),
	};
}

/* A kernel may lie untracked in a larger repository, as it does in Buildroot's
 * or OpenWrt's.
 */
void find_head(struct repo *repo, const char *folder)
{
	struct words git = WORDS("git", "-C", folder);

	if (!repo->top)
		return;
	if (*run(WITH(git, "ls-tree", "HEAD", LANDMARK)).output)
		repo->head = ask_git(WITH(git, "rev-parse", "HEAD"));
	else if (!*repo->prefix || *ask_git(WITH(git, "ls-files", "net/sched")))
		die("the kernel in '%s' is not committed: commit it first",
		    folder);
}

void check_idle(const struct repo *repo)
{
	static const struct { const char *file, *what; } jobs[] = {
		{ "rebase-apply/applying", "git am" },
		{ "rebase-apply", "a rebase" },
		{ "rebase-merge", "a rebase" },
		{ "MERGE_HEAD", "a merge" },
		{ "CHERRY_PICK_HEAD", "a cherry-pick" },
		{ "REVERT_HEAD", "a revert" },
	};
	char *changes;

	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++)
		if (exists(text("%s/%s", repo->git_folder, jobs[i].file)))
			die("'%s' is in the middle of %s: finish or abort that first",
			    repo->top, jobs[i].what);
	changes = ask_git(WITH(repo->git, "status", "--porcelain", "-uno"));
	if (*changes)
		die("'%s' has uncommitted changes, in %s: commit or stash them first",
		    repo->top, *lines_of(changes + 3).at);
}

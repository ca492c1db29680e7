// SPDX-License-Identifier: GPL-2.0
/* git and a kernel's version, as in scripts/lib/git.sh. */
#include "process.h"

/* git without the user's settings, and with commit ids that repeat. */
struct words our_git(const char *folder)
{
	return WORDS("GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
		     "GIT_DEFAULT_HASH=sha1", "GIT_AUTHOR_NAME=unstuck",
		     "GIT_AUTHOR_EMAIL=unstuck@localhost",
		     "GIT_AUTHOR_DATE=@0 +0000", "GIT_COMMITTER_NAME=unstuck",
		     "GIT_COMMITTER_EMAIL=unstuck@localhost",
		     "GIT_COMMITTER_DATE=@0 +0000", "git", "-C", folder,
		     "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		     "-c", "init.defaultBranch=main",
		     "-c", "core.compression=0",
		     "-c", "core.excludesFile=/dev/null",
		     "-c", "core.attributesFile=/dev/null");
}

char *ask_git(struct words command)
{
	return must(run(command), "git failed");
}

/* Returns its first two numbers, or nothing. @makefile may be NULL. */
struct words version_in(const char *makefile)
{
	struct words found;

	found = groups_of(text("\n%s", makefile ?: ""),
			  "\nVERSION[ \t:]*=[ \t]*([0-9]+)[^\n]*\nPATCHLEVEL[ \t:]*=[ \t]*([0-9]+)");
	return found.count ? WORDS(found.at[1], found.at[2]) : found;
}

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef APPLY_H
#define APPLY_H

#include "options.h"
#include "process.h"

/* The work folder, in the cache. */
struct scratch {
	const char *project, *tree, *work;
	const char *before;	/* the few files of the tree that matter */
	const char *after;	/* a repository: those as "base", and commits */
	struct words git;	/* for that repository */
	struct words patches;	/* the one behind each commit */
	struct words series;	/* those that gave a commit */
	const char *reason;	/* why there is none */
};

/* The user's. All paths are absolute, and are NULL outside of git. */
struct repo {
	const char *top, *git_folder, *index, *objects, *hook;
	const char *prefix;	/* the kernel's place: "", or ends in "/" */
	const char *head;	/* NULL unless the kernel is committed */
	struct words git;
};

struct branch {
	const char *name, *commit;
	bool is_new;
};

/* patch.c */
void start_clone(const struct scratch *s);
void patch_scratch(struct scratch *s);

/* merge.c */
void merge_patch(const struct scratch *s, const char *patch);
void refuse_conflicts(void);

/* upstream.c */
struct words pick_upstream(const struct scratch *s, struct words rows);

/* repo.c */
struct repo find_repo(const char *folder);
void find_head(struct repo *repo, const char *folder);
void check_idle(const struct repo *repo);

/* commits.c */
const char *copy_commits(const struct scratch *s, const struct repo *repo);

/* journal.c */
void recover(const char *tree, const struct repo *repo);
void write_files(const struct scratch *s, const struct repo *repo,
		 const struct branch *branch);

#endif

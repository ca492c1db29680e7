// SPDX-License-Identifier: GPL-2.0
/* Makes all of the scratch copy's changes in the user's tree, or none of them.
 *
 * The new files are written to a journal in the tree. Then they and the old
 * ones only change places by renaming, which can be reversed even on a full
 * disk. Last, git's index and HEAD follow.
 *
 * The journal is filled under the name "plan". It is called "undo" for as long
 * as the tree may be half changed. Its folders are laid out like the tree.
 *
 *   moves      what is renamed: a file, or the topmost folder that is new
 *   new/       those that are not in place yet
 *   written/   a copy of them all, by which a later edit is noticed
 *   old/       the files that have been moved aside
 *   git        HEAD, the new commit, and the branch if it is new
 */
#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#include <sys/file.h>
#include <sys/stat.h>

#include "apply.h"

#define JOURNAL	".unstuck-apply"
#define PLAN	JOURNAL "/plan"
#define UNDO	JOURNAL "/undo"
#define GIT(...) WORDS("git", "-c", "core.fsmonitor=false", __VA_ARGS__)

#define new_at(path)	text(UNDO "/new/%s", path)
#define old_at(path)	text(UNDO "/old/%s", path)
#define copy_at(path)	text(UNDO "/written/%s", path)

static const char *tree, *next_index;
/* What a failure of a step keeps us from doing. */
static const char *aim;
static int lock;

static void check(bool failed, const char *path)
{
	if (failed)
		die("%s: %s: %m; nothing has changed", aim, path);
}

static void check_run(struct process p)
{
	if (p.status)
		die("%s: %s; nothing has changed", aim,
		    first_error(*p.errors ? p.errors : p.output));
}

static char *folder_of(const char *path)
{
	return dirname(text("%s", path));
}

/* A link may lead out of the tree, to files that other trees share. */
static void check_no_link(const char *path)
{
	struct stat file;

	for (; !equal(path, "."); path = folder_of(path))
		if (!lstat(path, &file) && S_ISLNK(file.st_mode))
			die("%s is a link, and has to change: put a copy of its target in its place",
			    path);
}

static bool is_same(const char *a, const char *b)
{
	return !run(WORDS("diff", "-rq", "--", a, b)).status;
}

static void check_unedited(const char *path)
{
	check_no_link(path);
	/* What is there has come from the journal, or is in its way. */
	if (exists(path) && (!exists(new_at(path)) || exists(old_at(path))) &&
	    !is_same(path, copy_at(path)) && !is_same(path, old_at(path)))
		die("'%s/%s' was edited after 'unstuck apply' was stopped: move it away and run this again, which brings back the files as they were",
		    tree, path);
}

static void check_undone(const char *failure)
{
	if (failure)
		die("cannot put '%s' back as it was: %s; correct that, and run 'unstuck apply' again",
		    tree, failure);
}

static void move_back(const char *path)
{
	if ((!exists(new_at(path)) &&
	     rename(exists(path) ? path : copy_at(path), new_at(path))) ||
	    (exists(old_at(path)) && rename(old_at(path), path)))
		check_undone(text("%s: %m", path));
}

static void switch_back(const char *head, const char *commit,
			const char *new_branch)
{
	struct process p;

	check_undone(next_index ? NULL : "it is no longer in git");
	if (!exists(next_index)) {
		p = run(GIT("read-tree", "-m", "-i", commit, head));
		check_undone(p.status ? first_error(p.errors) : NULL);
	}
	run(GIT("update-index", "-q", "--refresh"));
	if (new_branch)
		run(GIT("update-ref", "-d", text("refs/heads/%s", new_branch),
			commit));
}

/* This may itself be killed at any point, and be run again. */
static void put_back(void)
{
	struct words git = split(read_file(UNDO, "git") ?: "", "\n ");
	struct words moves = split(read_file(UNDO, "moves") ?: "", "\n");
	struct process head;

	/* The switch may be complete, or the user may have moved on. */
	if (git.count) {
		head = run(GIT("rev-parse", "HEAD"));
		if (!head.status && !starts(head.output, *git.at))
			return;
	}
	for (int i = 0; i < moves.count; i++)
		check_unedited(moves.at[i]);
	for (int i = 0; i < moves.count; i++)
		move_back(moves.at[i]);
	if (git.count)
		switch_back(git.at[0], git.at[1], git.at[2]);
}

/* Afterwards the tree is whole, and the journal is gone. */
static void settle(void)
{
	struct words remove = WORDS("rm", "-rf", "--", JOURNAL);

	block_signals();
	if (exists(UNDO)) {
		put_back();
		if (rename(UNDO, PLAN))
			die("cannot remove the journal: %m");
	}
	if (next_index) {
		add(&remove, next_index);
		add(&remove, text("%s.lock", next_index));
	}
	must(run(remove), "cannot remove the journal");
}

/* The lock ends with the last process that could still be writing. */
static void take_tree(const char *folder, const struct repo *repo)
{
	tree = folder;
	enter(tree);
	lock = open(".", O_RDONLY);
	if (flock(lock, LOCK_EX | LOCK_NB))
		die("another 'unstuck apply' is changing '%s'", tree);
	check_no_link(JOURNAL);
	if (repo->top)
		next_index = text("%s.unstuck-%s%s", repo->index,
				  join(split(repo->prefix, "/"), "%"),
				  *repo->prefix ? "%" : "");
}

void recover(const char *folder, const struct repo *repo)
{
	take_tree(folder, repo);
	if (exists(UNDO))
		note("note: an earlier 'unstuck apply' was stopped halfway, so this tidies up first");
	settle();
}

static void write_plan(const char *path, const char *content)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);

	check(fd < 0 || dprintf(fd, "%s\n", content) < 0 || close(fd), path);
}

/* git decides which files a sparse checkout gets, and runs its filters. */
static void stage_commit(const struct repo *repo, const struct branch *branch)
{
	char *kernel = text(PLAN "/top/%s", repo->prefix);

	if (exists(text("%s.lock", repo->index)))
		die("%s: '%s.lock' exists; nothing has changed", aim,
		    repo->index);
	check_run(run(WORDS("cp", "-p", repo->index, next_index)));
	check_run(run(WORDS("mkdir", "-p", kernel)));
	check_run(run(WORDS(text("GIT_INDEX_FILE=%s", next_index), "git",
			    "-C", PLAN "/top", "--git-dir", repo->git_folder,
			    "--work-tree=.", "-c", "core.fsmonitor=false",
			    "-c", "core.untrackedCache=false", "read-tree",
			    "--no-recurse-submodules", "-m", "-u", repo->head,
			    branch->commit)));
	check(rename(kernel, PLAN "/new"), kernel);
	write_plan(PLAN "/git", text("%s %s %s", repo->head, branch->commit,
				     branch->is_new ? branch->name : ""));
}

static void plan_addition(const char *path, struct words *moves)
{
	const char *top = path;

	if (exists(path))
		die("the series adds %s, which is there already: move it away",
		    path);
	if (!exists(text(PLAN "/new/%s", path)))
		return;
	while (!exists(folder_of(top)))
		top = folder_of(top);
	if (!exists(text("%s/.", folder_of(top))))
		die("the series adds %s, but %s is not a folder: move it away",
		    path, folder_of(top));
	add_once(moves, top);
}

static void plan_change(const struct scratch *s, const char *path)
{
	char *new = text(PLAN "/new/%s", path);

	if (!is_same(text("%s/%s", s->before, path), path))
		die("%s has changed since it was read: run this again", path);
	if (!exists(new))
		die("git does not write %s, which may be marked skip-worktree; nothing has changed",
		    path);
	check_run(run(WORDS("cp", "--attributes-only",
			    "--preserve=mode,ownership", path, new)));
}

static struct words make_plan(const struct scratch *s, const struct repo *repo,
			      const struct branch *branch)
{
	struct words folders = WORDS("mkdir", "-p", PLAN "/old"), moves = {};
	struct words rows, paths = {};

	rows = lines_of(ask_git(WITH(s->git, "diff-tree", "-r", "--name-status",
				     "base", "HEAD")));
	for (int i = 0; i < rows.count; i++)
		add(&paths, rows.at[i] + strlen("A\t"));
	check(mkdir(JOURNAL, 0777) || mkdir(PLAN, 0777), JOURNAL);
	write_plan(JOURNAL "/.gitignore", "*");
	if (branch) {
		stage_commit(repo, branch);
	} else {
		check(mkdir(PLAN "/new", 0777), JOURNAL);
		check_run(run(followed_by(WORDS("env", "-C", s->after, "cp",
						"--parents", "-t",
						text("%s/" PLAN "/new", tree)),
					  paths)));
	}
	for (int i = 0; i < rows.count; i++) {
		check_no_link(paths.at[i]);
		if (*rows.at[i] == 'A') {
			plan_addition(paths.at[i], &moves);
		} else if (exists(paths.at[i]) || !branch) {
			/* In a sparse checkout it may not be there. */
			plan_change(s, paths.at[i]);
			add(&moves, paths.at[i]);
			add(&folders, text(PLAN "/old/%s",
					   folder_of(paths.at[i])));
		}
	}
	check_run(run(folders));
	write_plan(PLAN "/moves", join(moves, "\n"));
	check_run(run(WORDS("cp", "-R", PLAN "/new", PLAN "/written")));
	check_run(run(WORDS("find", PLAN "/new", PLAN "/moves", "-type", "f",
			    "-exec", "sync", "--", "{}", "+")));
	check(rename(PLAN, UNDO), JOURNAL);
	return moves;
}

static void move_head(const struct repo *repo, const struct branch *branch)
{
	struct process checkout;

	/* git does not always say so when it cannot write a file. */
	check_run(run(followed_by(WORDS(text("GIT_INDEX_FILE=%s", next_index)),
				  GIT("update-index", "--refresh"))));
	check(rename(next_index, repo->index), repo->index);
	/* This only moves HEAD and runs the user's hook, whose failure undoes
	 * nothing. What the hook leaves running must not hold our lock.
	 */
	fcntl(lock, F_SETFD, FD_CLOEXEC);
	checkout = run(branch->is_new ?
		       WORDS("git", "checkout", "-q", "--no-track", "-b",
			     branch->name, branch->commit, "--") :
		       WORDS("git", "checkout", "-q", branch->name, "--"));
	if (checkout.status &&
	    !equal(run(GIT("symbolic-ref", "-q", "HEAD")).output,
		   text("refs/heads/%s\n", branch->name)))
		check_run(checkout);
}

/* With @branch, whose commit has the changes, it also switches to that. */
void write_files(const struct scratch *s, const struct repo *repo,
		 const struct branch *branch)
{
	struct words moves;

	take_tree(s->tree, repo);
	if (exists(JOURNAL))
		die("another 'unstuck apply' was stopped in '%s' meanwhile: run this again",
		    tree);
	aim = branch ? text("cannot switch to %s", branch->name) :
	      text("cannot write to '%s'", tree);
	undo_on_leaving(settle);
	moves = make_plan(s, repo, branch);
	for (int i = 0; i < moves.count; i++) {
		const char *path = moves.at[i];

		check(exists(path) && rename(path, old_at(path)), path);
		check(rename(new_at(path), path), path);
		obey_signals();
	}
	if (branch)
		move_head(repo, branch);
	else
		check(rename(UNDO, PLAN), JOURNAL);
	undo_on_leaving(NULL);
	settle();
}

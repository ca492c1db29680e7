// SPDX-License-Identifier: GPL-2.0
/* Repeats the commits of the scratch copy on top of the user's HEAD, with the
 * user as the committer. Only objects are written: the branches, the index and
 * the files stay as they are.
 */
#include <fcntl.h>
#include <unistd.h>

#include "apply.h"

#define BLOB_COMMAND	"blob\nmark :%(rest)\ndata %(objectsize)"

/* One that the commits change, as HEAD has it. */
struct file {
	const char *path, *mode;
	bool converted;	/* on checkout, as core.autocrlf does */
};

static const struct scratch *s;
static const struct repo *repo;
static struct file *files;
static int file_count;

/* The variables of our commands. The user's later hooks must not get them. */
static struct words variables;
/* It has an index of ours, and no setting that would hide a part of that. */
static struct words git;

static char *in_repo(struct process p)
{
	return must(p, "cannot write the commits to '%s'", repo->top);
}

static void set_variable(const char *name, const char *value)
{
	add(&variables, text("%s=%s", name, value));
	git = WITH(variables, "git", "-C", repo->top,
		   "-c", "core.sparseCheckout=false",
		   "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false");
}

static char *in_git(const char *path)
{
	return text("%s%s", repo->prefix, path);
}

static void compare_with_head(void)
{
	struct words paths, blobs, copies = {}, found;
	char *committed;

	paths = split(ask_git(WITH(s->git, "diff-tree", "-r", "--name-only",
				   "--diff-filter=M", "base", "HEAD")), "\n");
	if (!paths.count)
		return;
	for (int i = 0; i < paths.count; i++)
		add(&copies, text("%s/%s", s->before, paths.at[i]));
	blobs = lines_of(in_repo(run(followed_by(WITH(git, "hash-object",
						      "--no-filters", "--"),
						 copies))));
	committed = in_repo(run(followed_by(WITH(git, "-C", s->tree, "ls-tree",
						 "HEAD", "--"), paths)));
	for (int i = 0; i < paths.count; i++) {
		found = groups_of(text("\n%s\n", committed),
				  text("\n(100...) blob (\\w+)\t%s\n",
				       paths.at[i]));
		if (!found.count)
			die("%s has to change, but git has it only as a link or not at all: commit the file itself",
			    paths.at[i]);
		append(files, file_count, (struct file){ paths.at[i],
		       found.at[1], !equal(found.at[2], blobs.at[i]) });
		if (files[i].converted &&
		    !equal(found.at[2],
			   in_repo(run(WITH(git, "hash-object", "--path",
					    in_git(paths.at[i]),
					    copies.at[i])))))
			die("%s has changes that 'git status' does not show: commit or undo them first",
			    paths.at[i]);
	}
}

/* Turns a row of "git diff --raw" into a command for git fast-import. A blob
 * that goes in as it is gets a mark, from 2 on.
 */
static char *import_change(struct words row, struct words *blobs)
{
	struct file file = { .path = row.at[5], .mode = row.at[1] };
	int content;

	for (int i = 0; i < file_count; i++)
		if (equal(files[i].path, file.path))
			file = files[i];
	if (!file.converted) {
		add(blobs, text("%s %d\n", row.at[3], blobs->count + 2));
		return text("M %s :%d %s\n", file.mode, blobs->count + 1,
			    in_git(file.path));
	}
	content = memory_file("");
	in_repo(run_on(memory_file(""), dup(content),
		       WITH(s->git, "cat-file", "blob", row.at[3])));
	lseek(content, 0, SEEK_SET);
	return text("M %s %s %s\n", file.mode,
		    in_repo(run_on(content, memory_file(""),
				   WITH(git, "hash-object", "-w", "--stdin",
					"--path", in_git(file.path)))),
		    in_git(file.path));
}

/* Returns git fast-import's input. That needs no index, which is slow for a
 * kernel.
 */
static int write_import(const char *committer)
{
	char *ref = text("refs/unstuck-%d", getpid());
	struct words log, commands = {}, blobs = {};
	int import = memory_file("");

	log = split(ask_git(WITH(s->git, "log", "--reverse", "--raw",
				 "--no-abbrev", "--no-renames", "--date=raw",
				 "--format=%x01%an <%ae> %ad%x01%B%x01",
				 "base..")), "\1");
	for (int i = 0; i + 1 < log.count; i += 3) {
		struct words rows = split(log.at[i + 2] ?: "", "\n");
		char *message = log.at[i + 1];

		if (option("signoff"))
			message = text("%s%s\n", message, option("signoff"));
		add(&commands, text("commit %s\nmark :1\nauthor %s\ncommitter %s\ndata %zu\n%s\n",
				    ref, log.at[i], committer, strlen(message),
				    message));
		for (int j = 0; j < rows.count; j++)
			add(&commands, import_change(split(rows.at[j], " \t"),
						     &blobs));
	}
	in_repo(run_on(memory_file(join(blobs, "")), dup(import),
		       WITH(s->git, "cat-file", "--batch=" BLOB_COMMAND)));
	dprintf(import, "reset %s\nfrom %s\n%sget-mark :1\nreset %s\ndone\n",
		ref, repo->head, join(commands, ""), ref);
	lseek(import, 0, SEEK_SET);
	return import;
}

/* On a full disk, fast-import would leave its files in the repository. */
static char *import_commits(const char *committer)
{
	char *objects = text("%s/objects", s->work), *tip;
	struct words packs, import;

	in_repo(run(WORDS("mkdir", "-p", text("%s/info", objects))));
	write_file(text("%s/info/alternates", objects), "w", repo->objects);
	import = followed_by(WORDS(text("GIT_OBJECT_DIRECTORY=%s", objects)),
			     WITH(git, "-c", "pack.compression=0", "-c",
				  "fastimport.unpackLimit=0", "fast-import",
				  "--quiet", "--done"));
	tip = in_repo(run_on(write_import(committer), memory_file(""), import));
	packs = files_like(objects, "pack/*.pack");
	for (int i = 0; i < packs.count; i++)
		in_repo(run_on(open(packs.at[i], O_RDONLY), memory_file(""),
			       WITH(git, "unpack-objects", "-q")));
	return tip;
}

/* In a partial clone, read-tree would fetch every file. */
static void stage(struct words ls_tree)
{
	in_repo(feed(in_repo(run(ls_tree)),
		     WITH(git, "update-index", "--index-info")));
}

/* As "git commit" would: the hook runs at the top and sees the new index. */
static char *commit_with_hook(const char *commit, const char *parent)
{
	char *message = text("%s/message", s->work), *object;
	struct words fields, said;
	struct process hook;

	object = in_repo(run(WITH(git, "cat-file", "commit", commit)));
	write_file(message, "w", text("%s\n", strstr(object, "\n\n") + 2));
	fields = lines_of(in_repo(run(WITH(git, "log", "-1", commit,
					   "--no-show-signature",
					   "--format=%an%n%ae%n%aD%n%s"))));
	set_variable("GIT_AUTHOR_NAME", fields.at[0]);
	set_variable("GIT_AUTHOR_EMAIL", fields.at[1]);
	set_variable("GIT_AUTHOR_DATE", fields.at[2]);
	enter(repo->top);
	hook = feed("", WITH(variables, "GIT_EDITOR=:", repo->hook, message));
	said = split(text("%s\n%s", hook.output, hook.errors), "\n");
	for (int i = 0; i < said.count; i++)
		note("commit-msg: %s", said.at[i]);
	if (hook.status || !fits(read_file("", message) ?: "", "\\S"))
		die("your commit-msg hook rejects \"%s\"; nothing has changed, and --no-hook skips the hook",
		    fields.at[3]);
	return in_repo(run(WITH(git, "commit-tree", "-p", parent, "-F", message,
				text("%s^{tree}", commit))));
}

static const char *run_hook(const char *tip)
{
	struct words paths, commits;
	const char *parent = repo->head;

	paths = split(ask_git(WITH(s->git, "diff-tree", "-r", "--name-only",
				   "base", "HEAD")), "\n");
	commits = lines_of(in_repo(run(WITH(git, "rev-list", "--reverse", tip,
					    "--not", parent))));
	stage(WITH(git, "ls-tree", "-r", parent));
	for (int i = 0; i < commits.count; i++) {
		stage(followed_by(WITH(git, "-C", s->tree, "ls-tree", "-r",
				       "--full-name", commits.at[i], "--"),
				  paths));
		parent = commit_with_hook(commits.at[i], parent);
	}
	return parent;
}

static char *find_committer(void)
{
	struct words ask = WORDS("-c", "user.useConfigOnly=true", "var",
				 "GIT_COMMITTER_IDENT");
	struct process own = run(followed_by(git, ask));

	if (!own.status)
		return in_repo(own);
	set_variable("GIT_COMMITTER_NAME", "unstuck");
	set_variable("GIT_COMMITTER_EMAIL", "unstuck@localhost");
	note("note: git has no identity for you, so the committer is unstuck@localhost");
	return in_repo(run(followed_by(git, ask)));
}

/* Returns the last. */
const char *copy_commits(const struct scratch *from, const struct repo *to)
{
	char *tip;

	s = from;
	repo = to;
	set_variable("GIT_INDEX_FILE", text("%s/index", s->work));
	compare_with_head();
	tip = import_commits(find_committer());
	return option("no-hook") || access(repo->hook, X_OK) ? tip :
	       run_hook(tip);
}

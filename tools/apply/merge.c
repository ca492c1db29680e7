// SPDX-License-Identifier: GPL-2.0
/* Merges a fix around a vendor's changes. If a hunk does not fit, the user gets
 * a copy of the file with conflict markers. Once those have been edited away,
 * the copy is the result of this patch on this version of the file.
 */
#include <unistd.h>

#include "apply.h"

static struct words conflicts, copies;

/* As data_folder in scripts/lib/cache.sh. */
static char *data_folder(void)
{
	if (*(getenv("XDG_DATA_HOME") ?: ""))
		return text("%s/unstuck-work", getenv("XDG_DATA_HOME"));
	if (!*(getenv("HOME") ?: ""))
		die("there is no place for your work: set HOME or XDG_DATA_HOME");
	return text("%s/.local/share/unstuck-work", getenv("HOME"));
}

static char *copy_of(const char *path, const char *content, const char *patch)
{
	char *both = text("%s%s", content, read_file("", patch));

	return must(run(WORDS("realpath", "-m", "--",
			      text("%s/conflicts/%.16s/%s", data_folder(),
				   must(feed(both, WORDS("sha256sum")),
					"sha256sum failed"), path))),
		    "realpath failed");
}

/* A part of it may have no markers, and would pass for a resolution. */
static void keep_copy(const char *marked, const char *copy)
{
	char *part = text("%s.%d", copy, getpid());
	struct process p = run(WORDS("install", "-D", "-m644", marked, part));

	if (!p.status)
		p = run(WORDS("sync", part));
	if (!p.status && !rename(part, copy))
		return;
	p.errors = p.status ? first_error(p.errors) : text("%m");
	unlink(part);
	die("cannot write to '%s': %s; correct that, or set XDG_DATA_HOME",
	    data_folder(), p.errors);
}

static bool take_resolution(const char *copy, const char *file,
			    const char *content)
{
	char *resolution = read_file("", copy);

	if (!resolution || fits(text("\n%s\n", resolution),
				"\n([<|>]{7} |={7}[" BLANKS "]*\n)"))
		return false;
	/* An editor leaves such a file when the disk fills. */
	if (!*resolution || (!fits(resolution, "\n$") && fits(content, "\n$")))
		die("your resolution %s is empty or ends inside a line: complete it, or delete it to start again",
		    copy);
	note("note: taking your resolution of a conflict from %s", copy);
	must(run(WORDS("cp", copy, file)), "cannot take your resolution");
	return true;
}

static void merge_file(const struct scratch *s, const char *patch,
		       const char *path)
{
	char *file = text("%s/%s", s->after, path), *copy;
	char *content = read_file(s->after, path);
	char *marked = text("%s/marked", s->work);
	struct words failed;
	struct process p;

	if (!content)
		die("%s changes %s, which this tree does not have",
		    patch + strlen(s->project) + 1, path);
	copy = copy_of(path, content, patch);
	if (take_resolution(copy, file, content))
		return;
	/* A version manager's wrapper takes longer than the program. */
	p = run(WORDS(text("PATH=/usr/bin:%s", getenv("PATH")), "python3",
		      "-IS", text("%s/tools/merge-hunks.py", s->project), patch,
		      path, file, text("%s/%s", s->before, path), marked));
	if (p.status && (*p.errors || !*p.output))
		die("cannot merge a patch into %s: %s", path, last_error(&p));
	failed = split(p.output, "\n");
	for (int i = 0; i < failed.count; i++) {
		char *line = next_word(&failed.at[i]);

		note("%s:%s: in %s, a hunk of \"%s\" does not fit", path, line,
		     *failed.at[i] ? failed.at[i] : "-", subject_of(patch));
	}
	/* A later copy of the file would lack the resolution of this one. */
	if (!failed.count || has(conflicts, path))
		return;
	if (!exists(copy))
		keep_copy(marked, copy);
	add(&conflicts, path);
	add(&copies, copy);
}

/* It commits the hunks that fit. */
void merge_patch(const struct scratch *s, const char *patch)
{
	struct words lines = lines_of(read_file("", patch));

	ask_git(WITH(s->git, "am", "-q", "--exclude=*", patch));
	for (int i = 0; i < lines.count; i++)
		if (starts(lines.at[i], "+++ b/"))
			merge_file(s, patch, lines.at[i] + strlen("+++ b/"));
	ask_git(WITH(s->git, "commit", "-qa", "--amend", "--no-edit",
		     "--allow-empty"));
}

void refuse_conflicts(void)
{
	if (copies.count)
		die("to go on, resolve the marked conflicts in %s and run the same command again; your tree is unchanged",
		    join(copies, " "));
}

// SPDX-License-Identifier: GPL-2.0
/* What exported patches may claim. */
#include "export.h"
#include "process.h"

#define UPSTREAM	"https://git.kernel.org/linus/"
#define VENDOR		"written for older kernels than mainline"
#define UNSENT		"not sent upstream yet"

/* The subjects of the series that are meant for a mailing list. */
static struct words mainline_subjects(void)
{
	struct words rows = read_table("patches/series"), subjects = {};

	for (int i = 0; i < rows.count; i++) {
		struct words row = split(rows.at[i], BLANKS), files;

		if (row.count < 3 || equal(row.at[2], "vendor"))
			continue;
		files = patch_files(text("%s/*.patch", row.at[0]));
		for (int j = 0; j < files.count; j++)
			add(&subjects, subject_of(files.at[j]));
	}
	return subjects;
}

/* pick-upstream calls its files ID.mainline and ID.stable. */
static const struct commit *commit_in(const char *file)
{
	return commit_called(split(basename(file), ".").at[0]);
}

/* Yocto keeps "Inappropriate" for its own affairs, and wants a reason for
 * "Pending".
 */
static char *upstream_tag(const char *file, bool for_mainline, bool yocto)
{
	const struct commit *commit = commit_in(file);
	const struct fix *fix = fix_in(file);
	char *urls = NULL;

	if (commit)
		urls = text(UPSTREAM "%s", commit->id);
	else if (fix && fix->upstream.count && !for_mainline)
		urls = text(UPSTREAM "%s (rewritten)",
			    join(fix->upstream, " " UPSTREAM));
	if (urls)
		return text(yocto ? "Upstream-Status: Backport [%s]" :
				    "Upstream: %s", urls);
	if (yocto)
		return text("Upstream-Status: Pending [%s]",
			    for_mainline ? UNSENT : VENDOR);
	return for_mainline ? "Upstream: " UNSENT : "Upstream: N/A, " VENDOR;
}

/* Gerrit wants the same id when the same patch is sent again. */
static char *change_id(const char *file)
{
	struct words command = split("git hash-object --no-filters --", " ");
	struct process git;

	add(&command, file);
	git = run(command);
	if (git.status)
		give_up(EXIT_USAGE, "%s", last_error(&git));
	return text("Change-Id: I%.40s", git.output);
}

static void add_android_tags(struct tags *tags, const char *file)
{
	tags->prefix = commit_in(file) ? "UPSTREAM: " : "ANDROID: ";
	if (matches(file, "*.stable")) {
		tags->prefix = "BACKPORT: ";
		add(&tags->trailers, text("[ Stable's backport of commit %s ]",
					  commit_in(file)->id));
	}
	add(&tags->trailers, change_id(file));
}

static bool is(struct tree *tree, const struct part *part, enum verdict verdict)
{
	return judge_part(tree, NULL, part).verdict == verdict;
}

/* Those that the tree is known to have before the patches, and not after them.
 */
static struct words cured_cves(const struct change *change)
{
	struct words cves = {};

	for (const struct fix *fix = manifest()->fixes; fix->step; fix++)
		for (const struct cure *c = fix->cures; c && c->part; c++)
			if (c->cve && is(change->before, c->part, HAS_IT) &&
			    is(change->after, c->part, CURED))
				add(&cves, c->cve);
	for (const struct user *u = change->users.at; u && u->function; u++)
		if (cves.count && !u->cleared)
			note("note: no CVE is claimed until --checked names %s (%s)",
			     u->function, place_text(u->place));
	return change->users.open_count ? (struct words){} : cves;
}

static struct words cves_in(const char *file)
{
	const struct fix *fix = fix_in(file);
	struct words cves = {};

	if (commit_in(file))
		return cves_of_commit(commit_in(file));
	for (int i = 0; fix && i < fix->cure_count; i++)
		if (fix->cures[i].cve)
			add(&cves, fix->cures[i].cve);
	return cves;
}

/* Returns them for each patch of the change. */
struct tags *tags_of(const struct change *change, const char *format)
{
	struct words mainline = mainline_subjects(), cured = cured_cves(change);
	struct tags *all = NULL, *tags;

	for (int count = 0; count < change->patches.count;) {
		const char *file = change->patches.at[count];
		struct words cves = cves_in(file);

		tags = push(&all, &count, sizeof(*tags));
		tags->prefix = "";
		if (equal(format, "android"))
			add_android_tags(tags, file);
		for (int i = 0; i < cves.count; i++)
			if (has(cured, cves.at[i]))
				add(&tags->trailers,
				    text("CVE: %s", cves.at[i]));
		if (matches(format, "yocto,buildroot"))
			add(&tags->trailers,
			    upstream_tag(file, has(mainline, subject_of(file)),
					 equal(format, "yocto")));
	}
	return all;
}

static bool is_unchanged(const struct definition *old, const struct source *now)
{
	for (int i = 0; i < now->count; i++) {
		const struct definition *new = &now->definitions[i];
		int same = 0;

		while (same < old->count && same < new->count &&
		       equal(old->lines[same].code, new->lines[same].code))
			same++;
		if (same == old->count)
			return true;
	}
	return false;
}

/* The structures in the headers that are no longer the same. */
struct words changed_types(const struct change *change)
{
	const struct source *before = &change->before->source;
	struct words types = {};

	for (int i = 0; i < before->count; i++) {
		const struct definition *old = &before->definitions[i];

		if (starts(old->lines->place.file, "include/") &&
		    starts(old->lines->code, text("struct%s{", old->name)) &&
		    !is_unchanged(old, &change->after->source))
			add(&types, text("struct %s", old->name));
	}
	return types;
}

// SPDX-License-Identifier: GPL-2.0
/* Reads patches/manifest, and the patches that it names. */
#include "faults.h"

struct manifest manifest;

/* Returns real paths, so that a link and its target are equal. */
struct words patch_files(const char *pattern)
{
	struct words paths = find_files(text("patches/%s", pattern));

	for (int i = 0; i < paths.count; i++) {
		paths.at[i] = realpath(paths.at[i], NULL);
		if (!paths.at[i])
			give_up(EXIT_USAGE, "patches/%s: %m", pattern);
	}
	return paths;
}

/* The row has a mark, and perhaps a CVE. */
static void read_cure(struct fix *fix, char *row)
{
	struct part *part = part_called(next_word(&row));

	add(&fix->cures, part->mark);
	if (!*row)
		return;
	add(&fix->cves, row);
	add_once(&part->cves, row);
	add_once(&part->fault->cves, row);
}

static bool read_fix_row(struct fix *fix, const char *key, char *row)
{
	if (equal(key, "fits"))
		add(&fix->fits, row);
	else if (equal(key, "present"))
		add(&fix->present, row);
	else if (equal(key, "needs"))
		add_all(&fix->needs, patch_files(row));
	else if (equal(key, "upstream"))
		add(&fix->upstream, next_word(&row));
	else if (equal(key, "taken") && matches(row, "if needed,if asked"))
		fix->taken = equal(row, "if needed") ? IF_NEEDED : IF_ASKED;
	else if (equal(key, "cures"))
		read_cure(fix, row);
	else
		return false;
	return true;
}

static bool read_commit_row(struct commit *commit, const char *key, char *row)
{
	if (equal(key, "lacks"))
		add(&commit->lacks, row);
	else if (equal(key, "needs"))
		add_all(&commit->needs, split(row, BLANKS));
	else if (equal(key, "stable"))
		add_all(&commit->stable, split(row, BLANKS));
	else
		return false;
	return true;
}

static bool read_series_row(struct stored_series *series, const char *key,
			    char *row)
{
	if (equal(key, "fits"))
		add(&series->fits, row);
	else if (equal(key, "omits"))
		add_all(&series->omits, patch_files(row));
	else
		return false;
	return true;
}

/* The patches come first, then the commits, and then the series. */
static bool read_row(struct manifest *m, const char *key, char *row)
{
	struct commit *commit;
	struct fix *fix;

	if (equal(key, "series")) {
		append_new(m->series, m->series_count)->names =
			split(row, BLANKS);
	} else if (m->series) {
		return read_series_row(&m->series[m->series_count - 1], key,
				       row);
	} else if (equal(key, "commit")) {
		commit = append_new(m->commits, m->commit_count);
		commit->id = next_word(&row);
		commit->subject = row;
	} else if (m->commits) {
		commit = &m->commits[m->commit_count - 1];
		return read_commit_row(commit, key, row);
	} else if (equal(key, "patch") || (m->fixes && equal(key, "or"))) {
		fix = append_new(m->fixes, m->fix_count);
		fix->step = equal(key, "or") ? fix[-1].step : m->fix_count;
		if (!equal(row, "none"))
			fix->files = patch_files(row);
	} else {
		return m->fixes &&
		       read_fix_row(&m->fixes[m->fix_count - 1], key, row);
	}
	return true;
}

/* Returns NULL if there is none. */
struct commit *commit_called(const char *id)
{
	for (struct commit *c = manifest.commits; c->id; c++)
		if (equal(c->id, id))
			return c;
	return NULL;
}

const struct fix *fix_in(const char *file)
{
	for (const struct fix *fix = manifest.fixes; fix->step; fix++)
		if (has(fix->files, file))
			return fix;
	return NULL;
}

static void link_fix(const struct fix *fix)
{
	for (int i = 0; i < fix->needs.count; i++) {
		const struct fix *needed = fix_in(fix->needs.at[i]);

		if (!needed || needed->step >= fix->step)
			give_up(EXIT_USAGE, "patches/manifest needs %s too early",
				fix->needs.at[i]);
	}
	for (int i = 0; i < fix->upstream.count; i++) {
		struct commit *commit = commit_called(fix->upstream.at[i]);

		if (!commit)
			give_up(EXIT_USAGE, "patches/manifest lacks commit %s",
				fix->upstream.at[i]);
		add_all(&commit->cves, without(fix->cves, commit->cves));
	}
}

void read_manifest(void)
{
	struct words rows = read_table("patches/manifest");

	for (int i = 0; i < rows.count; i++) {
		const char *key = next_word(&rows.at[i]);

		if (!read_row(&manifest, key, rows.at[i]))
			give_up(EXIT_USAGE, "patches/manifest: bad row '%s %s'",
				key, rows.at[i]);
	}
	for (const struct fix *fix = manifest.fixes; fix->step; fix++)
		link_fix(fix);
}

static void print_cell(struct words words)
{
	printf("     - %s\n", words.count ? join(words, ", ") : "\\-");
}

/* For the manual, in reStructuredText. */
void print_patch_table(void)
{
	puts(".. list-table::\n   :header-rows: 1\n\n"
	     "   * - Patch\n     - Cures\n     - Stands for");
	for (const struct fix *fix = manifest.fixes; fix->step; fix++) {
		struct words cures = {};

		for (int i = 0; i < fix->cures.count; i++) {
			const struct part *p = part_called(fix->cures.at[i]);

			add(&cures, !p->cves.count ? p->mark :
			    text("%s (%s)", p->mark, join(p->cves, ", ")));
		}
		for (int i = 0; i < fix->files.count; i++) {
			if (fix->taken == IF_ASKED ||
			    fix_in(fix->files.at[i]) != fix)
				continue;
			printf("   * - %s\n", subject_of(fix->files.at[i]));
			print_cell(cures);
			print_cell(fix->upstream);
		}
	}
}

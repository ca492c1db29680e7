// SPDX-License-Identifier: GPL-2.0
/* Reads TAP, and keeps the file "results": a verdict, a name and a reason. */
#include "suite.h"

#define BETWEEN_REASONS	" | "

static const char * const verdicts[] = { "", "PASS", "FAIL", "SKIP" };

static char *id_of(const char *fault)
{
	struct words rows = read_table(text("%s/faults/%s/facts", project,
					    fault));

	for (int i = 0; i < rows.count; i++)
		if (equal(next_word(&rows.at[i]), "id"))
			return rows.at[i];
	return "";
}

/* A row of faults/failures. */
struct known {
	const char *kernels, *tests, *reasons, *note;
};

static const struct known *read_known(void)
{
	struct words rows = read_table(text("%s/faults/failures", project));
	struct known *all = NULL, *known;
	int count = 0;

	for (char **row = rows.at; *row; row++) {
		known = append_new(all, count);
		known->kernels = next_word(row);
		known->tests = next_word(row);
		known->reasons = next_word(row);
		known->note = equal(next_word(row), "usual") ?
			      text(" [usual cause: %s]", *row) :
			      text(" [known: %s (%s)]", *row, id_of(*row));
	}
	return all;
}

static const char *note_on(const char *kernel, const char *name,
			   const char *reason)
{
	char *kind = strndupa(reason, strcspn(reason, ":"));
	static const struct known *all;

	all = all ?: read_known();
	for (const struct known *row = all; row->kernels; row++)
		if (matches(kernel, row->kernels) &&
		    matches(name, row->tests) &&
		    (matches(kind, row->reasons) ||
		     matches(reason, row->reasons)))
			return row->note;
	return "";
}

/* A warning on the console is explained only beside a failure of the matrix. */
static const char *explain(const struct suite *s, const char *name,
			   const char *reasons)
{
	const char *kernel = option("known") ?: "";
	struct words parts = {};
	char *part, *end;

	if (equal(kernel, "image"))
		kernel = release_of(s->boot);
	if (!*kernel || (equal(name, "console") && !s->matrix_failed))
		return reasons;
	for (part = text("%s" BETWEEN_REASONS, reasons);
	     (end = strstr(part, BETWEEN_REASONS));
	     part = end + strlen(BETWEEN_REASONS)) {
		*end = '\0';
		add(&parts, text("%s%s", part, note_on(kernel, name, part)));
	}
	return join(parts, BETWEEN_REASONS);
}

static void print_result(const struct suite *s, const char *name,
			 const char *reason)
{
	static const char * const marks[] = { "", "", " #", " # SKIP" };
	int number = s->counts[PASS] + s->counts[FAIL] + s->counts[SKIP];

	if (option("tap"))
		fprintf(s->echo, "%sok %d %s%s%s%s\n",
			s->last == FAIL ? "not " : "", number, name,
			marks[s->last], *reason ? " " : "", reason);
	else
		fprintf(s->echo, "%s  %s%s%s\n", verdicts[s->last], name,
			*reason ? "  " : "", reason);
}

void record(struct suite *s, enum verdict verdict, const char *name,
	    const char *reason)
{
	struct test *test = s->next;

	if (verdict == FAIL)
		reason = explain(s, name, reason);
	write_file(text("%s/results", s->place.folder), "a",
		   text("%s\t%s\t%s\n", verdicts[verdict], name, reason));
	s->counts[verdict]++;
	s->last = verdict;
	s->matrix_failed |= verdict == FAIL && starts(name, "matrix_");
	if (s->echo)
		print_result(s, name, reason);

	while (test->name && (test->done || !equal(test->name, name)))
		test++;
	test->done = test->name;
	while (s->next->done)
		s->next++;
}

/* The TAP may be nested in kselftest's, whose own lines give no result. */
void read_tap(struct suite *s, char *line)
{
	struct words found;

	line[strcspn(line, "\r\n")] = '\0';
	for (char *tab; (tab = strchr(line, '\t'));)
		*tab = ' ';
	found = groups_of(line, "^(# | )*(not )?ok [0-9]+ (\\w+)( # (.*))?$");
	if (!found.count)
		return;
	if (*found.at[2])
		record(s, FAIL, found.at[3], found.at[5]);
	else if (!*found.at[4])
		record(s, PASS, found.at[3], "");
	else if (fits(found.at[5], "^SKIP( |$)"))
		record(s, SKIP, found.at[3],
		       trim(found.at[5] + strlen("SKIP"), " "));
}

/* Returns the first that the run in @folder has for this test. */
struct result result_of(const char *folder, const char *name)
{
	struct words rows = split(read_file(folder, "results") ?: "", "\n");

	for (int i = 0; i < rows.count; i++) {
		char *verdict = next_word(&rows.at[i]);

		if (!equal(next_word(&rows.at[i]), name))
			continue;
		for (enum verdict v = PASS; v <= SKIP; v++)
			if (equal(verdict, verdicts[v]))
				return (struct result){ v, rows.at[i] };
	}
	return (struct result){ NO_RESULT, "" };
}

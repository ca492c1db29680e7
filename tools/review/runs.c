// SPDX-License-Identifier: GPL-2.0
/* Says what the selftests have found on exactly a series' source. */
#include <unistd.h>

#include "review.h"

/* A kind of guest, and the tests that had each verdict in any run on it. */
struct guest {
	const char *kind;
	struct words passed, failed, skipped;
};

static void add_results(struct guest *guest, struct words rows)
{
	for (int i = 0; i < rows.count; i++) {
		char *verdict = next_word(&rows.at[i]);

		if (matches(verdict, "FAIL,PASS,SKIP"))
			add_once(*verdict == 'P' ? &guest->passed :
				 *verdict == 'F' ? &guest->failed :
				 &guest->skipped, next_word(&rows.at[i]));
	}
}

static int by_name(const void *a, const void *b)
{
	return strcmp(*(char **)a, *(char **)b);
}

static char *listed(struct words names, const char *verdict)
{
	if (!names.count)
		return text("0 %s", verdict);
	qsort(names.at, names.count, sizeof(*names.at), by_name);
	return text("%d %s (%s)", names.count, verdict, join(names, ", "));
}

/* One failure outweighs any pass, and a pass any skip. */
static void print_guest(const char *opening, struct guest g)
{
	char **kind = split(g.kind, "\t\n").at;

	printf("\n%s the selftests ran in %s guests under %s%s, and of those that were run, %s, %s, %s.\n",
	       opening, kind[0],
	       equal(kind[1], "kvm") ? "KVM" : "QEMU's emulation",
	       equal(kind[2], "-") ? "" : text(", on the device %s", kind[2]),
	       listed(without(g.passed, g.failed), "passed"),
	       listed(g.failed, "failed"),
	       listed(without(without(g.skipped, g.failed), g.passed),
		      "skipped"));
}

/* Returns the number of paragraphs. */
static int describe(struct words git, const char *commit, struct words runs,
		    const char *opening)
{
	char *tree = ask_git(WITH(git, "rev-parse", text("%s^{tree}", commit)));
	struct guest *guests = NULL;
	int count = 0, g;

	for (int i = 0; i < runs.count; i++) {
		char *kind, *results;

		/* A run that root has made for a NIC is not ours to read. */
		if (access(runs.at[i], R_OK | X_OK))
			continue;
		kind = read_file(runs.at[i], "guest") ?: "";
		if (!starts(read_file(runs.at[i], "tree") ?: "", tree) ||
		    split(kind, "\t\n").count != 3)
			continue;
		results = read_file(runs.at[i], "results") ?: "";
		if (!*results)
			continue;
		for (g = 0; g < count && !equal(guests[g].kind, kind); g++)
			continue;
		if (g == count)
			append(guests, count, (struct guest){ .kind = kind });
		add_results(&guests[g], split(results, "\n"));
	}
	for (g = 0; g < count; g++)
		print_guest(opening, guests[g]);
	return count;
}

void print_runs(const struct series *series, const char *folder)
{
	struct words runs = files_like(folder, "*");

	if (describe(series->git, series->tip, runs, "With the series"))
		describe(series->git, series->base, runs, "Without the series");
	else
		puts("\nThe selftests were not run on this tree.");
}

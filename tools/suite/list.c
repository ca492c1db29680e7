// SPDX-License-Identifier: GPL-2.0
/* Asks the selftests, as built for this machine, which tests they have. */
#include <fnmatch.h>

#include "suite.h"

static struct words find_programs(const char *built)
{
	char *folder = text("%s/selftests/net/sched", project);
	bool matrix = option("matrix") || option("all-pairs");
	struct words programs;

	programs = files_like(built, matrix ? "matrix_gen" : "qdisc_*");
	if (option("scripts") && matrix)
		add(&programs, text("%s/qdisc_matrix.sh", folder));
	/* Last, because a kernel with the fault then reads freed memory. */
	if (option("scripts") && (matrix || !*(option("variables") ?: "")))
		add(&programs, text("%s/qdisc_estimator.sh", folder));
	return programs;
}

static struct words tests_of(const char *program, const char *built)
{
	struct words command = split(option("variables") ?: "", " ");

	unsetenv("NETIF");
	unsetenv("NETIF_STALL");
	add_all(&command, WORDS(text("PATH=%s:%s", built, getenv("PATH")),
				program, "-l"));
	if (option("all-pairs") && strstr(basename(program), "matrix"))
		add(&command, "-a");
	return split(must(run(command), "%s could not list its tests", program),
		     "\n");
}

/* Returns rows for run_suite(). Without a pattern it takes all tests. */
struct words list_tests(struct words patterns, const char *options)
{
	char *built = run_step(WORDS("build-program", "guest"));
	struct words rows = {}, used = {}, seen = {}, tests;

	for (char **program = find_programs(built).at; *program; program++) {
		tests = tests_of(*program, built);
		for (int i = 0; i < tests.count; i++) {
			bool wanted = !patterns.count;

			/* Two programs may have a test: the first runs it. */
			if (has(seen, tests.at[i]))
				continue;
			add(&seen, tests.at[i]);
			for (int j = 0; j < patterns.count; j++) {
				if (fnmatch(patterns.at[j], tests.at[i],
					    FNM_EXTMATCH))
					continue;
				add_once(&used, patterns.at[j]);
				wanted = true;
			}
			if (wanted)
				add(&rows, text("%s\t%s\t%s",
						basename(*program), tests.at[i],
						matches(*program, "*.sh") ? "" :
						options));
		}
	}
	if (without(patterns, used).count)
		die("no test for this device matches '%s' ('unstuck run --list' shows them)",
		    *without(patterns, used).at);
	return rows;
}

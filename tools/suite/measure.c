// SPDX-License-Identifier: GPL-2.0
/* Runs benchmarks in one boot, and prints their samples as they come. The boot
 * has failed unless the console is clean and every benchmark exits 0. Then a
 * "failure" line follows its samples, and its logs are kept.
 */
#include <time.h>

#include <sys/param.h>

#include "suite.h"

/* A line that a crash has cut short has no newline. */
static int print_samples(FILE *from)
{
	char *line = NULL;
	int count = 0;
	size_t size;

	while (from && getline(&line, &size, from) > 0)
		if (starts(line, "@sample\t") && strchr(line, '\n') && ++count)
			printf("sample\t%s\t%s%s", option("name"),
			       option("boot"), strchr(line, '\t'));
	return count;
}

/* Returns NULL if there is none. */
static char *find_failure(const char *logs, struct words benchmarks)
{
	struct words output = lines_of(read_file(logs, "output"));
	struct words statuses = {}, complaints = {};
	struct end end = end_of(logs);

	for (int i = 0; i < output.count; i++)
		if (starts(output.at[i], "@exit "))
			add(&statuses, strchr(output.at[i], ' ') + 1);
		else if (starts(output.at[i], "@failed "))
			add(&complaints, strchr(output.at[i], ' ') + 1);
	if (!equal(end.word, "done"))
		return text("%s: %s",
			    benchmarks.at[MIN(statuses.count,
					      benchmarks.count - 1)], end.why);
	if (complaints.count)
		return *complaints.at;
	for (int i = 0; i < benchmarks.count; i++)
		if (i >= statuses.count || !equal(statuses.at[i], "0"))
			return text("%s: the program ended with status %s",
				    benchmarks.at[i], i < statuses.count ?
				    statuses.at[i] : "unknown");
	return NULL;
}

static char *new_logs(const char *folder)
{
	time_t now = time(NULL);
	char date[32], *logs;

	strftime(date, sizeof(date), "%Y%m%d-%H%M%S", localtime(&now));
	logs = text("%s/%s-XXXXXX", folder, date);
	if (!mkdtemp(logs))
		die("cannot write to '%s': %m", folder);
	return logs;
}

int measure(struct place place, const char *names)
{
	char *logs = new_logs(place.folder), *job = text("%s/steps", logs);
	char **peer = split(option("peer"), ":").at, *why;
	struct words benchmarks = split(names, " ");
	const char *counts = option("counts");
	struct process guest;

	write_file(job, "w",
		   text("env\tBENCH_ADDRESS\t%s\nenv\tBENCH_PEER\t%s\nenv\tBENCH_PORT\t%s\nrun\t/\t/bench\t%s\n",
			option("address"), peer[0], peer[1],
			join(benchmarks, "\nrun\t/\t/bench\t")));
	if (counts)
		remove(counts);
	print_samples(follow(&guest, followed_by(WORDS("boot-guest", "--follow",
						       place.image, logs, job),
						 place.options)));
	finish(&guest);
	if (guest.status)
		return EXIT_USAGE;
	why = find_failure(logs, benchmarks);
	if (counts && !print_samples(fopen(counts, "r")) && !why)
		why = "exact: QEMU's plugin gave no counts";
	if (!why) {
		run(WORDS("rm", "-r", logs));
		return EXIT_SUCCESS;
	}
	why = join(split(why, "\t"), " ");
	printf("failure\t%s\t%s\t%s\n", option("name"), option("boot"), why);
	note("%s, boot %s failed: %s (see %s)", option("name"), option("boot"),
	     why, logs);
	return EXIT_SUCCESS;
}

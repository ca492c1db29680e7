// SPDX-License-Identifier: GPL-2.0
/* usage: review PROJECT QUESTION [OPTION...] CLONE [BASE TIP [FOLDER]]
 *
 * Answers "unstuck submit" about the commits after BASE up to TIP:
 *
 *   series        DEPTH, LENGTH and NAME of the topmost series below HEAD, or
 *                 of --series. --name is the user's word for the tree
 *   patches       what netdev objects to, apart from checkpatch and builds
 *   builds        the commits that do not compile, or add a warning, with
 *                 the kconfig fragment --config
 *   mails FOLDER  how FOLDER/mails differs from what b4 was asked for: the
 *                 files cover and recipients there, --prefix and --sender
 *   runs FOLDER   for the cover letter, what the runs there say of this source
 *
 * --for is net, net-next or vendor. It prints one finding a line, and the exit
 * status is 1 if there is one.
 */
#include <stdarg.h>

#include "review.h"

#define OPTIONS	"config= for= name= prefix= sender= series="

static int status;

void object(const char *where, const char *format, ...)
{
	va_list arguments;

	printf("%s%s", where, *where ? ": " : "");
	va_start(arguments, format);
	vprintf(format, arguments);
	va_end(arguments);
	putchar('\n');
	status = EXIT_FAULT;
}

static struct series read_series(char **word)
{
	struct series series = {
		.git = our_git(word[0]),
		.base = ask_git(WITH(our_git(word[0]), "rev-parse", word[1])),
		.tip = ask_git(WITH(our_git(word[0]), "rev-parse", word[2])),
		.for_vendors = equal(option("for") ?: "", "vendor"),
	};

	series.commits = split(ask_git(WITH(series.git, "rev-list", "--reverse",
					    series.tip, "--not", series.base)),
			       "\n");
	if (!series.commits.count)
		die("there is no commit in %s..%s", series.base, series.tip);
	return series;
}

int main(int argc, char **argv)
{
	struct words operands = read_options(argc, argv, OPTIONS);
	char **word = operands.at;
	struct series series;

	if (operands.count > 4)
		series = read_series(word + 2);
	if (operands.count == 3 && equal(word[1], "series"))
		print_series(our_git(word[2]), word[0]);
	else if (operands.count == 5 && equal(word[1], "patches"))
		check_patches(&series);
	else if (operands.count == 5 && equal(word[1], "builds"))
		check_builds(&series, word[2]);
	else if (operands.count == 6 && equal(word[1], "mails"))
		check_mails(&series, word[5]);
	else if (operands.count == 6 && equal(word[1], "runs"))
		print_runs(&series, word[5]);
	else
		die("review: see tools/review/review.c for its usage");
	if (ferror(stdout) || fclose(stdout))
		die("cannot write the result: %m");
	return status;
}

// SPDX-License-Identifier: GPL-2.0
/* usage: suite PROJECT JOB [OPTION...] WHAT IMAGE FOLDER [-- OPTION...]
 *        suite PROJECT watch [OPTION...] SECONDS FOLDER -- EMULATOR...
 *        suite PROJECT list [OPTION...] [PATTERN...]
 *
 * A JOB boots IMAGE, with the last options for boot-guest, and judges what the
 * guests print. FOLDER gets the logs. The exit statuses are those of the verbs.
 *
 * run TESTS: runs selftests until each has a result, and prints the results. A
 * row of the file has a program, one of its tests and the program's options.
 *   --known KERNEL   mark the failures that faults/failures explains for this
 *                    tree, or with "image" for the guest's release
 *   --job FILE       lines for init, before those that run the tests
 *   --once           that job runs the tests itself, so boot only once
 *   --tap            print TAP
 *
 * show FAULTS: the first half of "unstuck prove", with --boots and the tree's
 * --name. The file is what "judge faults" prints.
 *
 * gone FAULTS: the second half, with --boots, --rounds, the first half's folder
 * as --before, and words on the --series and its --crcs.
 *
 * measure 'BENCHMARK...': one boot of "unstuck bench", in a new subfolder. It
 * prints lines of a results file for the kernel --name and the number --boot.
 * link and repeat send from --address to --peer, and QEMU's plugin writes the
 * file --counts.
 *
 * watch: the last step of boot-guest, with its --follow. The guest may be
 * silent for SECONDS, which are --simulated in User-Mode Linux.
 *
 * list: prints rows for "run", of the races, the --matrix or --all-pairs.
 *   --scripts        add the tests in shell
 *   --variables ENV  what the tests will find in their environment
 *   --with OPTIONS   for the tests in C
 */
#include "suite.h"

#define OPTIONS	"all-pairs follow matrix once scripts simulated tap address= " \
		"before= boot= boots= counts= crcs= job= known= name= peer= " \
		"rounds= series= variables= with="

const char *project;

static struct words rest(char **word)
{
	return words_of((const char **)word);
}

static int do_job(const char *job, char **word, int count)
{
	struct place place;

	if (equal(job, "list"))
		return puts(join(list_tests(rest(word), option("with") ?: ""),
				 "\n")) < 0;
	if (count < 3 || !matches(job, "gone,measure,run,show,watch"))
		die("suite: see tools/suite/suite.c for its usage");
	if (equal(job, "watch"))
		return watch_guest(word[1], atoi(word[0]), rest(word + 2));

	place = (struct place){ word[1], word[2], rest(word + 3) };
	if (equal(job, "show"))
		return show_faults(place, *word);
	if (equal(job, "gone"))
		return show_faults_gone(place, *word);
	if (equal(job, "measure"))
		return measure(place, *word);
	return run_suite(place, split(read_file("", *word) ?: "", "\n"),
			 stdout);
}

int main(int argc, char **argv)
{
	struct words operands = read_options(argc, argv, OPTIONS);
	int status;

	if (operands.count < 2)
		die("suite: give the project's folder and a job");
	project = operands.at[0];
	setlinebuf(stdout);
	defer_signals();
	status = do_job(operands.at[1], operands.at + 2, operands.count - 2);
	if (ferror(stdout) || fclose(stdout))
		die("cannot write the result: %m");
	return status;
}

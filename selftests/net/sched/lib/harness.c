// SPDX-License-Identifier: GPL-2.0
/* Runs a table of scenarios, and prints TAP. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* First, as it may define what util.h otherwise does. */
#include "kselftest.h"

#include "harness.h"

#ifdef KSFT_HAS_NO_PLAN
/* Before 5.2 the plan comes last, from ksft_exit_pass() and the like. */
#define ksft_set_plan(count) ((void)(count))
#endif

#define EXIT_USAGE	2
#define MAX_SECONDS	86400
#define MAX_ROUNDS	1000000000

static const struct scenario *current;

static void __noreturn print_help(FILE *to, int status)
{
	fprintf(to, "usage: %s [-l] [-t SECONDS | -r ROUNDS] [SCENARIO...]\n",
		program_invocation_short_name);
	fputs("  -l  list the scenarios\n"
	      "  -t  keep at each one for this long\n"
	      "  -r  or for this many rounds\n"
	      "NETIF names an idle interface to test in place of a tap.\n"
	      "NETIF_STALL names a program that stalls it: 'on' and 'off'.\n",
	      to);
	exit(status);
}

static unsigned long parse_count(int option, unsigned long max)
{
	unsigned long value;
	char *end;

	value = strtoul(optarg, &end, 10);
	if (!*end && value >= 1 && value <= max)
		return value;
	fprintf(stderr, "-%c takes a whole number from 1 to %lu, not '%s'\n",
		option, max, optarg);
	exit(EXIT_USAGE);
}

static void run_current(void)
{
	dev_open(current->kind);
	current->run();
	expect_rest();
}

static void print_report(const char *name, double took)
{
	char *notes = report->notes, *line;

	while ((line = strsep(&notes, "\n")) && *line)
		ksft_print_msg("%s: %s\n", name, line);
	ksft_print_msg("%s: took %.2f s\n", name, took);
	if (report->outcome == PASSED)
		ksft_test_result_pass("%s\n", name);
	else if (report->outcome == SKIPPED)
		ksft_test_result_skip("%s: %s\n", name, report->why);
	else
		ksft_test_result_fail("%s # %s\n", name, report->why);
}

static const struct scenario *
lookup(const char *name, const struct scenario *s, size_t count)
{
	for (; count--; s++)
		if (!strcmp(s->name, name) && dev_kind_wanted(s->kind))
			return s;
	fprintf(stderr, "no scenario is called '%s'%s; -l lists them\n", name,
		dev_netif() ? " with NETIF" : "");
	exit(EXIT_USAGE);
}

int harness_main(int argc, char **argv, const struct scenario *scenarios,
		 size_t count)
{
	const struct scenario *chosen[argc + count];
	unsigned int seconds = 0;
	size_t total = 0, i;
	bool list = false;
	double start;
	int option;

	while ((option = getopt(argc, argv, "hlr:t:")) != -1) {
		if (option == 'l')
			list = true;
		else if (option == 'r')
			budget.rounds = parse_count(option, MAX_ROUNDS);
		else if (option == 't')
			seconds = parse_count(option, MAX_SECONDS);
		else if (option == 'h')
			print_help(stdout, EXIT_SUCCESS);
		else
			print_help(stderr, EXIT_USAGE);
	}
	for (i = 0; optind == argc && i < count; i++)
		if (dev_kind_wanted(scenarios[i].kind))
			chosen[total++] = &scenarios[i];
	for (; optind < argc; optind++)
		chosen[total++] = lookup(argv[optind], scenarios, count);

	if (list) {
		for (i = 0; i < total; i++)
			puts(chosen[i]->name);
		return EXIT_SUCCESS;
	}

	setvbuf(stdout, NULL, _IOLBF, 0);
	ksft_print_header();
	ksft_set_plan(total);
	for (i = 0; i < total; i++) {
		current = chosen[i];
		budget.seconds = seconds ?: current->seconds;
		start = now();
		isolate(run_current);
		print_report(current->name, now() - start);
		/* It may well hold the RTNL. */
		if (report->hung)
			ksft_exit_fail_msg("%s is stuck in the kernel\n",
					   current->name);
	}

	if (ksft_get_fail_cnt())
		ksft_exit_fail();
	/* A skip is not a pass. */
	if (!total || ksft_get_xskip_cnt()) {
		ksft_print_cnts();
		return KSFT_SKIP;
	}
	ksft_exit_pass();
	return KSFT_PASS;
}

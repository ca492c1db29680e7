// SPDX-License-Identifier: GPL-2.0
/* unstuck-check: does the running kernel strand packets? This is the selftests'
 * two-sender race and nothing else, in a network namespace of its own.
 */
#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <sys/utsname.h>

#include "lib/json.h"
#include "lib/realtime.h"
#include "lib/race.h"

#define DEFAULT_SECONDS	8
#define OVERTIME	(20 * slowness())
#define MAX_SECONDS	3600
#define EXIT_USAGE	2

/* The faults that this race cannot show, which programs.mk lists. */
static const char * const not_tried[] = { NOT_TRIED };

enum verdict { NOT_SEEN = 0, AFFECTED = 1, CANNOT_TELL = 4 };

/* The interfaces that have a lockless qdisc. */
struct interfaces {
	char (*names)[IFNAMSIZ];
	size_t count;
	int last_ifindex;
	FILE *script;		/* writes to the next */
	char *commands;		/* that replace those qdiscs, one a line */
};

static void race(struct test *test, void *kind)
{
	static struct testbed tb;

	tb.test = test;
	dev_open(&tb.dev, *(enum dev_kind *)kind);
	race_start(&tb, 2, PROTO_PACKET);
	hunt(&tb, &(struct plan){});
}

static bool reason_is(const struct test *test, const char *reason)
{
	return !strncmp(test->why, reason, strlen(reason));
}

static enum verdict find_out(struct test *test, long seconds)
{
	const struct test blank = { .seconds = seconds, .overtime = OVERTIME };

	*test = blank;
	test_run(test, race, &(enum dev_kind){ DEV_TAP });
	/* An ordinary user often may not open a tap, but may make a veth. */
	if (reason_is(test, "no tap:")) {
		*test = blank;
		test_run(test, race, &(enum dev_kind){ DEV_VETH });
	}
	if (reason_is(test, "stranded:"))
		return AFFECTED;
	return test->outcome == PASSED ? NOT_SEEN : CANNOT_TELL;
}

/* Returns false if it is the last one again, or has gone. */
static bool add_interface(struct interfaces *list, int ifindex)
{
	if (ifindex == list->last_ifindex)
		return false;
	list->names = realloc(list->names, (list->count + 1) * IFNAMSIZ);
	if (!list->names)
		errx(EXIT_USAGE, "out of memory");
	if (!if_indextoname(ifindex, list->names[list->count]))
		return false;
	list->last_ifindex = ifindex;
	list->count++;
	return true;
}

/* For the last interface. Its name may have any of the shell's syntax in it. */
static void start_command(const struct interfaces *list)
{
	const char *c;

	fputs("tc qdisc replace dev ", list->script);
	for (c = list->names[list->count - 1]; *c; c++)
		fprintf(list->script, ispunct((unsigned char)*c) &&
			!strchr("-._", *c) ? "\\%c" : "%c", *c);
}

/* One qdisc at the root of a multiqueue NIC would put all its queues behind one
 * lock, so mq and mqprio stay. The mq that the kernel made has no handle by
 * which to name a child. But a new one gets children of the default kind.
 */
static void add_if_lockless(const struct qdisc *q, void *arg)
{
	struct interfaces *list = arg;
	bool is_new;

	if (!qdisc_is_lockless(q))
		return;
	is_new = add_interface(list, q->ifindex);
	if (q->ifindex != list->last_ifindex ||
	    (!is_new && !TC_H_MAJ(q->parent)))
		return;
	start_command(list);
	if (q->parent == TC_H_ROOT)
		fputs(" root pfifo\n", list->script);
	else if (!TC_H_MAJ(q->parent))
		fputs(" root mq\n", list->script);
	else
		fprintf(list->script, " parent %x:%x pfifo\n",
			TC_H_MAJ(q->parent) >> 16, TC_H_MIN(q->parent));
}

/* The link names only its root qdisc, so any mq counts. */
static void add_without_dump(struct interfaces *list, const char *why)
{
	struct if_nameindex *one;
	struct link link;

	for (one = if_nameindex(); one && one->if_index; one++)
		if (!link_get(one->if_index, &link) &&
		    (!strcmp(link.qdisc, "pfifo_fast") ||
		     !strcmp(link.qdisc, "mq")))
			add_interface(list, one->if_index);
	rewind(list->script);
	fprintf(list->script, "# none: %s\n", why);
}

static void find_interfaces(struct interfaces *list)
{
	size_t size;

	list->script = open_memstream(&list->commands, &size);
	if (!list->script)
		errx(EXIT_USAGE, "out of memory");
	fputs("sysctl -w net.core.default_qdisc=pfifo\n", list->script);
	if (qdisc_dump_can_hang())
		add_without_dump(list,
				 "with leaked-seqlock, tc can hang a busy NIC");
	else if (qdisc_for_each(add_if_lockless, list))
		add_without_dump(list, "tc cannot reach this kernel's qdiscs");
	fclose(list->script);
}

static void print_not_tried(void)
{
	int column = 0;
	size_t i;

	printf("Not tried ('unstuck status' finds these in the source):");
	for (i = 0; i < ARRAY_SIZE(not_tried); i++) {
		if (!i || column + strlen(not_tried[i]) > 78)
			column = printf("\n ") - 1;
		column += printf(" %s", not_tried[i]);
	}
	putchar('\n');
}

static void print_text(enum verdict verdict, const struct test *test,
		       const char *release, const struct interfaces *list)
{
	const char *line;
	size_t i;

	if (verdict == CANNOT_TELL)
		printf("Linux %s: cannot tell: %s\n", release, test->why);
	else if (verdict == NOT_SEEN)
		printf("Linux %s: not seen in %lu rounds (%lu contended)\n",
		       release, test->rounds, test->met);
	else
		printf("Linux %s: affected: %s in round %lu\n",
		       release, "a packet was stranded", test->rounds);
	print_not_tried();
	printf("Interfaces with a lockless qdisc:");
	for (i = 0; i < list->count; i++)
		printf(" %s", list->names[i]);
	puts(list->count ? "" : " none in this network namespace");
	if (verdict != AFFECTED && !list->count)
		return;
	puts(verdict == AFFECTED ? "Workaround, as root:" :
	     "Workaround, as root, if 'unstuck watch' finds stranded packets:");
	for (line = list->commands; *line; line += i + 1) {
		i = strcspn(line, "\n");
		printf("  %.*s\n", (int)i, line);
	}
}

static void print_json(enum verdict verdict, const struct test *test,
		       const char *release, const struct interfaces *list)
{
	static const char * const names[] = {
		[NOT_SEEN] = "not-seen",
		[AFFECTED] = "affected",
		[CANNOT_TELL] = "cannot-tell",
	};
	size_t i;

	print_string("{\"format\": 1, \"kernel\": ", release);
	print_string(", \"verdict\": ", names[verdict]);
	printf(", \"rounds\": %lu, \"met\": %lu", test->rounds, test->met);
	print_string(", \"reason\": ", test->why);
	printf(", \"interfaces\": [");
	for (i = 0; i < list->count; i++)
		print_string(i ? ", " : "", list->names[i]);
	print_string("], \"workaround\": ",
		     verdict == AFFECTED ? list->commands : "");
	printf(", \"not_tried\": [");
	for (i = 0; i < ARRAY_SIZE(not_tried); i++)
		print_string(i ? ", " : "", not_tried[i]);
	puts("]}");
}

static void __noreturn print_help(FILE *to, int status)
{
	fputs("usage: unstuck-check [--json] [--seconds N]\n"
	      "Exit status: 0 not seen, 1 affected, 2 usage, 4 cannot tell.\n",
	      to);
	exit(status);
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "help", no_argument, NULL, 'h' },
		{ "json", no_argument, NULL, 'j' },
		{ "seconds", required_argument, NULL, 's' },
		{}
	};
	long seconds = DEFAULT_SECONDS;
	struct interfaces list = {};
	enum verdict verdict;
	struct utsname uts;
	bool json = false;
	struct test test;
	char *rest = "";
	int option;

	while ((option = getopt_long(argc, argv, "h", options, NULL)) != -1) {
		if (option == 'j')
			json = true;
		else if (option == 's')
			seconds = strtol(optarg, &rest, 10);
		else if (option == 'h')
			print_help(stdout, EXIT_SUCCESS);
		else
			print_help(stderr, EXIT_USAGE);
	}
	if (optind < argc)
		print_help(stderr, EXIT_USAGE);
	if (*rest || seconds < 1 || seconds > MAX_SECONDS)
		errx(EXIT_USAGE, "--seconds takes a number from 1 to %d",
		     MAX_SECONDS);

	verdict = find_out(&test, seconds);
	find_interfaces(&list);
	uname(&uts);
	(json ? print_json : print_text)(verdict, &test, uts.release, &list);
	if (fflush(stdout) || ferror(stdout))
		err(EXIT_USAGE, "cannot write the output");
	return verdict;
}

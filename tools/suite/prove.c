// SPDX-License-Identifier: GPL-2.0
/* Shows a tree's faults in guests, and then shows them gone. */
#include "suite.h"

#define LOCKUPS	"watchdog_thresh=5 softlockup_panic=1"

#define RACE		"enqueue_two_senders"
/* These tests find what a careless fix breaks. */
#define SIDE_EFFECTS	"deactivate_link_down", "deactivate_replace", \
			"stopped_by_driver"
/* If this many boots show nothing, more will not either. */
#define FRUITLESS_BOOTS	3
#define RACE_ROW	"%-8s %-18s %s\n"
#define FAULT_ROW	"%-27s %-30s %-11s %s\n"

struct fault {
	const char *id, *name, *test, *symptoms;
};

struct faults {
	const char *race;	/* the one that strands a packet, or NULL */
	struct fault *others;	/* those with a test of their own */
	int count;
	struct words untested;
};

/* Of the boots that have stranded a packet, and the latest that one did. */
struct strands {
	int count;
	const char *round, *seconds;
};

static struct faults read_faults(const char *path)
{
	struct words rows = split(read_file("", path) ?: "", "\n");
	struct faults faults = {};

	for (int i = 0; i < rows.count; i++) {
		char **row = split(rows.at[i], "\t").at;

		if (!equal(row[4], "has it"))
			continue;
		if (equal(row[2], RACE))
			faults.race = faults.race ?: row[1];
		else if (equal(row[2], "-"))
			add(&faults.untested, row[1]);
		else
			append(faults.others, faults.count, (struct fault){
			       row[0], row[1], row[2], row[3] });
	}
	return faults;
}

static struct place below(struct place place, const char *name,
			  struct words options)
{
	return (struct place){ place.image, text("%s/%s", place.folder, name),
			       followed_by(place.options, options) };
}

static char *kind_of(struct result result)
{
	return text("%.*s", (int)strcspn(result.reason, ":"), result.reason);
}

static bool count_strand(struct strands *strands, struct result result)
{
	struct words found = groups_of(result.reason,
				       "^stranded:.*round ([0-9]+), after ([0-9.]+)");

	if (result.verdict != FAIL || !found.count)
		return false;
	if (!strands->count || atof(found.at[1]) > atof(strands->round))
		strands->round = found.at[1];
	if (!strands->count || atof(found.at[2]) > atof(strands->seconds))
		strands->seconds = found.at[2];
	strands->count++;
	return true;
}

static void show_race(struct place place, const char *fault)
{
	struct words rows = list_tests(WORDS(RACE),
				       equal(fault, "stranded-packet") ?
				       "-t 20" : "-t 60");
	int boots = atoi(option("boots"));
	struct strands strands = {};

	for (int n = 1; n <= boots; n++) {
		struct place own = below(place, text("race%d", n),
					 WORDS("--patience=120"));
		struct result result;
		const char *said;

		run_suite(own, rows, NULL);
		result = result_of(own.folder, RACE);
		said = *result.reason ? result.reason :
		       "no packet was stranded";
		note("boot %d: %s", n, said);
		if (!count_strand(&strands, result) && result.verdict == FAIL &&
		    !starts(said, "reordered:"))
			give_up(EXIT_UNKNOWN,
				"'%s' fails before the series in another way: %s (see %s)",
				option("name"), said, place.folder);
		if (!strands.count && (n == FRUITLESS_BOOTS || n == boots))
			give_up(EXIT_UNKNOWN,
				"the fault was never shown on '%s': %s (see %s)",
				option("name"), said, place.folder);
	}
}

/* Only a failure of the fault's own kind, in a test that began, shows it. */
static const char *shown_as(const char *run, const struct fault *fault)
{
	char *folder = text("%s/%s", run, fault->name);
	struct result result = result_of(folder, fault->test);

	return result.verdict == FAIL && *(read_file(folder, "tap") ?: "") &&
	       matches(kind_of(result), fault->symptoms) ? kind_of(result) :
	       NULL;
}

/* Each fault gets a boot of its own, because a reset that races with dequeue
 * corrupts memory. If that locks a CPU up, the kernel's watchdog soon says so.
 */
static bool show_other(struct place place, const struct fault *fault)
{
	struct place own = below(place, fault->name,
				 WORDS("--patience=40", "--append=" LOCKUPS));
	const char *reason;

	run_suite(own, list_tests(WORDS(fault->test), "-t 5"), NULL);
	reason = result_of(own.folder, fault->test).reason;
	note("%s, %s: %s", fault->name, fault->test,
	     *reason ? reason : "passed");
	return shown_as(place.folder, fault);
}

int show_faults(struct place place, const char *path)
{
	struct faults faults = read_faults(path);
	bool shown = faults.race;

	if (faults.race)
		show_race(place, faults.race);
	for (int i = 0; i < faults.count; i++)
		shown |= show_other(place, &faults.others[i]);
	if (!shown)
		give_up(EXIT_UNKNOWN,
			"the faults were never shown on '%s' (see %s)",
			option("name"), place.folder);
	return EXIT_SUCCESS;
}

static void print_race(const char *run)
{
	struct result after = result_of(run, RACE);
	int boots = atoi(option("boots"));
	struct strands strands = {};
	struct words found;

	for (int n = 1; n <= boots; n++)
		count_strand(&strands,
			     result_of(text("%s/race%d", option("before"), n),
				       RACE));
	found = groups_of(read_file(run, "tap") ?: "",
			  "# " RACE ": ([0-9]+) rounds in ([0-9.]+) s; in ([0-9]+) ");
	if (after.verdict == PASS && found.count)
		after.reason = text("none in %s rounds, %s s (the senders met in %s)",
				    found.at[1], found.at[2], found.at[3]);
	printf("\n" RACE_ROW, "", "boots that strand", "first stranded packet");
	printf(RACE_ROW, "before", text("%d of %d", strands.count, boots),
	       text("by round %s and %s s, at the latest", strands.round,
		    strands.seconds));
	printf(RACE_ROW, "after",
	       starts(after.reason, "stranded:") ? "1 of 1" : "0 of 1",
	       after.reason);
}

static void print_other(const char *run, const struct fault *fault)
{
	struct result after = result_of(run, fault->test);

	printf(FAULT_ROW, text("%s (%s)", fault->name, fault->id), fault->test,
	       shown_as(option("before"), fault) ?: "not shown",
	       after.verdict == PASS ? "passes" :
	       after.verdict == SKIP ? "skipped" : kind_of(after));
}

static int run_after(struct place place, struct faults faults)
{
	struct words rows = {}, tests = WORDS(SIDE_EFFECTS);
	int rounds = atoi(option("rounds"));

	note("%slogs in %s", faults.race ? text("%d rounds; ", rounds) : "",
	     place.folder);
	if (faults.race)
		rows = list_tests(WORDS(RACE), text("-r %d", rounds));
	for (int i = 0; i < faults.count; i++)
		add(&tests, faults.others[i].test);
	add_all(&rows, list_tests(tests, "-t 2"));
	add(&place.options, text("--patience=%d", 120 + rounds / 1000));
	return run_suite(place, rows, stderr);
}

int show_faults_gone(struct place place, const char *path)
{
	struct faults faults = read_faults(path);
	int status = run_after(place, faults);

	if (faults.race)
		print_race(place.folder);
	if (faults.count)
		printf("\n" FAULT_ROW, "fault", "test", "before", "after");
	for (int i = 0; i < faults.count; i++)
		print_other(place.folder, &faults.others[i]);
	printf("\n%s\n", option("crcs"));
	if (faults.untested.count)
		printf("Found in the source, and not tried here: %s.\n",
		       join(faults.untested, " "));
	if (status)
		give_up(status, "%s (see %s)", status == EXIT_FAULT ?
			"with the series a test still fails" :
			"could not tell whether the fault is gone",
			place.folder);
	printf(faults.race ? "The fault was shown, and %s cures it.\n" :
	       "What was shown is gone with %s.\n", option("series"));
	return EXIT_SUCCESS;
}

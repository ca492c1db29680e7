// SPDX-License-Identifier: GPL-2.0
/* Runs the scenarios of verify/scenarios with a program from compile-search. It
 * has the tree's code in it, so it is confined, and what it prints is checked.
 */
#include <regex.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include <sys/wait.h>

#include "process.h"
#include "search.h"

/* A search takes about 50 bytes for each state. */
#define MAX_STATES		8000000
#define MAX_DEEP_STATES		60000000
#define BAD_WORDS		"the scenario has "
/* That is a member of a type that has FAR_AWAY in it. */
#define FAR_POINTER		"* follows the pointer 0x100????????"
#define MAX_AT_ONCE		4
#define MIN_STATES_A_SECOND	20000

/* What verify/machine/search.c prints if it finishes, and then its exit status.
 */
#define HEAD	"states\t[1-9][0-9]*\nbranches\t[01]+\n(stub\t[ -~]+\n)*"
#define WHOLE	"^((inapplicable\n|" HEAD ")0|" HEAD \
		"(counterexample\t[a-z]+\t[ -~]+\t[ -~]+\n" \
		"(step\t[0-9]\t(0x[0-9a-f]+|\\(nil\\))\t[ -~]+\n)*)+1)$"

struct scenario {
	const char *name, *settings;
	const char *stored;	/* where the cache keeps its result */
	char *result, *failure;
	struct process process;
	int max_states;
};

/* Adds what follows @start in each line of the file. */
void collect(struct words *to, const char *folder, const char *file,
	     const char *start)
{
	struct words rows = split(read_file(folder, file) ?: "", "\n");

	for (int i = 0; i < rows.count; i++)
		if (starts(rows.at[i], start))
			add_once(to, rows.at[i] + strlen(start));
}

/* Only the first reason is kept. */
void cannot_tell(struct search *s, const char *why)
{
	const char *title = s->configurations.at[s->configurations.count - 1];

	if (!s->untold)
		s->untold = text("%s (with %s%s)", why, title,
				 matches(title, "* set") ?
				 "; --config can rule that out" : "");
}

static bool is_whole(const char *result)
{
	static regex_t whole;

	if (!whole.re_nsub && regcomp(&whole, WHOLE, REG_EXTENDED))
		give_up(EXIT_USAGE, "out of memory");
	return result && !regexec(&whole, result, 0, NULL, 0);
}

static const char *flavours(const struct search *s)
{
	return s->separate_flavours ? "separate" : "merged";
}

static bool is_asked(const char *row, struct request asked)
{
	const char *set = split(row, BLANKS).at[1];

	if (asked.kind)
		return equal(set, asked.kind);
	return equal(set, "default") || (asked.deep && equal(set, "deep"));
}

/* Returns rows as verify/scenarios has them. */
static struct words choose_rows(struct request asked)
{
	struct words all = read_table("verify/scenarios"), rows = {}, own = {};

	for (int i = 0; i < asked.scenarios.count; i++)
		add(&rows, text("given-%d deep %s", i + 1,
				asked.scenarios.at[i]));
	if (rows.count)
		return rows;
	for (int i = 0; i < all.count; i++)
		if (is_asked(all.at[i], asked))
			add(&rows, all.at[i]);
	if (asked.subject)
		collect(&own, "", asked.subject, "// scenario: ");
	for (int i = 0; i < own.count; i++)
		add(&rows, text("own-%d own %s", i + 1, own.at[i]));
	return rows;
}

static int list_scenarios(struct scenario **list, const struct search *s,
			  struct request asked, const char *folder)
{
	struct words rows = choose_rows(asked);
	struct scenario *new;
	int count = 0;

	for (int i = 0; i < rows.count; i++) {
		const char *name = next_word(&rows.at[i]);
		bool deep = equal(next_word(&rows.at[i]), "deep");

		if (!*rows.at[i] ||
		    rows.at[i][strspn(rows.at[i], WORD BLANKS "=,-")])
			give_up(EXIT_USAGE, "'%s' is no scenario", rows.at[i]);
		new = push(list, &count, sizeof(*new));
		new->name = name;
		new->settings = rows.at[i];
		new->max_states = deep ? MAX_DEEP_STATES : MAX_STATES;
		new->stored = text("%s/results/%s,%s", folder, flavours(s),
				   join(split(rows.at[i], BLANKS), "+"));
	}
	if (!count)
		give_up(EXIT_USAGE, "verify/scenarios is empty");
	return count;
}

/* Starts the search, unless the cache has its result. */
static void begin(struct scenario *scenario, const struct search *s,
		  const char *folder)
{
	char *stored = read_file("", scenario->stored);
	struct words command = {};

	if (is_whole(stored)) {
		scenario->result = stored;
		return;
	}
	add(&command, text("%s/confine", folder));
	add(&command, "compute");
	add(&command, text("%s/search", folder));
	add(&command, flavours(s));
	add(&command, text("%d", scenario->max_states));
	add_all(&command, split(scenario->settings, BLANKS));
	start(&scenario->process, command,
	      60 + scenario->max_states / MIN_STATES_A_SECOND);
}

/* A stored result that is cut short is not whole, so errors do not matter. */
static void end(struct scenario *scenario)
{
	struct process *p = &scenario->process;
	char *result;
	FILE *to;

	finish(p);
	if (p->status == EXIT_USAGE && starts(p->errors, BAD_WORDS))
		give_up(EXIT_USAGE,
			"%s: '%s'; %s/verify/scenarios has the words",
			last_error(p), scenario->settings,
			get_current_dir_name());
	result = text("%s%d", p->output, p->status);
	if (!is_whole(result)) {
		scenario->failure = last_error(p);
		return;
	}
	scenario->result = result;
	to = fopen(scenario->stored, "we");
	if (to) {
		fputs(result, to);
		fclose(to);
	}
}

static void end_any(struct scenario *list)
{
	siginfo_t child;

	if (waitid(P_ALL, 0, &child, WEXITED | WNOWAIT))
		give_up(EXIT_USAGE, "cannot wait for a search: %m");
	for (; list->name; list++)
		if (list->process.pid == child.si_pid)
			return end(list);
	waitpid(child.si_pid, NULL, 0);
}

static void read_step(struct counterexample *e, struct words fields)
{
	struct step *step = push(&e->steps, &e->step_count, sizeof(*step));

	step->cpu = atoi(fields.at[1]);
	step->address = equal(fields.at[2], "(nil)") ? "0" : fields.at[2];
	step->text = fields.at[3];
}

static void report_gap(struct search *s, struct counterexample *gap)
{
	const char *where = "";

	locate(gap);
	if (gap->step_count && gap->steps[gap->step_count - 1].function)
		where = text("%s: ",
			     place_text(gap->steps[gap->step_count - 1].place));
	cannot_tell(s, text("scenario %s: %s%s; 'verify --stubs' takes one",
			    gap->scenario, where, gap->result));
}

/* Returns whether the scenario is clean. */
static bool read_result(struct search *s, const struct scenario *scenario,
			const char *folder)
{
	struct words rows = split(scenario->result, "\n"), fields;
	struct counterexample *e = NULL, gap = {};
	struct pass *pass;

	pass = push(&s->passes, &s->pass_count, sizeof(*pass));
	pass->configuration = s->configurations.at[s->configurations.count - 1];
	pass->scenario = scenario->name;
	pass->settings = scenario->settings;
	pass->states = strtoull(strchr(rows.at[0], '\t'), NULL, 10);
	add(&s->ways, strchr(rows.at[1], '\t') + 1);
	for (int i = 2; i < rows.count - 1; i++) {
		fields = split(rows.at[i], "\t");
		if (equal(fields.at[0], "stub")) {
			add_once(starts(fields.at[1], KEY) ? &s->keys :
							     &s->stubs,
				 fields.at[1]);
			continue;
		}
		pass->failed = true;
		if (equal(fields.at[0], "step")) {
			read_step(e, fields);
			continue;
		}
		if (matches(fields.at[3], FAR_POINTER)) {
			fields.at[1] = "unmodelled";
			fields.at[3] = "the search has no model of this type";
		}
		if (equal(fields.at[1], "unmodelled"))
			e = memset(&gap, 0, sizeof(gap));
		else
			e = push(&s->examples, &s->example_count, sizeof(*e));
		e->configuration = pass->configuration;
		e->program = text("%s/search", folder);
		e->scenario = scenario->name;
		e->symptom = fields.at[1];
		e->cause = fields.at[2];
		e->result = fields.at[3];
	}
	if (gap.result && !s->untold)
		report_gap(s, &gap);
	return !pass->failed;
}

static int count_running(const struct scenario *list)
{
	int count = 0;

	for (; list->name; list++)
		count += !!list->process.pid;
	return count;
}

static int lanes(void)
{
	cpu_set_t cpus;

	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		return MAX_AT_ONCE;
	return CPU_COUNT(&cpus) < MAX_AT_ONCE ? CPU_COUNT(&cpus) : MAX_AT_ONCE;
}

/* The results are read in order, while later scenarios run. */
void run_scenarios(struct search *s, struct request asked, const char *folder)
{
	struct scenario *list = NULL, *next, *at;
	int count = list_scenarios(&list, s, asked, folder);
	bool clean = true;

	s->passes_due += count;
	for (at = list, next = list; at->name && (clean || asked.all); at++) {
		while (!at->result && !at->failure) {
			if (next->name && count_running(list) < lanes())
				begin(next++, s, folder);
			else
				end_any(list);
		}
		if (at->failure) {
			cannot_tell(s, text("scenario %s: %s", at->name,
					    at->failure));
			/* A later scenario may show why. */
			clean = starts(at->failure, "the set-up fails");
		} else if (at == list && starts(at->result, "inapplicable")) {
			s->passes_due -= count;
			break;
		} else if (starts(at->result, "states")) {
			clean = read_result(s, at, folder);
		}
	}
	for (at = list; at->name; at++)
		if (at->process.pid && !kill(at->process.pid, SIGKILL))
			finish(&at->process);
}

// SPDX-License-Identifier: GPL-2.0
/* Boots a guest again for as long as tests are left. The folder gets the files
 * results, tap, kernel and config, and a folder for each boot.
 */
#include "suite.h"

/* init takes only so many words. */
#define TESTS_A_LINE	100
#define SILENCE		"silence: it printed no result"

static char *in_run(const struct suite *s, const char *name)
{
	return text("%s/%s", s->place.folder, name);
}

/* matrix/shrink.c explains these. */
static void add_note(const struct suite *s, const char *line)
{
	write_file(in_run(s, "guest-files/notes"), "a", text("%s\n", line));
}

char *release_of(const char *boot)
{
	FILE *output = fopen(text("%s/output", boot), "r");
	char line[256], *release = NULL;

	while (output && !release && fgets(line, sizeof(line), output))
		if (starts(line, "@boot "))
			release = trim(text("%s", line + strlen("@boot ")),
				       "\r\n");
	if (output)
		fclose(output);
	return release ?: "";
}

static void add_test(struct suite *s, const char *row)
{
	struct words words = split(row, "\t");

	if (words.count < 2)
		die("'%s' does not name a program and a test", row);
	append(s->tests, s->test_count, (struct test){
	       .program = words.at[0],
	       .argument = words.at[1],
	       .options = join(split(words.at[2] ?: "", " "), "\t"),
	       .name = word_at(words.at[1] + (*words.at[1] == '/')) });
}

/* Neighbours of one program that have the same options share a line. */
static void write_job(const struct suite *s, const char *path)
{
	const struct test *last = NULL;
	FILE *to = fopen(path, "w");
	int count = 0;

	if (!to)
		die("cannot write '%s': %m", path);
	fprintf(to, "%senv\tMATRIX_NOTES\t/notes\n",
		option("job") ? read_file("", option("job")) ?: "" : "");
	for (struct test *t = s->next; t->name && !option("once"); t++) {
		if (t->done)
			continue;
		if (!last || !equal(t->program, last->program) ||
		    !equal(t->options, last->options) ||
		    ++count % TESTS_A_LINE == 0)
			fprintf(to, "\nrun\t/\t/%s%s%s", t->program,
				*t->options ? "\t" : "", t->options);
		fprintf(to, "\t%s", t->argument);
		last = t;
	}
	if (fputc('\n', to) < 0 || fclose(to))
		die("cannot write '%s': %m", path);
}

static void boot_once(struct suite *s)
{
	char *job = text("%s/job", s->boot), *line = NULL;
	struct process guest;
	FILE *output;
	size_t size;

	must(run(WORDS("mkdir", "-p", s->boot)), "cannot keep the logs");
	write_job(s, job);
	output = follow(&guest, followed_by(WORDS("boot-guest", "--follow",
						  "--add",
						  in_run(s, "guest-files"),
						  s->place.image, s->boot, job),
					    s->place.options));
	while (!ferror(stdout) && getline(&line, &size, output) > 0)
		read_tap(s, line);
	fclose(output);
	finish(&guest);
	/* The results that were not read must not count as silence. */
	if (ferror(stdout))
		die("cannot write the results");
	if (guest.status)
		leave(EXIT_USAGE);
}

/* The TAP of a failure has its scripts, each under its name. */
static void keep_output(const struct suite *s, struct words output)
{
	struct words tap = {}, heading;
	char *script = NULL;

	for (int i = 0; i < output.count; i++) {
		char *line = output.at[i];

		if (*line != '@')
			add(&tap, line);
		else if (starts(line, "@cause "))
			add_note(s, line);
		heading = groups_of(line, "^# ([a-z0-9_]+\\.(sh|json)):$");
		if (heading.count) {
			script = in_run(s, heading.at[1]);
			write_file(script, "w", "");
		} else if (script && starts(line, "#   ")) {
			write_file(script, "a", text("%s\n", line + 4));
		}
	}
	write_file(in_run(s, "tap"), "a", join(tap, "\n"));
}

/* A program may exit 1 after a failure and 4 after a skip. Any other status but
 * 0 is a failure of its own, whatever the program has printed.
 */
static void judge_exits(struct suite *s, struct words output)
{
	struct words job = lines_of(read_file(s->boot, "job")), programs = {};
	bool failed = false, skipped = false;
	int exits = 0;
	char *status;

	for (int i = 0; i < job.count; i++)
		if (starts(job.at[i], "run\t"))
			add(&programs, basename(split(job.at[i], "\t").at[2]));
	for (int i = 0; i < output.count; i++) {
		failed |= fits(output.at[i], "not ok [0-9]");
		skipped |= fits(output.at[i], "ok [0-9].* # SKIP");
		status = strstr(output.at[i], "@exit ");
		if (!status)
			continue;
		status = trim(status + strlen("@exit "), BLANKS);
		if (!equal(status, "0") && !(failed && equal(status, "1")) &&
		    !(skipped && equal(status, "4")))
			record(s, FAIL, exits < programs.count ?
					programs.at[exits] : "guest",
			       text("crashed: its exit status was %s", status));
		failed = false;
		skipped = false;
		exits++;
	}
}

/* Only the test that was running is blamed for the guest's death, unless it
 * takes notes. One that is stuck has normally said so in its own result.
 */
static void judge_end(struct suite *s, struct words output, bool got_on)
{
	const char *running = s->next->name, *last = "";
	struct end end = end_of(s->boot);

	for (int i = 0; i < output.count; i++)
		if (fits(output.at[i], "^(@try|@exit|ok|not ok) "))
			last = output.at[i];
	if (matches(end.word, "done,splat")) {
		if (equal(end.word, "splat"))
			record(s, FAIL, "console", text("splat: %s", end.why));
		if (running)
			record(s, FAIL, running, SILENCE);
	} else if (starts(last, "@try")) {
		add_note(s, text("%s%s: %.200s", last, end.word, end.why));
	} else if (!equal(end.word, "hung") || !got_on || s->last != FAIL) {
		record(s, FAIL, running ?: "guest",
		       text("%s: %s", end.word, end.why));
	}
}

static void start_folder(const struct suite *s)
{
	const char *image = s->place.image;
	char *config = read_file("", text("%.*sconfig",
					  (int)(basename(image) - image),
					  image));

	must(run(WORDS("mkdir", "-p", in_run(s, "guest-files"))),
	     "cannot keep the logs");
	write_file(in_run(s, "results"), "w", "");
	write_file(in_run(s, "guest-files/notes"), "w", "");
	write_file(in_run(s, "kernel"), "a", text("image: %s\n", image));
	if (config)
		write_file(in_run(s, "config"), "w", config);
}

/* Returns the exit status. */
int run_suite(struct place place, struct words rows, FILE *echo)
{
	struct suite s = { .place = place, .echo = echo };
	const struct test *first;
	struct words output;

	if (!rows.count)
		die("there is no test to run");
	for (int i = 0; i < rows.count; i++)
		add_test(&s, rows.at[i]);
	s.next = s.tests;
	start_folder(&s);
	if (option("tap"))
		puts("TAP version 13");
	for (int n = 1; s.next->name && (n == 1 || !option("once")); n++) {
		first = s.next;
		s.boot = in_run(&s, text("boot%d", n));
		boot_once(&s);
		if (n == 1)
			write_file(in_run(&s, "kernel"), "a",
				   text("release: %s\n", release_of(s.boot)));
		output = lines_of(read_file(s.boot, "output"));
		keep_output(&s, output);
		judge_exits(&s, output);
		judge_end(&s, output, s.next != first);
	}
	while (s.next->name)
		record(&s, FAIL, s.next->name, SILENCE);
	if (option("tap"))
		printf("1..%d\n",
		       s.counts[PASS] + s.counts[FAIL] + s.counts[SKIP]);
	return s.counts[FAIL] ? EXIT_FAULT :
	       s.counts[SKIP] ? EXIT_UNKNOWN : EXIT_SUCCESS;
}

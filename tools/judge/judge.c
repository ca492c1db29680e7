// SPDX-License-Identifier: GPL-2.0
/* usage: judge PROJECT QUESTION [OPTION...] [FOLDER...] [PATCH...]
 *
 * Reads a kernel's source in FOLDER, and answers one of these:
 *
 *   status FOLDER       as "unstuck status" does
 *   verify FOLDER       as "unstuck verify" does
 *   plan FOLDER         the patches that it lacks, of --series if given
 *   picks FOLDER        the commits of upstream's that it lacks
 *   faults FOLDER       ID, NAME, TEST, SYMPTOMS and VERDICT of each fault
 *   marks FOLDER MARK...
 *                       what the rules say of each of these
 *   accept BEFORE AFTER PATCH...
 *                       refuse the patches unless they have worked
 *   export BEFORE AFTER PATCH...
 *                       put their mails, in --output, into the --format
 *   recipe FOLDER       the patches of the stored --series for this base
 *   table               the manual's table of the patches
 *
 * A FOLDER or a PATCH is an absolute path. --origin is the user's tree, of
 * which FOLDER has a few files, and --name is their word for it. --signoff
 * takes the line. The other options and the exit statuses are the verbs'.
 */
#include <getopt.h>
#include <unistd.h>

#include <sys/stat.h>

#include "export.h"

static const char *series, *name, *config_file, *only, *output, *signoff;
static const char *format = "quilt";
static struct scope scope;
static struct filter filter;
static enum severity threshold = LOW;
static int json, quick, headers, no_verify, no_config, all, deep;
static struct request request;

static void read_only(const char *list)
{
	struct words names = split(list, ", "), known = {};

	for (const struct fault *fault = all_faults(); fault->name; fault++) {
		add(&known, fault->name);
		add(&known, fault->id);
	}
	for (int i = 0; i < names.count; i++)
		if (!has(known, names.at[i]))
			give_up(EXIT_USAGE,
				"--only: no fault is called '%s' ('unstuck status --all' lists them)",
				names.at[i]);
	if (!names.count)
		give_up(EXIT_USAGE, "--only needs the name of a fault");
	add_all(&filter.names, names);
}

static char *real_folder(const char *option, const char *path)
{
	char *real = realpath(text("%s/.", path), NULL);

	if (!real)
		give_up(EXIT_USAGE, "%s: '%s' is not a folder", option, path);
	return real;
}

static void use_config(const char *path)
{
	static struct config config;

	read_config(&config, path);
	request.config = &config;
	config_file = path;
}

/* A tree may have the configuration of a kernel without a network, or none. */
static void use_own_config(void)
{
	char *path = text("%s/.config", scope.origin);
	struct stat file;

	if (!stat(path, &file) && S_ISREG(file.st_mode) &&
	    strstr(text("\n%s", read_file("", path)), "\nCONFIG_NET=y"))
		use_config(path);
}

static void read_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "all",	no_argument, &all, 1 },
		{ "deep",	no_argument, &deep, 1 },
		{ "headers",	no_argument, &headers, 1 },
		{ "json",	no_argument, &json, 1 },
		{ "no-config",	no_argument, &no_config, 1 },
		{ "no-verify",	no_argument, &no_verify, 1 },
		{ "quick",	no_argument, &quick, 1 },
		{ "checked",	required_argument, NULL, 'k' },
		{ "name",	required_argument, NULL, 'n' },
		{ "only",	required_argument, NULL, 'o' },
		{ "severity",	required_argument, NULL, 'v' },
		{ "origin",	required_argument, NULL, 'O' },
		{ "also",	required_argument, NULL, 'a' },
		{ "output",	required_argument, NULL, 'w' },
		{ "signoff",	required_argument, NULL, 'S' },
		{ "config",	required_argument, NULL, 'c' },
		{ "fail-on",	required_argument, NULL, 't' },
		{ "format",	required_argument, NULL, 'f' },
		{ "scenario",	required_argument, NULL, 'W' },
		{ "stubs",	required_argument, NULL, 'B' },
		{ "qdisc",	required_argument, NULL, 'Q' },
		{ "driver",	required_argument, NULL, 'D' },
		{ "series",	required_argument, NULL, 's' },
		{}
	};
	int option;

	while ((option = getopt_long(argc, argv, "", options, NULL)) >= 0) {
		switch (option) {
		case 'c':
			use_config(optarg);
			break;
		case 'k':
			add_all(&scope.checked, split(optarg, ", "));
			break;
		case 'n':
			name = optarg;
			break;
		case 'o':
			only = text("%s,%s", only ?: "", optarg);
			break;
		case 'v':
			filter.severity = severity_called(optarg);
			break;
		case 'O':
			scope.origin = real_folder("--origin", optarg);
			break;
		case 'a':
			add(&scope.also, real_folder("--also", optarg));
			break;
		case 'w':
			output = optarg;
			break;
		case 'S':
			signoff = optarg;
			break;
		case 't':
			threshold = severity_called(optarg);
			break;
		case 'f':
			format = optarg;
			break;
		case 's':
			series = optarg;
			break;
		case 'W':
			add(&request.scenarios, optarg);
			break;
		case 'B':
			request.stubs = optarg;
			break;
		case 'Q':
		case 'D':
			request.kind = option == 'Q' ? "qdisc" : "driver";
			request.subject = optarg;
			break;
		case '?':
			exit(EXIT_USAGE);
		}
	}
	request.all = all;
	request.deep = deep;
	scope.whole_tree = !quick && !no_verify;
}

static int status(struct tree *tree)
{
	struct search s = {};
	struct status st = {
		.tree = tree,
		.search = &s,
		.users = find_users(tree, &scope),
		.name = name ?: tree->folder,
		.threshold = threshold,
		.quick = quick,
		.all = all,
	};

	if (scope.origin && !config_file && !no_config)
		use_own_config();
	st.config = config_file;
	tree->config = request.config;
	request.all = true;
	if (headers)
		s.obstacle = "these are only the headers";
	else if (quick)
		s.obstacle = "--quick was given";
	else
		s = search_tree(tree, request);
	return print_status(&st, json);
}

static int verify(struct tree *tree)
{
	struct search s = search_tree(tree, request);

	if (s.outcome == NOT_SEARCHED)
		give_up(EXIT_USAGE, "%s", s.obstacle);
	if (json)
		print_search_json(&s);
	else
		print_search(&s);
	return s.outcome == CLEAN ? EXIT_SUCCESS :
	       s.outcome == FOUND ? EXIT_FAULT : EXIT_UNKNOWN;
}

static void print_faults(struct tree *tree)
{
	for (const struct fault *f = all_faults(); f->name; f++)
		printf("%s\t%s\t%s\t%s\t%s\n", f->id, f->name, f->test ?: "-",
		       f->symptoms ?: "-",
		       verdicts[judge_fault(tree, NULL, f).verdict]);
}

static void print_marks(struct tree *tree, struct words names)
{
	for (int i = 0; i < names.count; i++) {
		struct mark mark = decide(tree, names.at[i]);

		printf("%s\t%s\t%s\n", mark.name, mark.value,
		       place_text(mark.place));
	}
}

static struct change change_of(struct tree *before, struct words rest)
{
	struct tree *after = read_tree(*rest.at, false);

	return (struct change){ before, after, { rest.at + 1, rest.count - 1 },
				find_users(after, &scope) };
}

static int answer(const char *question, char **operands, int count)
{
	struct words rest = { operands + 1, count - 1 };
	struct tree *tree = count ? read_tree(*operands, headers) : NULL;
	struct change change;
	struct plan plan;

	if (count == 1 && equal(question, "status"))
		return status(tree);
	if (count == 1 && equal(question, "verify"))
		return verify(tree);
	if (count > 1 && matches(question, "accept,export"))
		change = change_of(tree, rest);
	if (count == 1 && equal(question, "picks"))
		plan = make_plan(tree, filter);

	if (count == 1 && equal(question, "plan"))
		print_plan(tree, series, filter);
	else if (count == 1 && equal(question, "picks"))
		print_picks(tree, &plan);
	else if (count > 1 && equal(question, "accept"))
		accept_change(&change, !no_verify);
	else if (count > 1 && output && equal(question, "export"))
		export_change(&change, output, format, signoff);
	else if (count == 1 && equal(question, "faults"))
		print_faults(tree);
	else if (count && equal(question, "marks"))
		print_marks(tree, rest);
	else if (count == 1 && series && equal(question, "recipe"))
		print_recipe(tree, series);
	else if (!count && equal(question, "table"))
		print_patch_table();
	else
		give_up(EXIT_USAGE, "judge: see tools/judge/judge.c for its usage");
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	int result;

	read_options(argc, argv);
	if (argc - optind < 2 || chdir(argv[optind]))
		give_up(EXIT_USAGE, "judge: give the project's folder and a question");
	if (only)
		read_only(only);
	result = answer(argv[optind + 1], argv + optind + 2, argc - optind - 2);
	if (ferror(stdout) || fclose(stdout))
		give_up(EXIT_USAGE, "cannot write the result: %m");
	return result;
}

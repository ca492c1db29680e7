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
#include <unistd.h>

#include <sys/stat.h>

#include "options.h"
#include "plan.h"

#define OPTIONS	"all deep headers json no-config no-verify quick also= " \
		"checked= config= driver= fail-on= format= name= only= " \
		"origin= output= qdisc= scenario= series= severity= " \
		"signoff= stubs="

static const char *config_file;
static struct config *config;
static struct scope scope;

static struct words list_option(const char *name)
{
	return split(join(values_of(name), ","), ", ");
}

static char *real_folder(const char *option, const char *path)
{
	char *real = realpath(text("%s/.", path), NULL);

	if (!real)
		give_up(EXIT_USAGE, "%s: '%s' is not a folder", option, path);
	return real;
}

/* The user's paths mean nothing once we are in the project's folder. */
static void read_paths(void)
{
	struct words also = values_of("also");

	for (int i = 0; i < also.count; i++)
		add(&scope.also, real_folder("--also", also.at[i]));
	if (option("origin"))
		scope.origin = real_folder("--origin", option("origin"));
	config_file = option("config");
	if (config_file)
		config = read_config(config_file);
}

/* A tree may have the configuration of a kernel without a network, or none. */
static void use_own_config(void)
{
	char *path = text("%s/.config", scope.origin);
	struct stat file;

	if (!stat(path, &file) && S_ISREG(file.st_mode) &&
	    strstr(text("\n%s", read_file("", path)), "\nCONFIG_NET=y")) {
		config_file = path;
		config = read_config(path);
	}
}

static struct filter read_filter(void)
{
	struct words names = list_option("only"), unknown = names;

	for (const struct fault *fault = faults; fault->name; fault++)
		unknown = without(unknown, WORDS(fault->name, fault->id));
	if (unknown.count)
		give_up(EXIT_USAGE,
			"--only: no fault is called '%s' ('unstuck status --all' lists them)",
			*unknown.at);
	if (option("only") && !names.count)
		give_up(EXIT_USAGE, "--only needs the name of a fault");
	return (struct filter){ names,
				severity_called(option("severity") ?: "low") };
}

static int status(struct tree *tree)
{
	struct request request = { .all = true };
	struct search s = {};
	struct status st = {
		.tree = tree,
		.search = &s,
		.threshold = severity_called(option("fail-on") ?: "low"),
		.name = option("name") ?: tree->folder,
		.quick = option("quick"),
		.all = option("all"),
	};

	if (scope.origin && !config && !option("no-config"))
		use_own_config();
	st.config = config_file;
	st.users = find_users(tree, &scope);
	tree->config = config;
	request.config = config;
	if (tree->headers_only)
		s.obstacle = "these are only the headers";
	else if (st.quick)
		s.obstacle = "--quick was given";
	else
		s = search_tree(tree, request);
	return print_status(&st, option("json"));
}

static int verify(struct tree *tree)
{
	struct request request = {
		.config = config,
		.stubs = option("stubs"),
		.kind = option("qdisc") ? "qdisc" :
			option("driver") ? "driver" : NULL,
		.subject = option("qdisc") ?: option("driver"),
		.scenarios = values_of("scenario"),
		.all = option("all"),
		.deep = option("deep"),
	};
	struct search s = search_tree(tree, request);

	if (s.outcome == NOT_SEARCHED)
		give_up(EXIT_USAGE, "%s", s.obstacle);
	if (option("json"))
		print_search_json(&s);
	else
		print_search(&s);
	return s.outcome == CLEAN ? EXIT_SUCCESS :
	       s.outcome == FOUND ? EXIT_FAULT : EXIT_UNKNOWN;
}

static void print_faults(struct tree *tree)
{
	for (const struct fault *f = faults; f->name; f++)
		printf("%s\t%s\t%s\t%s\t%s\n", f->id, f->name, f->test ?: "-",
		       f->symptoms ?: "-",
		       verdicts[judge_fault(tree, NULL, f).verdict]);
}

static struct change change_of(struct tree *before, char **rest)
{
	struct tree *after = read_tree(*rest, false);

	return (struct change){ before, after, words_of((void *)(rest + 1)),
				find_users(after, &scope) };
}

static int answer(const char *question, char **operands, int count)
{
	struct filter filter = read_filter();
	struct tree *tree = NULL;

	if (count)
		tree = read_tree(*operands, option("headers"));
	if (count == 1 && equal(question, "status"))
		return status(tree);
	if (count == 1 && equal(question, "verify"))
		return verify(tree);

	if (count == 1 && equal(question, "plan"))
		print_plan(tree, option("series"), filter);
	else if (count == 1 && equal(question, "picks"))
		print_picks(make_plan(tree, filter));
	else if (count > 1 && equal(question, "accept"))
		accept_change(change_of(tree, operands + 1),
			      !option("no-verify"));
	else if (count > 1 && option("output") && equal(question, "export"))
		export_change(change_of(tree, operands + 1), option("output"),
			      option("format") ?: "quilt", option("signoff"));
	else if (count == 1 && equal(question, "faults"))
		print_faults(tree);
	else if (count == 1 && option("series") && equal(question, "recipe"))
		print_recipe(tree, option("series"));
	else if (!count && equal(question, "table"))
		print_patch_table();
	else
		give_up(EXIT_USAGE, "judge: see tools/judge/judge.c for its usage");
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	struct words operands = read_options(argc, argv, OPTIONS);
	int result;

	read_paths();
	scope.checked = list_option("checked");
	scope.whole_tree = !option("quick") && !option("no-verify");
	if (operands.count < 2 || chdir(*operands.at))
		give_up(EXIT_USAGE, "judge: give the project's folder and a question");
	read_faults();
	read_manifest();
	result = answer(operands.at[1], operands.at + 2, operands.count - 2);
	if (ferror(stdout) || fclose(stdout))
		give_up(EXIT_USAGE, "cannot write the result: %m");
	return result;
}

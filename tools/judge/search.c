// SPDX-License-Identifier: GPL-2.0
/* Searches a tree's send path in each configuration that changes it. The step
 * compile-search makes a program of the tree's code, and scenarios.c runs that.
 */
#include "process.h"
#include "search.h"

#define MAX_OPTIONS	3
#define REALTIME	"CONFIG_PREEMPT_RT"
#define USUAL_OPTIONS	"CONFIG_BQL CONFIG_NET_SCHED CONFIG_SMP"
#define FUNCTION	"// function "
#define HOOK_FUNCTIONS	"__dev_queue_xmit,xmit_one"

/* The kernel options on which the compiled code depends. */
struct options {
	struct words open, hooks, numbers;
};

struct job {
	struct search search;
	struct request request;
	const char *tree;
	struct words macros;
};

static bool goes_on(const struct job *job)
{
	return !job->search.obstacle &&
	       (job->request.all || !job->search.example_count);
}

/* Returns the folder of the program, or NULL if there is none. */
static const char *search_once(struct job *job, const char *title,
			       struct words options)
{
	struct words command = split("compile-search", " ");
	struct process compiler;
	char *line;

	if (job->request.stubs)
		add(&command, text("--stubs=%s", job->request.stubs));
	if (job->request.subject)
		add(&command, text("--subject=%s", job->request.subject));
	add(&command, job->tree);
	add_all(&command, job->macros);
	add_all(&command, options);
	if (has(options, REALTIME))
		add_all(&command,
			split(REALTIME "_BASE " REALTIME "_FULL", " "));
	compiler = run(command);
	line = strsep(&compiler.output, "\n");

	add(&job->search.configurations, title);
	if (compiler.status == EXIT_UNKNOWN)
		cannot_tell(&job->search,
			    text("the code does not compile: %s", line));
	else if (compiler.status)
		job->search.obstacle = last_error(&compiler);
	else
		run_scenarios(&job->search, job->request, line);
	if (compiler.status)
		return NULL;
	note_branches(&job->search, line);
	collect(&job->search.stubs, line, "gaps.h", "// member ");
	collect(&job->search.functions, line, "tree.c", FUNCTION);
	return line;
}

static bool is_settled(const char *option, const char *function)
{
	struct words rows = read_table("verify/options");

	for (int i = 0; i < rows.count; i++)
		if (equal(next_word(&rows.at[i]), option) &&
		    equal(rows.at[i], function))
			return true;
	return false;
}

static struct words open_keys(const struct search *s)
{
	struct words keys = {};

	for (int i = 0; i < s->keys.count; i++)
		if (!is_settled(s->keys.at[i], "-"))
			add(&keys, s->keys.at[i]);
	return keys;
}

static void search_keys(struct job *job, const char *title,
			struct words options, struct words keys)
{
	struct words all = {}, names = {};

	add_all(&all, options);
	add_all(&all, keys);
	for (int i = 0; i < keys.count; i++)
		add(&names, keys.at[i] + strlen(KEY));
	if (goes_on(job))
		search_once(job, text("%s, and %s true", title,
				      join(names, " ")), all);
}

/* The keys are all off, then each is on alone, and then all are on. That may
 * lead to more of them.
 */
static const char *search_with(struct job *job, const char *title,
			       struct words options)
{
	const char *folder;
	struct words keys;
	int done;

	job->search.keys = (struct words){};
	folder = search_once(job, title, options);
	keys = open_keys(&job->search);
	for (int i = 0; i < keys.count; i++)
		search_keys(job, title, options, split(keys.at[i], " "));
	for (done = 1; (keys = open_keys(&job->search)).count > done;
	     done = keys.count)
		search_keys(job, title, options, keys);
	return folder;
}

/* tools/extract has left "// option NAME FUNCTION" and "// number NAME". */
static struct options find_options(const struct job *job, const char *folder)
{
	char *code = read_file(folder, "tree.c"), *line, *kind, *name;
	struct words hooks = {};
	struct options found = {};

	if (!code || !strstr(code, FUNCTION))
		give_up(EXIT_USAGE, "%s is damaged: remove it", folder);
	while ((line = strsep(&code, "\n"))) {
		if (!equal(next_word(&line), "//"))
			continue;
		kind = next_word(&line);
		if (!matches(kind, "option,number"))
			continue;
		name = next_word(&line);
		line = next_word(&line);
		if (starts(name, REALTIME))
			name = REALTIME;
		if (job->request.config && starts(name, "CONFIG_"))
			continue;
		if (equal(kind, "number"))
			add_once(&found.numbers, name);
		else if (!is_settled(name, line))
			add_once(matches(line, HOOK_FUNCTIONS) ? &hooks :
				 &found.open, name);
	}
	for (int i = 0; i < hooks.count; i++)
		if (!has(found.open, hooks.at[i]))
			add(&found.hooks, hooks.at[i]);
	return found;
}

static void search_combination(struct job *job, struct words open, int bits)
{
	struct words chosen = {};

	for (int i = 0; i < open.count; i++)
		if (bits >> i & 1)
			add(&chosen, open.at[i]);
	/* No option is both =y and =m. */
	for (int i = 0; i < chosen.count; i++)
		if (has(chosen, text("%s_MODULE", chosen.at[i])))
			return;
	search_with(job, text("%s set", join(chosen, " ")), chosen);
}

/* A vendor's hook before the qdisc is mostly more than the stand-in has. */
static void search_hooks(struct job *job, struct words hooks)
{
	struct search without = job->search, *s = &job->search;

	s->untold = NULL;
	search_with(job, text("%s set", join(hooks, " ")), hooks);
	if (s->untold && s->example_count == without.example_count) {
		s->configurations.count = without.configurations.count;
		s->pass_count = without.pass_count;
		s->passes_due = without.passes_due;
		s->functions.count = without.functions.count;
		s->branches.count = without.branches.count;
		s->taken.count = without.taken.count;
		s->stubs.count = without.stubs.count;
		s->hooks_left_out = hooks;
		s->untold = NULL;
	}
	s->untold = without.untold ?: s->untold;
}

static void search_configurations(struct job *job)
{
	const char *folder;
	struct options options;

	folder = search_with(job,
			     job->request.config ? "the given configuration" :
			     job->request.subject ? "the usual options" :
			     "any preemption model", (struct words){});
	if (!folder || !goes_on(job) || job->request.subject)
		return;
	options = find_options(job, folder);
	if (options.numbers.count || options.open.count > MAX_OPTIONS) {
		add_all(&options.numbers, options.open);
		cannot_tell(&job->search,
			    text("the code depends on %s: give --config",
				 join(options.numbers, " ")));
		return;
	}
	for (int bits = 1; bits < 1 << options.open.count; bits++)
		if (goes_on(job))
			search_combination(job, options.open, bits);
	if (options.hooks.count && goes_on(job))
		search_hooks(job, options.hooks);
}

/* Before 4.20, a grace period of preemptible RCU ignores disabled BHs. */
static bool has_separate_flavours(struct tree *tree,
				  const struct config *config)
{
	if (config && !is_set(config, "CONFIG_PREEMPT_RCU"))
		return false;
	return holds(tree, "rcu-flavours=separate", NULL) ||
	       holds(tree, "rcu-flavours=unknown|not.applicable,release=old",
		     NULL);
}

/* Returns the text of all the files that are searched. */
static char *read_code(const char *folder, const char *subject)
{
	struct words files = read_table("verify/files"), texts = {};
	struct words lines = {};

	if (subject)
		collect(&lines, "", subject, "// source:");
	add_all(&files, split(join(lines, " "), BLANKS));
	for (int i = 0; i < files.count; i++)
		add(&texts, read_file(folder, files.at[i]) ?: "");
	/* compile-search asks for this one. */
	add(&texts, "CONFIG_X86");
	return join(texts, "\n");
}

static bool never_names_the_flag(const char *code)
{
	return strstr(code, "struct Qdisc_ops pfifo_fast_ops __read_mostly") &&
	       strstr(code, "__dev_xmit_skb") && !strstr(code, "TCQ_F_NOLOCK");
}

/* Nothing else sets CLEAN, and this needs every pass that was due. */
static enum outcome outcome_of(const struct search *s)
{
	if (s->example_count)
		return FOUND;
	if (s->obstacle)
		return NOT_SEARCHED;
	if (s->untold || s->pass_count != s->passes_due)
		return UNTOLD;
	return s->pass_count ? CLEAN : NOT_LOCKLESS;
}

struct search search_tree(struct tree *tree, struct request request)
{
	struct job job = { .request = request, .tree = tree->folder };
	const char *code = read_code(tree->folder, request.subject);

	job.search.given_stubs = request.stubs;
	job.search.kind = request.kind;
	job.search.separate_flavours =
		has_separate_flavours(tree, request.config);
	job.macros = request.config ? macros_for(request.config, code) :
				      split(USUAL_OPTIONS, " ");
	if (request.subject ||
	    (!never_names_the_flag(code) &&
	     !holds(tree, "pfifo-fast=absent|unused", NULL)))
		search_configurations(&job);
	if (job.search.obstacle && job.search.example_count)
		cannot_tell(&job.search, job.search.obstacle);
	name_examples(&job.search);
	job.search.outcome = outcome_of(&job.search);
	return job.search;
}

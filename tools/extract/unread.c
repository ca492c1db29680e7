// SPDX-License-Identifier: GPL-2.0
/* Find the variables and members that the code only writes, such as counters
 * and timestamps. It goes by their names, so one use of any other kind, even of
 * another structure's member, keeps all the stores.
 */
#include <regex.h>

#include "extract.h"

#define GROUPS		12
#define TARGET		"([A-Za-z_]\\w*((->|\\.)\\w+)*)"
#define INDEX		"(\\[\\w+\\]|\\[\\w*smp_processor_id\\(\\)\\])*"
#define VALUE		"([^=;][^;]*)"
#define ATOMIC		"atomic(_long)?_"
#define PER_CPU		"(__|raw_|)this_cpu_"
#define STATEMENT(text)	"^\\s*" text ";\\s*$"

/* A store that has a line to itself, and the groups of its target and value. */
static struct form {
	const char *pattern;
	int target, value;
	regex_t compiled;
} forms[] = {
	{ STATEMENT(TARGET INDEX "(\\+\\+|--)"), 1, 0, {} },
	{ STATEMENT("(\\+\\+|--)" TARGET INDEX), 2, 0, {} },
	{ STATEMENT(TARGET INDEX "\\s*[-+]=" VALUE), 1, 5, {} },
	{ STATEMENT(TARGET "\\s*\\|?=" VALUE), 1, 4, {} },
	{ STATEMENT("WRITE_ONCE\\(" TARGET "," VALUE "\\)"), 1, 4, {} },
	{ STATEMENT(ATOMIC "(inc|dec)\\(&" TARGET INDEX "\\)"), 3, 0, {} },
	{ STATEMENT(ATOMIC "(add|sub)\\(" VALUE ", *&" TARGET INDEX "\\)"),
	  4, 3, {} },
	{ STATEMENT(PER_CPU "(inc|dec)\\(" TARGET INDEX "\\)"), 3, 0, {} },
	{ STATEMENT(PER_CPU "(add|sub)\\(" TARGET INDEX "," VALUE "\\)"),
	  3, 7, {} },
};

struct store {
	char *target, *value;
	const char *name;
};

static struct words read_names;

static char *group(const char *line, regmatch_t match)
{
	return text("%.*s", match.rm_eo - match.rm_so, line + match.rm_so);
}

static bool parse(const char *line, struct store *store)
{
	regmatch_t groups[GROUPS];
	struct form *f;

	for (f = forms; f < forms + ARRAY_SIZE(forms); f++) {
		if (!f->compiled.re_nsub &&
		    regcomp(&f->compiled, f->pattern, REG_EXTENDED))
			give_up(EXIT_USAGE, "cannot compile %s", f->pattern);
		if (regexec(&f->compiled, line, GROUPS, groups, 0))
			continue;
		store->target = group(line, groups[f->target]);
		store->value = f->value ? group(line, groups[f->value]) : "0";
		store->name = strchr(store->target, '\0');
		while (store->name > store->target &&
		       strchr(WORD, store->name[-1]))
			store->name--;
		return true;
	}
	return false;
}

static bool is_word(const char *p, const char *name)
{
	return strspn(p, WORD) == strlen(name) &&
	       !strncmp(p, name, strlen(name));
}

static bool is_read(const char *word)
{
	for (int i = 0; i < read_names.count; i++)
		if (*word == *read_names.at[i] &&
		    is_word(word, read_names.at[i]))
			return true;
	return false;
}

/* Every word of @string but @except is taken to be read. */
void note_reads(const char *string, const char *except)
{
	const char *p;

	for (p = string; (p = strpbrk(p, WORD)); p += strspn(p, WORD))
		if (!is_word(p, except) && !is_read(p))
			add(&read_names, text("%.*s", (int)strspn(p, WORD), p));
}

void note_statement(const char *line)
{
	struct store store;

	line += strspn(line, " \t");
	/* A local variable is read by its declaration, unless it is static. */
	if (is_word(line, "static") && !strpbrk(line, "=("))
		return;
	/* The old value may go into the new one, but not into a call. */
	if (parse(line, &store) &&
	    !(strchr(store.value, '(') &&
	      find_word(store.value, store.value, store.name)))
		note_reads(line, store.name);
	else
		note_reads(line, "");
}

/* Returns false, and prints nothing, unless the line is such a store. */
bool print_unread_store(FILE *to, const char *line)
{
	struct store store;
	int length;

	if (!parse(line, &store) || is_read(store.name))
		return false;
	length = strspn(store.target, WORD);
	fprintf(to, "unread_%s(\"%s\", ",
		strstr(line, "atomic") ? "atomic" : "store", store.name);
	if (store.target[length] == '-')
		fprintf(to, "%.*s, %s);", length, store.target, store.value);
	else
		fprintf(to, "NULL, %s);", store.value);
	return true;
}

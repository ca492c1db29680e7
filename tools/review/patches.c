// SPDX-License-Identifier: GPL-2.0
/* netdev's rules for tags, local variables and selftests. */
#include "review.h"

#define CC_STABLE	"\nCc: <?stable(@vger\\.|\\+noautosel@)kernel\\.org"
#define NET_SELFTESTS	":(glob)tools/testing/selftests/**/net/**"
#define PUNCTUATION	"!%&()*+,-./:;<=>?[]^{|}~"

#define MAX_PATCHES	15
#define DECLARATION	"^.\t[a-z_][A-Za-z_0-9 ]* \\**[a-z_][^(=]*(=.*)?;$"

static struct words git;

/* A Fixes tag's subject is compared only if the clone has that commit. */
static void check_fixes(const char *where, const char *line)
{
	struct words tag = groups_of(line,
				     "^Fixes: ([0-9a-f]{12}) \\(\"(.*)\"\\)$");
	struct process blamed;

	if (!tag.count) {
		object(where, "not a Fixes tag: %s", line);
		return;
	}
	blamed = run(WITH(git, "log", "-1", "--format=%s", tag.at[1], "--"));
	if (!blamed.status && !equal(trim(blamed.output, "\n"), tag.at[2]))
		object(where,
		       "the subject of %s is \"%s\", and the Fixes tag has another",
		       tag.at[1], blamed.output);
}

static void check_tags(const char *where, const char *message)
{
	struct words lines = split(message, "\n");

	if (!fits(message, "\nAssisted-by: [^\n]"))
		object(where, "no Assisted-by tag");
	if (equal(option("for") ?: "", "net") && strstr(message, "\nFixes:") &&
	    !fits(message, CC_STABLE))
		object(where,
		       "a fix for net needs the tag Cc: stable@vger.kernel.org");
	for (int i = 0; i < lines.count; i++)
		if (starts(lines.at[i], "Fixes:"))
			check_fixes(where, lines.at[i]);
}

static bool uses(const char *line, const char *declaration)
{
	struct words name = groups_of(declaration, "(\\w+) *[=;,[]");

	return has(split(strchrnul(line, '='), BLANKS PUNCTUATION),
		   name.count ? name.at[1] : "");
}

/* A patch must keep local variables longest line first, except for one whose
 * initializer uses the variable before it.
 */
static void check_variables(const char *where, struct words diff)
{
	bool is_c = false, at_top = false;
	const char *last = NULL;

	for (int i = 0; i < diff.count; i++) {
		const char *line = diff.at[i];

		if (starts(line, "+++ "))
			is_c = fits(line, "\\.[ch]$");
		if (!is_c || *line == '-')
			continue;
		if (!at_top || fits(line, "^.\t(return|goto) ") ||
		    !fits(line, DECLARATION)) {
			at_top = equal(line + 1, "{");
			last = NULL;
			continue;
		}
		if (last && strlen(line) > strlen(last) &&
		    (*line == '+' || *last == '+') && !uses(line, last))
			object(where, "not longest line first: %s", line + 2);
		last = line;
	}
}

/* Case does not count, and a path may follow those with fewer folders. */
static bool may_follow(const char *item, const char *last)
{
	return strcmp(item, last) >= 0 ||
	       (split(item, "/").count - split(last, "/").count ?:
		strcasecmp(item, last)) >= 0;
}

/* A list in a Makefile has one item a line, in sorted order. If it has several
 * lines, a comment that names it comes last. Returns that last line.
 */
static char **check_list(const char *where, const char *list, char **line)
{
	const char *last = "";
	int items = 0;

	for (bool goes_on = true; goes_on && *line; line++) {
		struct words words;

		goes_on = fits(*line, "\\\\$");
		words = split(*line, BLANKS "\\");
		if (!goes_on && (**line == '#' ? !strstr(*line, list) : items))
			object(where, "%s does not end with \"# end of %s\"",
			       list, list);
		if (**line == '#' || !words.count)
			continue;
		if (**line != '\t')
			object(where,
			       "%s has an item that is not indented with a tab",
			       list);
		if (words.count > 1 && !strchr(*line, '$'))
			object(where, "%s has several items on one line: %s",
			       list, join(words, " "));
		items++;
		if (**words.at == '$')
			continue;
		if (!may_follow(*words.at, last))
			object(where, "%s is not sorted: %s", list, *words.at);
		last = *words.at;
	}
	return line - 1;
}

static void check_makefile(const char *where, struct words lines)
{
	struct words seen = {}, found;

	for (char **line = lines.at; *line; line++) {
		found = groups_of(*line,
				  "^([A-Z_][A-Z0-9_]{2,})[ \t]*[:+]?=[ \t]*(.*)");
		if (!found.count || fits(found.at[1], "FLAGS|LIBS") ||
		    *found.at[2] == '$')
			continue;
		if (has(seen, found.at[1]))
			object(where, "%s is assigned in more than one place",
			       found.at[1]);
		add(&seen, found.at[1]);
		*line = text("\t%s", found.at[2]);
		line = check_list(where, found.at[1], line);
	}
}

/* Underscores do not count. */
static bool is_sorted_config(struct words lines)
{
	const char *last = "", *name;

	for (int i = 0; i < lines.count; i++) {
		if (!fits(lines.at[i], "^\\s*[^#[:space:]].*="))
			continue;
		name = join(split(strsep(&lines.at[i], "="), "_"), "");
		if (strcmp(name, last) < 0)
			return false;
		last = name;
	}
	return true;
}

static char *content_of(const char *commit, const char *path)
{
	return run(WITH(git, "show", text("%s:%s", commit, path))).output;
}

static void expect_named(const char *where, const char *commit,
			 const char *path, const char *word, const char *list)
{
	int folder = basename(path) - path;

	if (!strstr(content_of(commit, text("%.*s%s", folder, path, list)),
		    word))
		object(where, "%s is not named in the %s of its folder", path,
		       list);
}

/* The rules of netdev's check_selftest. */
static void check_selftest(const char *where, const char *commit, char *row)
{
	bool is_new = equal(next_word(&row), "A");
	const char *name = basename(row);

	if (is_new && matches(name, "*.c") && !matches(name, "*.bpf.c")) {
		name = *split(name, ".").at;
		expect_named(where, commit, row, name, "Makefile");
		expect_named(where, commit, row, name, ".gitignore");
	} else if (is_new && matches(name, "*.sh,*.py")) {
		expect_named(where, commit, row, name, "Makefile");
	} else if (equal(name, "Makefile")) {
		check_makefile(text("%s: %s", where, row),
			       lines_of(content_of(commit, row)));
	} else if (equal(name, "config") &&
		   !is_sorted_config(lines_of(content_of(commit, row)))) {
		object(where, "%s is not sorted", row);
	}
}

void check_patches(const struct series *series)
{
	struct words show = WITH(series->git, "show", "--format="), rows;

	git = series->git;
	if (!series->for_vendors && series->commits.count > MAX_PATCHES)
		object("", "the series has %d patches, and netdev takes %d at most",
		       series->commits.count, MAX_PATCHES);
	for (int i = 0; i < series->commits.count; i++) {
		const char *commit = series->commits.at[i];
		char *message = ask_git(WITH(git, "log", "-1", commit,
					     "--format=%f%n%B"));
		char *where = text("%04d-%.52s", i + 1, strsep(&message, "\n"));

		check_tags(where, message);
		check_variables(where, split(ask_git(WITH(show, commit)),
					     "\n"));
		rows = split(ask_git(WITH(show, "--name-status", "--no-renames",
					  "--diff-filter=AM", commit, "--",
					  NET_SELFTESTS)), "\n");
		for (int j = 0; j < rows.count; j++)
			check_selftest(where, commit, rows.at[j]);
	}
}

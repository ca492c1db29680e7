// SPDX-License-Identifier: GPL-2.0
/* Messages, text and lists of words. */
#include <ctype.h>
#include <fnmatch.h>
#include <regex.h>
#include <stdarg.h>

#include "json.h"
#include "util.h"

static void (*undo)(void);

void undo_on_leaving(void (*fn)(void))
{
	undo = fn;
}

/* Unlike a handler for atexit(), that function may itself give up. */
void leave(int status)
{
	void (*fn)(void) = undo;

	undo = NULL;
	if (fn)
		fn();
	exit(status);
}

void *allocated(void *memory)
{
	if (!memory)
		give_up(EXIT_USAGE, "out of memory");
	return memory;
}

static void say(const char *before, const char *format, va_list arguments)
{
	fputs(before, stderr);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
}

void give_up(int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say("unstuck: ", format, arguments);
	leave(status);
}

void note(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say("   ", format, arguments);
	va_end(arguments);
}

char *text(const char *format, ...)
{
	va_list arguments;
	char *result;

	va_start(arguments, format);
	if (vasprintf(&result, format, arguments) < 0)
		result = NULL;
	va_end(arguments);
	return allocated(result);
}

/* Adds a zeroed element to the array whose pointer is at @array, and returns
 * it. Another zeroed one follows. Earlier elements may move.
 */
void *push(void *array, int *count, size_t size)
{
	char *elements;

	memcpy(&elements, array, sizeof(elements));
	if (!(*count & (*count - 1)))
		elements = reallocarray(elements, 2 * *count + 2, size);
	allocated(elements);
	memcpy(array, &elements, sizeof(elements));
	return memset(elements + size * (*count)++, 0, 2 * size);
}

char *trim(char *string, const char *unwanted)
{
	char *end = strchr(string, '\0');

	string += strspn(string, unwanted);
	while (end > string && strchr(unwanted, end[-1]))
		*--end = '\0';
	return string;
}

char *lower_case(const char *string)
{
	char *copy = text("%s", string);

	for (char *c = copy; *c; c++)
		*c = tolower((unsigned char)*c);
	return copy;
}

bool equal(const char *a, const char *b)
{
	return !strcmp(a, b);
}

bool starts(const char *string, const char *start)
{
	return !strncmp(string, start, strlen(start));
}

/* @patterns are the shell's, with commas between them. */
bool matches(const char *string, const char *patterns)
{
	char pattern[strlen(patterns) + sizeof("@()")], *comma;

	sprintf(pattern, "@(%s)", patterns);
	while ((comma = strchr(pattern, ',')))
		*comma = '|';
	return !fnmatch(pattern, string, FNM_EXTMATCH);
}

static regex_t *compiled(const char *regex)
{
	static struct words sources;
	static regex_t *all;
	static int count;

	for (int i = 0; i < count; i++)
		if (equal(sources.at[i], regex))
			return &all[i];
	add(&sources, regex);
	if (regcomp(append_new(all, count), regex, REG_EXTENDED))
		give_up(EXIT_USAGE, "cannot use the pattern %s", regex);
	return &all[count - 1];
}

bool fits(const char *string, const char *regex)
{
	return !regexec(compiled(regex), string, 0, NULL, 0);
}

/* Returns the match and then each group, or nothing. */
struct words groups_of(const char *string, const char *regex)
{
	const regex_t *form = compiled(regex);
	regmatch_t at[form->re_nsub + 1];
	struct words groups = {};

	if (regexec(form, string, ARRAY_SIZE(at), at, 0))
		return groups;
	for (size_t i = 0; i < ARRAY_SIZE(at); i++)
		add(&groups, at[i].rm_so < 0 ? "" :
		    text("%.*s", at[i].rm_eo - at[i].rm_so,
			 string + at[i].rm_so));
	return groups;
}

char *word_at(const char *p)
{
	return allocated(strndup(p, strspn(p, WORD)));
}

void add(struct words *words, const char *word)
{
	append(words->at, words->count, (char *)word);
}

void add_once(struct words *words, const char *word)
{
	if (!has(*words, word))
		add(words, word);
}

void add_all(struct words *words, struct words more)
{
	for (int i = 0; i < more.count; i++)
		add(words, more.at[i]);
}

bool has(struct words words, const char *word)
{
	for (int i = 0; i < words.count; i++)
		if (equal(words.at[i], word))
			return true;
	return false;
}

struct words words_of(const char **list)
{
	struct words words = {};

	while (*list)
		add(&words, *list++);
	return words;
}

struct words followed_by(struct words words, struct words more)
{
	struct words all = {};

	add_all(&all, words);
	add_all(&all, more);
	return all;
}

struct words without(struct words words, struct words unwanted)
{
	struct words rest = {};

	for (int i = 0; i < words.count; i++)
		if (!has(unwanted, words.at[i]))
			add(&rest, words.at[i]);
	return rest;
}

/* Cuts @content, which may be NULL, in place. Empty lines are kept. */
struct words lines_of(char *content)
{
	struct words lines = {};

	if (content && starts(content, "\xef\xbb\xbf"))
		content += 3;
	while (content)
		add(&lines, strsep(&content, "\n"));
	return lines;
}

struct words split(const char *string, const char *separators)
{
	char *rest = allocated(strdup(string)), *word;
	struct words words = {};

	while ((word = strsep(&rest, separators)))
		if (*word)
			add(&words, word);
	return words;
}

char *join(struct words words, const char *separator)
{
	char *result;
	size_t size;
	FILE *to;

	to = allocated(open_memstream(&result, &size));
	for (int i = 0; i < words.count; i++)
		fprintf(to, "%s%s", i ? separator : "", words.at[i]);
	return allocated(fclose(to) ? NULL : result);
}

/* Takes the first word off a row. It is empty if the row is. */
char *next_word(char **row)
{
	char *word = *row, *end = word + strcspn(word, BLANKS);

	*row = end + strspn(end, BLANKS);
	*end = '\0';
	return word;
}

void print_wrapped(FILE *to, const char *indent, int width, const char *string)
{
	struct words words = split(string, " ");
	int column = 0;

	for (int i = 0; i < words.count; i++) {
		if (column && column + (int)strlen(words.at[i]) >= width) {
			fputc('\n', to);
			column = 0;
		}
		column += fprintf(to, "%s%s", column ? " " : indent,
				  words.at[i]);
	}
	fputc('\n', to);
}

void print_json(const char *before, const char *string)
{
	if (string)
		print_string(before, string);
	else
		printf("%snull", before);
}

void print_json_list(const char *before, struct words words)
{
	printf("%s[", before);
	for (int i = 0; i < words.count; i++)
		print_string(i ? ", " : "", words.at[i]);
	putchar(']');
}

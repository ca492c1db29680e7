// SPDX-License-Identifier: GPL-2.0
/* Texts of TEXT_SIZE bytes, with a blank between their words. */
#include <stdarg.h>

#include "matrix.h"

/* What does not fit is cut off. */
void append(char *text, const char *fmt, ...)
{
	size_t len = strlen(text);
	va_list args;

	va_start(args, fmt);
	vsnprintf(text + len, TEXT_SIZE - len, fmt, args);
	va_end(args);
}

char *copy(char *text, const char *from)
{
	*text = '\0';
	append(text, "%s", from);
	return text;
}

/* Only the first is replaced. */
bool replace(char *text, const char *old, const char *new)
{
	char *at = strstr(text, old), rest[TEXT_SIZE];

	if (!at)
		return false;
	copy(rest, at + strlen(old));
	*at = '\0';
	append(text, "%s%s", new, rest);
	return true;
}

/* Returns the end of @word in @text. */
static const char *find_word(const char *text, const char *word)
{
	size_t len = strlen(word);
	const char *at;

	for (at = text; (at = strstr(at, word)); at++)
		if ((at == text || at[-1] == ' ') && strchr(" []", at[len]))
			return at + len;
	return NULL;
}

bool has_word(const char *text, const char *word)
{
	return find_word(text, word);
}

long number_after(const char *text, const char *word, long otherwise)
{
	const char *end = find_word(text, word);

	return end ? strtol(end, NULL, 0) : otherwise;
}

void join(char *text, char **words)
{
	for (*text = '\0'; *words; words++)
		append(text, " %s", *words);
}

/* Prints a line that is not TAP, if a runner has asked for them. */
void tell_runner(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	if (getenv("MATRIX_NOTES"))
		vdprintf(STDOUT_FILENO, fmt, args);
	va_end(args);
}

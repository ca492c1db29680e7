/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TOOLS_JSON_H
#define TOOLS_JSON_H

#include <stdio.h>
#include <string.h>

/* Returns the length of the UTF-8 sequence at @c, or 0 if it is not valid. A
 * static program has no locale in which the C library could tell.
 */
static inline int utf8_length(const unsigned char *c)
{
	static const unsigned int least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	int length = *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4, i;
	unsigned int code = *c & (0xff >> length);

	if (*c < 0xc0)
		return *c < 0x80;
	for (i = 1; i < length; i++) {
		if ((c[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (c[i] & 0x3f);
	}
	if (code < least[length] || code > 0x10ffff || code >> 11 == 0x1b)
		return 0;
	return length;
}

/* Writes the first character of @text as UTF-8, and returns the rest. A byte
 * that is not UTF-8 stands for the code point of that number.
 */
static inline const char *print_character(FILE *to, const char *text)
{
	const unsigned char *c = (const unsigned char *)text;
	int length = utf8_length(c);

	if (!length) {
		fprintf(to, "%c%c", 0xc0 | *c >> 6, 0x80 | (*c & 0x3f));
		return text + 1;
	}
	fwrite(text, 1, length, to);
	return text + length;
}

static inline void print_string(const char *before, const char *text)
{
	printf("%s\"", before);
	while (*text) {
		if ((unsigned char)*text < ' ' || strchr("\"\\", *text))
			printf("\\u%04x", *text++);
		else
			text = print_character(stdout, text);
	}
	putchar('"');
}

#endif

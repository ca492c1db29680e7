/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TOOLS_JSON_H
#define TOOLS_JSON_H

#include <stdio.h>
#include <string.h>

/* A byte that is not ASCII stands for the code point of that number. */
static inline void print_string(const char *before, const char *text)
{
	const unsigned char *c;

	printf("%s\"", before);
	for (c = (const unsigned char *)text; *c; c++)
		printf(*c < ' ' || *c > '~' || strchr("\"\\", *c) ?
		       "\\u%04x" : "%c", *c);
	putchar('"');
}

#endif

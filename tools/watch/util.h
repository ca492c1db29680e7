/* SPDX-License-Identifier: GPL-2.0 */
#ifndef WATCH_UTIL_H
#define WATCH_UTIL_H

#include <err.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXIT_STALL	1
#define EXIT_USAGE	2
#define EXIT_UNKNOWN	4

static inline double clock_seconds(clockid_t clock)
{
	struct timespec t;

	clock_gettime(clock, &t);
	return t.tv_sec + t.tv_nsec / 1e9;
}

static inline double now(void)
{
	return clock_seconds(CLOCK_MONOTONIC);
}

/* Returns @array with a zeroed member at @count, which is its length so far. */
static inline void *grow(void *array, size_t count, size_t size)
{
	/* The room doubles each time that it is used up. */
	if (!(count & (count - 1)))
		array = realloc(array, (2 * count + 1) * size);
	if (!array)
		errx(EXIT_USAGE, "out of memory");
	memset((char *)array + count * size, 0, size);
	return array;
}

/* @list has blanks between its words. */
static inline bool is_among(const char *word, const char *list)
{
	size_t len;

	for (; *list; list += len + !!list[len]) {
		len = strcspn(list, " ");
		if (!strncmp(word, list, len) && !word[len])
			return true;
	}
	return false;
}

#endif

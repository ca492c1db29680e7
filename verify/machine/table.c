// SPDX-License-Identifier: GPL-2.0
/* Hashing, and tables that give equal data the same number. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "state.h"

struct row {
	uint64_t hash;
	size_t size;
	char data[];
};

/* A limit of the machine was reached, so there is no verdict. */
void give_up(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	_exit(EXIT_UNKNOWN);
}

/* @size is rounded up to whole words. */
uint64_t hash_words(uint64_t hash, const void *data, size_t size)
{
	unsigned __int128 product;
	uint64_t word;
	size_t i;

	for (i = 0; i < size; i += sizeof(word)) {
		memcpy(&word, data + i, sizeof(word));
		product = (hash ^ word) + 0x243f6a8885a308d3;
		product *= 0x9e3779b97f4a7c15;
		hash = product ^ product >> 64;
	}
	return hash;
}

void *need(void *memory)
{
	if (!memory)
		give_up("the search ran out of memory");
	return memory;
}

static void grow(struct table *t)
{
	uint32_t id, slot;

	t->capacity = t->capacity ? t->capacity * 4 : 4096;
	t->rows = need(reallocarray(t->rows, t->capacity, sizeof(*t->rows)));
	free(t->slots);
	t->slots = need(calloc(t->capacity, sizeof(*t->slots)));
	for (id = 1; id <= t->count; id++) {
		slot = t->rows[id]->hash;
		while (t->slots[slot &= t->capacity - 1])
			slot++;
		t->slots[slot] = id;
	}
}

/* The numbers start at 1. */
uint32_t table_add(struct table *t, const void *data, size_t size)
{
	uint64_t hash = hash_words(0, data, size);
	uint32_t slot = hash;
	struct row *row;

	if (t->count >= t->capacity / 2)
		grow(t);
	for (; t->slots[slot &= t->capacity - 1]; slot++) {
		row = t->rows[t->slots[slot]];
		if (row->hash == hash && row->size == size &&
		    !memcmp(row->data, data, size))
			return t->slots[slot];
	}
	row = need(malloc(sizeof(*row) + size));
	row->hash = hash;
	row->size = size;
	memcpy(row->data, data, size);
	t->rows[++t->count] = row;
	t->slots[slot] = t->count;
	return t->count;
}

const void *table_get(const struct table *t, uint32_t id, size_t *size)
{
	*size = t->rows[id]->size;
	return t->rows[id]->data;
}

void table_clear(struct table *t)
{
	while (t->count)
		free(t->rows[t->count--]);
	t->capacity = 0;
}

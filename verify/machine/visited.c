// SPDX-License-Identifier: GPL-2.0
/* The states that a pass has met. Only their hashes are kept. */
#include <stdlib.h>

#include "state.h"

#define FIRST_CAPACITY	1024

struct slot {
	uint64_t hash;
	uint32_t number;
} __attribute((packed));

uint32_t state_count;

static struct slot *slots;
static size_t capacity;

uint64_t hash_state(const struct state *s)
{
	uint64_t hash = hash_words(0, s->values, known.word_count + 1);
	const struct cpu *c;

	hash = hash_words(hash, &s->awaited, 8);
	for (c = s->cpus; c < s->cpus + CPUS; c++)
		hash = hash_words(hash, c,
				  offsetof(struct cpu, buffer[c->length]));
	return hash;
}

static struct slot *find_slot(uint64_t hash)
{
	size_t i = hash;

	while (slots[i &= capacity - 1].number && slots[i].hash != hash)
		i++;
	return &slots[i];
}

static void grow(void)
{
	size_t i, old_capacity = capacity;
	struct slot *old = slots;

	capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
	slots = need(calloc(capacity, sizeof(*slots)));
	for (i = 0; i < old_capacity; i++)
		if (old[i].number)
			*find_slot(old[i].hash) = old[i];
	free(old);
}

/* States are numbered from 1. A NEW one gets the number state_count. */
uint32_t visit(const struct state *s)
{
	uint64_t hash = hash_state(s);
	struct slot *slot;

	if (state_count >= capacity / 4 * 3)
		grow();
	slot = find_slot(hash);
	if (slot->number)
		return slot->number;
	*slot = (struct slot){ hash, ++state_count };
	return NEW;
}

void forget_states(void)
{
	capacity = 0;
	state_count = 0;
}

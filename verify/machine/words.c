// SPDX-License-Identifier: GPL-2.0
/* The words of memory that a scenario changes, and who uses them. All others
 * keep the value that they had after the set-up, and are not part of a state.
 */
#include <stdlib.h>
#include <string.h>

#include "state.h"

#define ACCESS_SLOTS	(4 * ACCESSES)

/* The linker defines these. */
extern char __executable_start[], _end[];

struct knowledge known;

static uint16_t access_slots[ACCESS_SLOTS];
static uint8_t *word_at;

static size_t offset(const void *address)
{
	return ((const char *)address - __executable_start) / sizeof(uint64_t);
}

static uint16_t *access_slot(const struct access *a)
{
	uint64_t slot = (a->word + a->op * WORDS + a->mask * 3 + a->value * 7) *
			0x9e3779b97f4a7c15 >> 40;

	while (access_slots[slot %= ACCESS_SLOTS] &&
	       memcmp(&known.accesses[access_slots[slot]], a, sizeof(*a)))
		slot++;
	return &access_slots[slot];
}

void words_init(void)
{
	word_at = need(calloc(offset(_end) + 1, 1));
}

/* Their numbers start at 1. Each gets back the value that the set-up left. */
void reset_words(void)
{
	struct word *w;

	for (w = known.words + known.word_count; w > known.words; w--) {
		*w->address = w->values[0];
		w->value_count = 1;
	}
}

/* Returns 0 for a constant word, and -1 for an address outside the program. */
int find_word(const void *address)
{
	if (address < (void *)__executable_start || address >= (void *)_end)
		return -1;
	return word_at[offset(address)];
}

int add_word(uint64_t *address)
{
	struct word *word = &known.words[++known.word_count];

	if (known.word_count == WORDS)
		give_up("the code changes more than %d words of memory", WORDS);
	word->address = address;
	word->values[word->value_count++] = *address;
	word_at[offset(address)] = known.word_count;
	known.grew = true;
	return known.word_count;
}

uint64_t read_word(const struct state *s, int word)
{
	return known.words[word].values[s->values[word]];
}

void write_word(struct state *s, int word, uint64_t value)
{
	struct word *w = &known.words[word];
	int i = 0;

	while (i < w->value_count && w->values[i] != value)
		i++;
	/* On wrong assumptions, correct code can run wild too. */
	if (i == VALUES && known.grew)
		return;
	if (i == VALUES)
		give_up("a variable takes more than %d values", VALUES);
	if (i == w->value_count)
		w->values[w->value_count++] = value;
	s->values[word] = i;
}

uint64_t apply(enum op op, uint64_t old, uint64_t mask, uint64_t value)
{
	if (op == OP_ADD || op == OP_FETCH_ADD)
		value += old & mask;
	return (old & ~mask) | (value & mask);
}

int access_id(const struct access *access)
{
	uint16_t *slot = access_slot(access);

	if (!*slot) {
		*slot = ++known.access_count;
		if (*slot == ACCESSES)
			give_up("the code has more than %d different accesses",
				ACCESSES);
		known.accesses[*slot] = *access;
	}
	return *slot;
}

void learn_use(int cpu, int word, uint64_t written)
{
	struct word *w = &known.words[word];

	if (w->users & 1 << cpu && !(written & ~w->written[cpu]))
		return;
	w->users |= 1 << cpu;
	w->written[cpu] |= written;
	known.grew = true;
}

bool is_private(int cpu, int word)
{
	return known.words[word].users == 1 << cpu;
}

bool others_write(int cpu, int word, uint64_t mask)
{
	int other;

	for (other = 0; other < CPUS; other++)
		if (other != cpu && known.words[word].written[other] & mask)
			return true;
	return false;
}

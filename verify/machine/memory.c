// SPDX-License-Identifier: GPL-2.0
/* The memory model. Each CPU has a buffer of writes that others cannot see yet.
 * They become visible in any order that barriers, releases and their addresses
 * allow. Loads are made in program order.
 *
 * Two reductions keep the search small, and neither loses an outcome.
 *
 * A write stays in its buffer until it matters: when another CPU reads or
 * writes the same place, or when its own CPU makes a move after a full barrier.
 *
 * A load is made early, as part of its CPU's previous move, unless it is known
 * to race. It then stays in the buffer as a marker for as long as it could have
 * been made later. If another CPU writes a different value there meanwhile, the
 * load does race, and the search starts again knowing that.
 */
#include <string.h>

#include "state.h"

/* An entry of a buffer is the number of an access, and these flags. */
#define ID		(ACCESSES - 1)
#define DUE		0x0400	/* must be visible before the CPU's next move */
#define OVERTAKEN	0x0800	/* a later access has been made before it */
/* These mark the place after the entry. */
#define FENCE		0x1000	/* no write passes here */
#define ARMED		0x2000	/* smp_mb__before_atomic() was here */
#define ATOMIC		0x4000	/* the latest atomic operation was here */
#define QUIET		0x8000	/* the latest read-side section ended here */
#define PLACES		(FENCE | ARMED | ATOMIC | QUIET)

struct model model;

static const struct access *entry(const struct cpu *c, int i)
{
	return &known.accesses[c->buffer[i] & ID];
}

static bool is_write(const struct access *a)
{
	return a->op != OP_LOAD;
}

static bool is_atomic(const struct access *a)
{
	return a->op == OP_SET_BITS || a->op == OP_ADD;
}

/* Would this write change the bits in @mask of a word that has @value? */
static bool changes(const struct access *a, uint64_t value, uint64_t mask)
{
	return (apply(a->op, value, a->mask, a->value) ^ value) & mask;
}

static void append(struct cpu *c, int id)
{
	if (c->length == BUFFER)
		give_up("a CPU delays more than %d accesses", BUFFER);
	c->buffer[c->length++] = id;
}

static void remove_entries(struct cpu *c, const bool *gone)
{
	int from, to = 0, unlocked = c->unlocked;

	for (from = 0; from < c->length; from++) {
		c->unlocked -= gone[from] && from < unlocked;
		if (!gone[from])
			c->buffer[to++] = c->buffer[from];
		else if (to)
			c->buffer[to - 1] |= c->buffer[from] & PLACES;
	}
	memset(&c->buffer[to], 0, (c->length - to) * sizeof(*c->buffer));
	c->length = to;
}

static bool precedes_at_same_place(const struct cpu *c, int i, const bool *set)
{
	const struct access *a = entry(c, i);

	while (++i < c->length)
		if (set[i] && is_write(entry(c, i)) &&
		    entry(c, i)->word == a->word && entry(c, i)->span & a->span)
			return true;
	return false;
}

/* Make the entries in @set visible, with all that must come before them. */
static void commit_set(struct state *s, int cpu, bool *set)
{
	bool any = false, all = false;
	struct cpu *c = &s->cpus[cpu];
	const struct access *a;
	int i;

	for (i = c->length - 1; i >= 0; i--) {
		a = entry(c, i);
		all |= any && (c->buffer[i] & FENCE || !model.reorderings);
		if (any && !set[i])
			set[i] = all || !is_write(a) ||
				 precedes_at_same_place(c, i, set);
		if (any && !set[i] && model.reorderings != ANY_NUMBER)
			c->buffer[i] |= OVERTAKEN;
		any |= set[i] && is_write(a);
		all |= set[i] && a->op == OP_RELEASE;
	}
	for (i = 0; i < c->length; i++) {
		a = entry(c, i);
		if (!set[i] || !is_write(a))
			continue;
		write_word(s, a->word, apply(a->op, read_word(s, a->word),
					     a->mask, a->value));
		if (tracing)
			trace_commit(cpu, a);
	}
	remove_entries(c, set);
}

void memory_commit(struct state *s, int cpu, int index)
{
	bool set[BUFFER] = {};

	set[index] = true;
	commit_set(s, cpu, set);
}

static void commit_first(struct state *s, int cpu, int count)
{
	bool set[BUFFER] = {};

	memset(set, true, count);
	commit_set(s, cpu, set);
}

/* Returns how many entries there are up to the last one that has @flag. */
static int count_up_to(const struct cpu *c, int flag)
{
	int count = c->length;

	while (count && !(c->buffer[count - 1] & flag))
		count--;
	return count;
}

void memory_commit_readers(struct state *s)
{
	int cpu;

	for (cpu = 0; cpu < CPUS; cpu++)
		commit_first(s, cpu, count_up_to(&s->cpus[cpu], QUIET));
}

/* Returns false if there was nothing to drain. */
bool memory_drain(struct state *s)
{
	bool any = false;
	int cpu;

	for (cpu = 0; cpu < CPUS; cpu++) {
		any |= s->cpus[cpu].length;
		commit_first(s, cpu, s->cpus[cpu].length);
	}
	return any;
}

static void mark_last_write(struct cpu *c, int count, int flag)
{
	while (count && !is_write(entry(c, count - 1)))
		count--;
	if (count)
		c->buffer[count - 1] |= flag;
}

static void clear_flag(struct cpu *c, int flag)
{
	int i;

	for (i = 0; i < c->length; i++)
		c->buffer[i] &= ~flag;
}

static void full_barrier_after(struct cpu *c, int count)
{
	mark_last_write(c, count, FENCE);
	while (count--)
		if (is_write(entry(c, count)))
			c->buffer[count] |= DUE;
}

static void before_atomic_operation(struct cpu *c)
{
	full_barrier_after(c, count_up_to(c, ARMED));
	clear_flag(c, ARMED | ATOMIC);
}

void memory_fence(struct state *s, int cpu, enum op op)
{
	struct cpu *c = &s->cpus[cpu];

	if (op == OP_MB) {
		clear_flag(c, ARMED | ATOMIC);
		full_barrier_after(c, c->length);
	} else if (op == OP_WMB) {
		mark_last_write(c, c->length, FENCE);
	} else if (op == OP_BEFORE_ATOMIC) {
		mark_last_write(c, c->length, ARMED);
	} else if (op == OP_AFTER_ATOMIC) {
		full_barrier_after(c, count_up_to(c, ATOMIC));
	} else if (c->length) {
		clear_flag(c, QUIET);
		c->buffer[c->length - 1] |= QUIET;
	}
}

/* The word as this CPU sees it, which includes its own delayed writes. */
uint64_t memory_view(const struct state *s, int cpu, const struct request *r)
{
	const struct cpu *c = &s->cpus[cpu];
	int i, word = find_word(r->word);
	const struct access *a;
	uint64_t value;

	if (!word)
		return *r->word;
	value = read_word(s, word);
	for (i = 0; i < c->length; i++) {
		a = entry(c, i);
		if (a->word == word && is_write(a))
			value = apply(a->op, value, a->mask, a->value);
	}
	return value;
}

/* Another CPU's delayed write that would change what @cpu reads, if any. */
static const struct access *rival(const struct state *s, int cpu, int word,
				  uint64_t value, uint64_t mask, int *flags)
{
	const struct cpu *c;
	int i;

	for (c = s->cpus; c < s->cpus + CPUS; c++) {
		for (i = 0; i < c->length && c != &s->cpus[cpu]; i++) {
			if (entry(c, i)->word != word ||
			    !is_write(entry(c, i)) ||
			    !changes(entry(c, i), value, mask))
				continue;
			*flags = c->buffer[i];
			return entry(c, i);
		}
	}
	return NULL;
}

static void look_for_markers(struct state *s, int cpu, const struct access *w)
{
	const struct access *a;
	const struct cpu *c;
	int i;

	for (c = s->cpus; c < s->cpus + CPUS; c++) {
		for (i = 0; i < c->length && c != &s->cpus[cpu]; i++) {
			a = entry(c, i);
			if (a->word != w->word || is_write(a) ||
			    !changes(w, a->value, a->mask))
				continue;
			known.racy[c->buffer[i] & ID] = true;
			known.grew = true;
		}
	}
}

/* A CPU cannot read the result of its own atomic operation before others can.
 */
static bool must_precede(const struct access *a, int word,
			 const struct request *r)
{
	return a->word == word && a->span & r->span &&
	       (is_atomic(a) || (is_write(a) && r->op >= OP_LOCK));
}

/* Returns false if the load has to be a move. */
bool memory_load_early(struct state *s, int cpu, const struct request *r,
		       uint64_t *value)
{
	struct access load = { r->span, r->mask, 0, OP_LOAD,
			       find_word(r->word) };
	uint64_t view = memory_view(s, cpu, r);
	struct cpu *c = &s->cpus[cpu];
	bool gone[BUFFER];
	int i, id = 0;

	*value = view & r->mask;
	if (!load.word)
		return true;
	learn_use(cpu, load.word, 0);
	if (others_write(cpu, load.word, r->mask)) {
		load.value = *value;
		id = access_id(&load);
		if (known.racy[id] ||
		    rival(s, cpu, load.word, view, r->mask, &i))
			return false;
	}
	for (i = 0; i < c->length; i++) {
		gone[i] = (c->buffer[i] & ID) == id;
		if (must_precede(entry(c, i), load.word, r))
			c->buffer[i] |= DUE;
	}
	if (id) {
		remove_entries(c, gone);
		append(c, id);
	}
	return true;
}

/* Returns 0 if the word is constant, and this request leaves it so. */
static int word_for_write(int cpu, const struct request *r)
{
	int word = find_word(r->word);

	if (!word && apply(r->op, *r->word, r->mask, r->value) == *r->word)
		return 0;
	if (!word)
		word = add_word(r->word);
	learn_use(cpu, word, r->mask);
	return word;
}

void memory_delay(struct state *s, int cpu, const struct request *r)
{
	struct access w = { r->span, r->mask, r->value, r->op, 0 };
	struct cpu *c = &s->cpus[cpu];

	w.word = word_for_write(cpu, r);
	if (is_atomic(&w))
		before_atomic_operation(c);
	if (r->op == OP_RELEASE && r->expected)
		c->unlocked = c->length;
	if (w.word && is_private(cpu, w.word)) {
		write_word(s, w.word, apply(w.op, read_word(s, w.word), w.mask,
					    w.value));
	} else if (w.word) {
		look_for_markers(s, cpu, &w);
		append(c, access_id(&w));
	}
	if (is_atomic(&w))
		mark_last_write(c, c->length, ATOMIC);
}

/* Commit what the request @r cannot pass, and forget the markers. */
void memory_begin_move(struct state *s, int cpu, const struct request *r)
{
	int i, word = r->op <= OP_CMPXCHG ? find_word(r->word) : 0;
	struct cpu *c = &s->cpus[cpu];
	bool set[BUFFER], all;

	all = !model.reorderings || r->op == OP_SWAP_BITS ||
	      r->op == OP_FETCH_ADD || r->op == OP_GRACE_START;
	for (i = 0; i < c->length; i++)
		set[i] = all || c->buffer[i] & DUE || !is_write(entry(c, i)) ||
			 must_precede(entry(c, i), word, r);
	commit_set(s, cpu, set);
	for (i = 0; i < c->length && model.reorderings != ANY_NUMBER; i++)
		c->buffer[i] |= OVERTAKEN;
}

/* Sets s->blamed to ANY_NUMBER if this is one reordering too many. */
static void blame(struct state *s, int cpu, int word, uint64_t value,
		  uint64_t mask)
{
	const struct access *missed;
	int flags;

	missed = rival(s, cpu, word, value, mask, &flags);
	if (missed && tracing)
		trace_miss(cpu, missed, flags & OVERTAKEN);
	if (missed && flags & OVERTAKEN && model.reorderings == 1)
		s->blamed = !s->blamed || s->blamed == word ? word : ANY_NUMBER;
}

/* Carry out a request that reads, at the start of a move. */
uint64_t memory_load(struct state *s, int cpu, const struct request *r)
{
	uint64_t mask = r->op == OP_LOAD ? r->mask : r->span;
	struct access w = { r->span, r->mask, r->value, r->op, 0 };
	uint64_t old = memory_view(s, cpu, r);
	struct cpu *c = &s->cpus[cpu];

	w.word = find_word(r->word);
	if (w.word)
		learn_use(cpu, w.word, 0);
	if (model.reorderings != ANY_NUMBER)
		blame(s, cpu, w.word, old, r->mask);
	if (r->op < OP_LOCK ||
	    (r->op != OP_SWAP_BITS && r->op != OP_FETCH_ADD &&
	     (old & mask) != r->expected))
		return old & mask;
	if (r->op == OP_CMPXCHG)
		commit_first(s, cpu, c->length);
	/* No write passes an unlock and a lock, also of two different locks. */
	if (r->op == OP_LOCK || r->op == OP_TRYLOCK)
		mark_last_write(c, c->unlocked, FENCE);
	w.word = word_for_write(cpu, r);
	if (w.word) {
		look_for_markers(s, cpu, &w);
		write_word(s, w.word, apply(w.op, read_word(s, w.word), w.mask,
					    w.value));
	}
	return old & mask;
}

static bool can_go_on(const struct request *r, uint64_t value)
{
	return (r->op != OP_LOCK && r->op != OP_AWAIT) ||
	       (value & r->span) == r->expected;
}

/* List what a request that reads may see, the most recent write first. */
int memory_choices(const struct state *s, int cpu, const struct request *r,
		   struct move *moves)
{
	uint64_t mask = r->op == OP_LOAD ? r->mask : r->span;
	int i, owner, count = 0, word = find_word(r->word);
	uint64_t value = memory_view(s, cpu, r);
	const struct access *a;

	for (owner = 0; owner < CPUS; owner++) {
		for (i = s->cpus[owner].length; i-- && owner != cpu;) {
			a = entry(&s->cpus[owner], i);
			if (a->word == word && is_write(a) && a->mask & mask &&
			    can_go_on(r,
				      apply(a->op, value, a->mask, a->value)))
				moves[count++] =
					(struct move){ cpu, owner, i, 0 };
		}
	}
	if (can_go_on(r, value))
		moves[count++] = (struct move){ cpu, NOBODY, 0, 0 };
	return count;
}

static bool commute(const struct access *a, const struct access *b)
{
	if (a->word != b->word || !is_write(b) || !(a->mask & b->mask))
		return true;
	if (a->op == OP_ADD || b->op == OP_ADD)
		return a->op == b->op;
	return !((a->value ^ b->value) & a->mask & b->mask);
}

static bool has_write_race(const struct state *s, int cpu,
			   const struct access *a)
{
	const struct cpu *c;
	int i;

	if (!is_write(a) || !others_write(cpu, a->word, a->mask))
		return false;
	for (c = s->cpus; c < s->cpus + CPUS; c++)
		for (i = 0; i < c->length && c != &s->cpus[cpu]; i++)
			if (!commute(a, entry(c, i)))
				return true;
	return false;
}

/* Where CPUs have delayed different writes to one place, any may come first. */
int memory_write_races(const struct state *s, struct move *moves)
{
	int i, cpu, count = 0;

	for (cpu = 0; cpu < CPUS; cpu++)
		for (i = 0; i < s->cpus[cpu].length; i++)
			if (has_write_race(s, cpu, entry(&s->cpus[cpu], i)))
				moves[count++] =
					(struct move){ NOBODY, cpu, i, 0 };
	return count;
}

// SPDX-License-Identifier: GPL-2.0
/* A move is one request of a CPU whose outcome depends on the other CPUs, and
 * all that follows it up to the next such request.
 */
#include <string.h>

#include "state.h"

#define MAX_SOFTIRQS	3
#define MAX_REQUESTS	10000

static void fail(enum symptom symptom, const char *text, int cpu,
		 const struct request *r)
{
	failure = (struct failure){ symptom, text, 0, r->site, cpu };
}

/* A section counts from the first move inside it, which is as late as it can
 * begin, and ends as early as it can.
 */
static void mark_section(struct state *s, int cpu, const struct request *r)
{
	struct cpu *c = &s->cpus[cpu];

	if (!known.has_grace_period ||
	    (r->expected && model.separate_flavours))
		return;
	if (r->op == OP_READ_LOCK) {
		c->nesting++;
	} else if (!c->nesting) {
		fail(CRASHED, "a CPU leaves a read-side section twice", cpu, r);
	} else if (!--c->nesting) {
		c->reading = false;
		s->awaited &= ~(1 << cpu);
		memory_fence(s, cpu, r->op);
	}
}

/* Returns false if the request has to be a move. */
static bool serve_early(struct state *s, int cpu, const struct request *r,
			uint64_t *reply)
{
	struct cpu *c = &s->cpus[cpu];

	switch (r->op) {
	case OP_LOAD:
		return memory_load_early(s, cpu, r, reply);
	case OP_STORE ... OP_ADD:
		if (r->op == OP_RELEASE && r->expected &&
		    !(memory_view(s, cpu, r) & r->span))
			fail(CRASHED, "a free lock is unlocked", cpu, r);
		memory_delay(s, cpu, r);
		return true;
	case OP_MB ... OP_AFTER_ATOMIC:
		memory_fence(s, cpu, r->op);
		return true;
	case OP_READ_LOCK:
	case OP_READ_UNLOCK:
		mark_section(s, cpu, r);
		return true;
	case OP_SOFTIRQ:
		if (++c->softirqs > MAX_SOFTIRQS)
			fail(SPINNING,
			     "the softirq runs again and again, in vain", cpu,
			     r);
		c->polled = false;
		return true;
	case OP_PROGRESS:
		c->softirqs = 0;
		c->polled = false;
		return true;
	case OP_NOTE:
		return true;
	case OP_FAIL:
		fail(r->value, (char *)r->word, cpu, r);
		failure.argument = r->expected;
		return true;
	case OP_DONE:
		c->softirqs = 0;
		return false;
	default:
		return false;
	}
}

static void run_on(struct state *s, int cpu)
{
	struct cpu *c = &s->cpus[cpu];
	const struct request *r;
	uint64_t reply;
	int count;

	for (count = 0; count < MAX_REQUESTS; count++) {
		r = thread_request(c->node);
		reply = 0;
		if (!serve_early(s, cpu, r, &reply) || failure.symptom)
			return;
		if (tracing)
			trace_request(cpu, r, reply, false);
		c->node = thread_next(cpu, c->node, reply);
	}
	fail(HUNG, "a CPU loops for ever", cpu, r);
}

static uint64_t serve(struct state *s, struct move m, const struct request *r)
{
	int cpu;

	switch (r->op) {
	case OP_GRACE_START:
		known.grew |= !known.has_grace_period;
		known.has_grace_period = true;
		for (cpu = 0; cpu < CPUS; cpu++)
			s->awaited |= s->cpus[cpu].reading << cpu;
		return 0;
	case OP_GRACE_END:
		memory_commit_readers(s);
		return 0;
	case OP_POLL:
		s->cpus[m.cpu].polled = true;
		return 0;
	case OP_CHOOSE:
		return m.choice;
	default:
		return memory_load(s, m.cpu, r);
	}
}

static void check_rest(const struct state *s)
{
	const struct request *r;
	int cpu, word;

	for (cpu = 0; cpu < CPUS; cpu++) {
		r = thread_request(s->cpus[cpu].node);
		if (r->op != OP_DONE && r->op != OP_AWAIT) {
			fail(HUNG, "a CPU waits for ever", cpu, r);
			return;
		}
	}
	for (word = 1; word <= known.word_count; word++)
		*known.words[word].address = read_word(s, word);
	run_alone(scenario_check_rest);
}

/* Returns false if nothing can follow: at rest, after a failure, or if the move
 * is more than the model allows.
 */
bool make_move(struct state *s, struct move m)
{
	const struct request *r;
	struct cpu *c;
	uint64_t reply;

	failure.symptom = SOUND;
	for (c = s->cpus; c < s->cpus + CPUS; c++) {
		if (c - s->cpus != m.cpu &&
		    (m.cpu != NOBODY || m.owner == NOBODY)) {
			c->softirqs = 0;
			c->polled = false;
		}
	}
	if (m.cpu == NOBODY) {
		if (m.owner != NOBODY) {
			memory_commit(s, m.owner, m.index);
		} else if (!memory_drain(s)) {
			check_rest(s);
			return false;
		}
		return true;
	}
	c = &s->cpus[m.cpu];
	r = thread_request(c->node);
	c->reading = c->nesting > 0;
	memory_begin_move(s, m.cpu, r);
	if (m.owner != NOBODY)
		memory_commit(s, m.owner, m.index);
	reply = serve(s, m, r);
	if (s->blamed == ANY_NUMBER)
		return false;
	if (tracing)
		trace_request(m.cpu, r, reply, true);
	c->node = thread_next(m.cpu, c->node, reply);
	run_on(s, m.cpu);
	return !failure.symptom;
}

static int list_moves_of(const struct state *s, int cpu, struct move *moves)
{
	const struct request *r = thread_request(s->cpus[cpu].node);

	moves[0] = (struct move){ cpu, NOBODY, 0, 0 };
	moves[1] = (struct move){ cpu, NOBODY, 0, 1 };
	switch (r->op) {
	case OP_DONE:
		return 0;
	case OP_CHOOSE:
		return 2;
	case OP_POLL:
		return !s->cpus[cpu].polled;
	case OP_GRACE_START:
		return 1;
	case OP_GRACE_END:
		return !s->awaited;
	default:
		return memory_choices(s, cpu, r, moves);
	}
}

/* The CPU that moved last comes first, which makes for simple interleavings. */
int list_moves(const struct state *s, int last_cpu, struct move *moves)
{
	struct move all[CPUS * CPUS * BUFFER];
	int i, count = 0;

	for (i = 0; i < CPUS; i++)
		count += list_moves_of(s, (last_cpu + i) % CPUS, all + count);
	if (!count)
		all[count++] = (struct move){ NOBODY, NOBODY, 0, 0 };
	count += memory_write_races(s, all + count);
	if (count > MOVES)
		give_up("a state has more than %d moves", MOVES);
	memcpy(moves, all, count * sizeof(*moves));
	return count;
}

void first_state(struct state *s)
{
	int cpu;

	memset(s, 0, sizeof(*s));
	failure.symptom = SOUND;
	for (cpu = 0; cpu < CPUS && !failure.symptom; cpu++) {
		s->cpus[cpu].node = thread_start(cpu);
		run_on(s, cpu);
	}
}

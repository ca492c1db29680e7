/* SPDX-License-Identifier: GPL-2.0 */
/* The interface between the code that is searched, in kernel/, and the machine
 * that runs it, in machine/. The machine knows nothing about qdiscs.
 */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#define CPUS		3
#define CHUNKS		72
#define CHUNK_SIZE	2048

enum op {
	/* These read. From OP_LOCK on, they also write in the same step. */
	OP_LOAD,		/* the bits in @a */
	OP_AWAIT,		/* idle until the value is @a */
	OP_LOCK,
	OP_TRYLOCK,
	OP_SWAP_BITS,		/* the bits in @a become @b; fully ordered */
	OP_FETCH_ADD,		/* adds @b; fully ordered */
	OP_CMPXCHG,		/* @a becomes @b; fully ordered if it does */
	/* These write @b, and other CPUs may see that late. */
	OP_STORE,
	OP_RELEASE,		/* @a is set if this ends a lock */
	OP_SET_BITS,		/* the bits in @a */
	OP_ADD,
	/* These order accesses. */
	OP_MB,
	OP_WMB,
	OP_BEFORE_ATOMIC,
	OP_AFTER_ATOMIC,
	OP_READ_LOCK,		/* @a is set for a section with BHs disabled */
	OP_READ_UNLOCK,
	OP_GRACE_START,
	OP_GRACE_END,
	/* These steer the search. */
	OP_CHOOSE,		/* returns 0 and 1 */
	OP_POLL,		/* a turn of a loop that waits for others */
	OP_SOFTIRQ,		/* a softirq starts */
	OP_PROGRESS,		/* so the softirq is not looping */
	OP_NOTE,		/* the address is a format for @a */
	OP_FAIL,		/* the same, and @b is the symptom */
	OP_DONE,
};

enum symptom {
	SOUND,
	FREED,
	DUPLICATED,
	CRASHED,
	LATE,
	HUNG,
	SPINNING,
	STRANDED,
	REORDERED,
	MISCOUNTED,
	LOST,
	MISDIRECTED,
	UNPROTECTED,
	UNMODELLED,
	INAPPLICABLE,	/* only while setting up */
	MISWORDED,	/* likewise */
	SYMPTOMS
};

/* An access to a chunk fails once bit 0 of its word in freed_chunks is set. */
extern char chunks[CHUNKS][CHUNK_SIZE];
extern long freed_chunks[CHUNKS];

/* What only the running CPU uses. It is zero at first. */
#define LOCAL_SIZE	96
extern void *machine_local;
extern int machine_cpu;

uint64_t machine(enum op op, const volatile void *address, int size, uint64_t a,
		 uint64_t b);

/* Only accesses to named places appear in a counterexample. */
void name_place(const volatile void *address, int size, const char *name);
void name_bit(const volatile unsigned long *address, int bit, const char *name);
void name_pointer(const void *pointer, const char *name);

/* Lists a stub in the result. @name must be a constant. */
void use_stub(const char *name);

/* One way through the code. The section "branches" has them all. */
struct branch {
	const char *file, *function, *way;
	int line;
	volatile bool taken;
	bool in_set_up;
};

/* The first and the last run alone, and the last must not write. */
void scenario_set_up(char **arguments);
void scenario_run_cpu(void);
void scenario_check_rest(void);

#endif

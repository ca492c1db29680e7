/* SPDX-License-Identifier: GPL-2.0 */
/* Stands for code that is not in the harness, by its number of instructions. */
#include "sizes.h"

#define ticks()		__builtin_ia32_rdtsc()

/* Two instructions a cycle at most, with a load and a store in every eight. */
static inline void work(unsigned int instructions)
{
	static __thread unsigned long memory[2];
	unsigned long value = 1, rounds = (instructions + 4) / 8;

	asm volatile(".p2align 5\n"
		     "1:	add %3, %0\n"
		     "	rol %0\n"
		     "	xor %1, %0\n"
		     "	rol %0\n"
		     "	mov %0, %2\n"
		     "	nop\n"
		     "	dec %1\n"
		     "	jnz 1b"
		     : "+r" (value), "+r" (rounds), "=m" (memory[0])
		     : "m" (memory[1]) : "cc", "memory");
}

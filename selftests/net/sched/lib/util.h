/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_UTIL_H
#define SCHED_UTIL_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))
#endif
#ifndef __noreturn
#define __noreturn __attribute((__noreturn__))
#endif
#ifndef __printf
#define __printf(a, b) __attribute((format(printf, a, b)))
#endif

#define CACHE_LINE 128

/* For what threads share outside of a lock or a barrier. */
#define load(p)		__atomic_load_n(p, __ATOMIC_ACQUIRE)
#define store(p, v)	__atomic_store_n(p, v, __ATOMIC_RELEASE)

double now(void);
void sleep_ms(unsigned int ms);
unsigned int slowness(void);

/* The CPUs that we were started on, whatever we are pinned to since. */
int cpu_count(void);
int cpu_nth(int n);
void cpu_pin(int cpu);

int read_file(const char *path, char *buf, size_t size);
int write_file(const char *path, const char *text);

#endif

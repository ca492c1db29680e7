/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's barriers, bit operations and spinlock, as on x86-64. */

#define noinline	__attribute((noipa))
#define __maybe_unused	__attribute((unused))
#define likely(x)	__builtin_expect(!!(x), 1)
#define unlikely(x)	__builtin_expect(!!(x), 0)
#define READ_ONCE(x)	(*(volatile __typeof(x) *)&(x))
#define WRITE_ONCE(x, value)	(READ_ONCE(x) = (value))

#define barrier()	asm volatile("" ::: "memory")
#define cpu_relax()	asm volatile("pause" ::: "memory")
#define smp_mb() \
	asm volatile("lock addl $0, -132(%%rsp)" ::: "memory", "cc")
#define smp_wmb			barrier
#define smp_mb__after_atomic	barrier
#define smp_mb__before_atomic	barrier
#define smp_read_barrier_depends barrier

#define atomic_inc(p)		__atomic_fetch_add(p, 1, __ATOMIC_SEQ_CST)
#define atomic_dec(p)		__atomic_fetch_sub(p, 1, __ATOMIC_SEQ_CST)
#define test_bit(bit, p)	(READ_ONCE(*(p)) >> (bit) & 1)
#define set_bit(bit, p)		__atomic_fetch_or(p, BIT(bit), __ATOMIC_SEQ_CST)
#define clear_bit(bit, p) \
	__atomic_fetch_and(p, ~BIT(bit), __ATOMIC_SEQ_CST)
#define test_and_set_bit(bit, p) (!!(set_bit(bit, p) & BIT(bit)))
#define test_and_clear_bit(bit, p) (!!(clear_bit(bit, p) & BIT(bit)))

/* A queued spinlock without the queue: the first waiter is pending, and a
 * trylock does not get past it. Further waiters just try again.
 */
#define spinlock_t	union spinlock
#define LOCKED		1
#define PENDING		256

union spinlock {
	uint32_t word;
	uint16_t both;
	uint8_t locked;
};

#define spin_lock_init(lock)	((lock)->word = 0)
#define spin_is_locked(lock)	READ_ONCE((lock)->word)

/* These two are calls in the kernel as well. */
static __maybe_unused noinline bool spin_trylock(spinlock_t *lock)
{
	return !READ_ONCE(lock->word) &&
	       __sync_bool_compare_and_swap(&lock->word, 0, LOCKED);
}

static __maybe_unused noinline void spin_lock(spinlock_t *lock)
{
	if (likely(__sync_bool_compare_and_swap(&lock->word, 0, LOCKED)))
		return;
	while (__sync_fetch_and_or(&lock->word, PENDING) & PENDING)
		cpu_relax();
	while (READ_ONCE(lock->locked))
		cpu_relax();
	__atomic_store_n(&lock->both, LOCKED, __ATOMIC_RELEASE);
}

static inline void spin_unlock(spinlock_t *lock)
{
	__atomic_store_n(&lock->locked, 0, __ATOMIC_RELEASE);
}

/* SPDX-License-Identifier: GPL-2.0 */
/* The stand-in for barriers, atomics, locks, RCU and per-CPU data. */

#if defined(CONFIG_PREEMPT_RT) && defined(RUNS_UNDER_SEQLOCK)
#define OLD_REALTIME
#endif

#define access(op, p, a, b) machine(op, p, sizeof(*(p)), (u64)(a), (u64)(b))
#define plain(op)		machine(op, NULL, 0, 0, 0)

#define READ_ONCE(x)		((__typeof(x))access(OP_LOAD, &(x), -1, 0))
#define WRITE_ONCE(x, value)	access(OP_STORE, &(x), 0, value)
#define smp_store_release(p, value) access(OP_RELEASE, p, 0, value)
#define smp_load_acquire(p)	READ_ONCE(*(p))
#define smp_store_mb(x, value)	(WRITE_ONCE(x, value), plain(OP_MB))
#define smp_mb()		plain(OP_MB)
#define smp_wmb()		plain(OP_WMB)
#define smp_mb__before_atomic()	plain(OP_BEFORE_ATOMIC)
#define smp_mb__after_atomic()	plain(OP_AFTER_ATOMIC)
#define mb()			plain(OP_MB)
#define wmb()			plain(OP_WMB)
/* The machine makes loads in order. */
#define smp_rmb			nothing
#define smp_read_barrier_depends nothing
#define barrier			nothing

#define xchg(p, new)	((__typeof(*(p)))access(OP_SWAP_BITS, p, -1, new))
#define cmpxchg(p, old, new) ((__typeof(*(p)))access(OP_CMPXCHG, p, old, new))
#define try_cmpxchg(p, old, new) \
	({ __auto_type _o = *(old); (*(old) = cmpxchg(p, _o, new)) == _o; })

struct atomic { int counter; };
struct atomic_long { long counter; };

#define atomic_t		struct atomic
#define atomic_long_t		struct atomic_long
#define atomic_read(v)		READ_ONCE((v)->counter)
#define atomic_set(v, n)	WRITE_ONCE((v)->counter, n)
#define atomic_add(n, v)	access(OP_ADD, &(v)->counter, 0, n)
#define atomic_sub(n, v)	atomic_add(-(n), v)
#define atomic_inc(v)		atomic_add(1, v)
#define atomic_dec(v)		atomic_add(-1, v)
#define atomic_add_return(n, v) \
	((n) + (__typeof((v)->counter))					\
	 access(OP_FETCH_ADD, &(v)->counter, 0, n))
#define atomic_inc_return(v)	atomic_add_return(1, v)
#define atomic_dec_and_test(v)	(!atomic_add_return(-1, v))
#define atomic_dec_return(v)	atomic_add_return(-1, v)
#define atomic_or(bits, v)	access(OP_SET_BITS, &(v)->counter, bits, -1)
#define atomic_long_inc		atomic_inc
#define atomic_long_dec		atomic_dec
#define atomic_long_inc_return	atomic_inc_return
#define atomic_long_add		atomic_add
#define atomic_long_sub		atomic_sub
#define atomic_long_read	atomic_read
#define atomic_long_set		atomic_set
#define ATOMIC_INIT(n)		{ n }
#define ATOMIC_LONG_INIT	ATOMIC_INIT
#define ATOMIC64_INIT		ATOMIC_INIT
#define refcount_t		atomic_t
#define refcount_set		atomic_set
#define refcount_read		atomic_read
#define refcount_inc		atomic_inc
#define refcount_dec_and_test	atomic_dec_and_test

#define test_bit(n, p)		(!!access(OP_LOAD, p, BIT(n), 0))
#define __set_bit(n, p)		(*(p) |= BIT(n))
#define __clear_bit(n, p)	(*(p) &= ~BIT(n))
#define __test_and_set_bit(n, p) \
	({ bool _was = *(p) & BIT(n); __set_bit(n, p); _was; })

/* clear_bit() is fully ordered here. */
void *ordered_word;

/* The atomic bit operations are the tree's. The generic ones use these. */
#define atomic_long_or		atomic_or
#define atomic_long_andnot(bits, v)					\
	access((void *)(v) == ordered_word ? OP_SWAP_BITS : OP_SET_BITS, \
	       &(v)->counter, bits, 0)
#define atomic_long_fetch_or(bits, v) \
	access(OP_SWAP_BITS, &(v)->counter, bits, -1)
#define atomic_long_fetch_andnot(bits, v) \
	access(OP_SWAP_BITS, &(v)->counter, bits, 0)

/* Those of x86 use this, with the text of their assembly. */
#define x86_has(text, part)	__builtin_strstr(text, part)
#define x86_bit(text, p, bit) ({					\
	u64 _new = x86_has(text, "\"orb") || x86_has(text, "(bts)") ? bit : \
		   x86_has(text, "\"andb") || x86_has(text, "(btr)") ? 0 : \
		   unmodelled("this assembly");				\
	u64 _old;							\
	if (x86_has(text, "LOCK_PREFIX"))				\
		_old = access(OP_SWAP_BITS, p, bit, _new);		\
	else								\
		WRITE_ONCE(*(p), ((_old = READ_ONCE(*(p))) & ~bit) | _new); \
	!!(_old & bit);							\
})
#define GEN_BINARY_RMWcc(...) \
	x86_bit(#__VA_ARGS__, addr + BIT_WORD(nr), BIT_MASK(nr))

/* A softirq or a section with BHs disabled may or may not be an RCU reader. */
#define rcu_read_lock()		plain(OP_READ_LOCK)
#define rcu_read_unlock()	plain(OP_READ_UNLOCK)
#define local_bh_disable() \
	(this_softnet->bh_depth++, machine(OP_READ_LOCK, NULL, 0, true, 0))
#define local_bh_enable() \
	(this_softnet->bh_depth--, machine(OP_READ_UNLOCK, NULL, 0, true, 0))
#ifdef OLD_REALTIME
#define rcu_read_lock_bh()	rcu_read_lock()
#define rcu_read_unlock_bh()	rcu_read_unlock()
#else
#define rcu_read_lock_bh()	local_bh_disable()
#define rcu_read_unlock_bh()	local_bh_enable()
#endif
#define rcu_dereference(p)		READ_ONCE(p)
#define rcu_dereference_bh(p)		READ_ONCE(p)
#define rcu_dereference_rtnl(p)		READ_ONCE(p)
#define rcu_dereference_protected(p, c)	(p)
#define rcu_dereference_check(p, c)	READ_ONCE(p)
#define rcu_read_lock_held()		true
#define rcu_read_lock_bh_held()		in_softirq()
#define lockdep_is_held(lock)		true
#define rcu_access_pointer(p)		READ_ONCE(p)
#define rtnl_dereference(p)		(p)
#define rcu_assign_pointer(p, new)	smp_store_release(&(p), new)
#define RCU_INIT_POINTER(p, new)	WRITE_ONCE(p, new)
#define RCU_POINTER_INITIALIZER(p, new)	.p = new

static void run_softirqs(void);

#define synchronize_rcu() \
	(run_softirqs(), plain(OP_GRACE_START), plain(OP_GRACE_END))
#define synchronize_rcu_expedited()	synchronize_rcu()
#define call_rcu(head, function) \
	(in_softirq() ? unmodelled("call_rcu() with BHs disabled") : 0,	\
	 synchronize_rcu(), (function)(head))
#define cpu_relax()			plain(OP_POLL)
/* A bounded wait needs no more rounds to show both of its ends. */
#define QDISC_BYPASS_TRIES		2
#define yield()			(run_softirqs(), plain(OP_MB), cpu_relax())
#define msleep(ms)			yield()
#define schedule_timeout_uninterruptible(ticks) yield()
#define need_resched()			false
#define preempt_check_resched_rt	nothing

/* Interrupts are handled by a CPU that is otherwise idle. The others are only
 * checked for having them disabled where they must.
 */
#define local_irq_disable()		set_irqs_off(true)
#define local_irq_enable()		set_irqs_off(false)
#define local_irq_save(flags)	((flags) = irqs_disabled(), set_irqs_off(true))
#define local_irq_restore(flags)	set_irqs_off(flags)
#define irqs_disabled()			(this_softnet->irqs_off)

struct spinlock {
	short held;
	bool for_softirqs, is_tx_lock;
};

#ifdef OLD_REALTIME
#define softirqs_can_run()	false
#else
#define softirqs_can_run()	(!in_softirq() && !irqs_disabled())
#endif
#define take_lock(op, lock) ({						\
	spinlock_t *_l = (lock);					\
	if (softirqs_can_run() && _l->for_softirqs)			\
		fail(UNPROTECTED,					\
		     "a lock of the softirq is taken with BHs enabled", 0); \
	bool _busy = access(op, &_l->held, 0, 1);			\
	if (!_busy && _l->is_tx_lock)					\
		this_softnet->tx_lock = _l;				\
	_busy;								\
})
#define spin_unlock(lock) ({						\
	spinlock_t *_l = (lock);					\
	if (_l == this_softnet->tx_lock)				\
		this_softnet->tx_lock = NULL;				\
	access(OP_RELEASE, &_l->held, 1, 0);				\
})

#define spinlock_t		struct spinlock
#define __SPIN_LOCK_UNLOCKED(name) {}
#define DEFINE_SPINLOCK(name)	spinlock_t name
#define spin_lock_init(lock)	((lock)->held = 0)
#define spin_is_locked(lock)	READ_ONCE((lock)->held)
#define spin_lock(lock)		take_lock(OP_LOCK, lock)
#define spin_trylock(lock)	(!take_lock(OP_TRYLOCK, lock))
#define spin_lock_bh(lock)	(local_bh_disable(), spin_lock(lock))
#define spin_unlock_bh(lock)	(spin_unlock(lock), local_bh_enable())
#define spin_lock_irqsave(lock, flags)		spin_lock_bh(lock)
#define spin_unlock_irqrestore(lock, flags)	spin_unlock_bh(lock)

/* A count that only grew would make every state new, so it keeps one bit. */
struct seqcount { unsigned int sequence; };

/* Trees reach the count in a seqlock_t by three different paths. */
struct seqlock {
	union {
		unsigned int sequence;
		union {
			unsigned int sequence;
			struct seqcount seqcount;
		} seqcount;
	};
	spinlock_t lock;
};

#define seqcount_t		struct seqcount
#define SEQCNT_ZERO(name)	{}
#define seqcount_init		nothing
#define seqcount_acquire	nothing
#define seqcount_release	nothing
#define raw_read_seqcount(s)	READ_ONCE((s)->sequence)
#define raw_write_seqcount_begin(s) ((s)->sequence ^= 1, plain(OP_WMB))
#define raw_write_seqcount_end(s) (plain(OP_WMB), (s)->sequence ^= 1)
#define raw_write_seqcount_t_begin raw_write_seqcount_begin
#define do_raw_write_seqcount_begin raw_write_seqcount_begin
#define write_seqcount_begin	raw_write_seqcount_begin
#define write_seqcount_end	raw_write_seqcount_end
#define seqlock_t		struct seqlock
#define __SEQLOCK_UNLOCKED(name) {}
#define seqlock_init		nothing
#define try_write_seqlock(s) \
	(spin_trylock(&(s)->lock) && (write_seqcount_begin(&(s)->seqcount), 1))
#define write_seqlock(s) \
	(spin_lock(&(s)->lock), write_seqcount_begin(&(s)->seqcount))
#define write_sequnlock(s) \
	(write_seqcount_end(&(s)->seqcount), spin_unlock(&(s)->lock))
#ifdef OLD_REALTIME
#define net_seqlock_t		seqlock_t
#else
#define net_seqlock_t		seqcount_t
#endif

struct softnet_data {
	struct Qdisc *output_queue, **output_queue_tailp;
	struct sk_buff *completion_queue;
	long lists;	/* their sum when interrupts were last enabled */
	spinlock_t *tx_lock;	/* the one that this CPU holds */
	union { struct { bool more; } xmit, net_xmit; };
	bool softirq_pending, in_softirq, irqs_off;
	u8 bh_depth;
	MORE_softnet_data
};

extern char softnet_data_must_fit[LOCAL_SIZE - sizeof(struct softnet_data)];

struct softnet_data softnet_data;

#define this_softnet		((struct softnet_data *)machine_local)

static inline void set_irqs_off(bool off)
{
	struct softnet_data *sd = this_softnet;
	long lists = (long)sd->output_queue + 3 * (long)sd->output_queue_tailp +
		     5 * (long)sd->completion_queue;

	if (!sd->irqs_off && lists != sd->lists)
		fail(UNPROTECTED,
		     "a softnet_data list was changed with interrupts on", 0);
	sd->lists = lists;
	sd->irqs_off = off;
}

static inline void raise_tx_softirq(void)
{
	if (!irqs_disabled())
		fail(UNPROTECTED,
		     "raise_softirq_irqoff() is called with interrupts on", 0);
	if (*this_softnet->output_queue_tailp)
		fail(CRASHED, "the list of scheduled qdiscs has no end", 0);
	this_softnet->softirq_pending = true;
}

#define raise_softirq_irqoff(n)	raise_tx_softirq()
#define current			this_softnet
#define in_hardirq()		false
#define in_irq()		false
#define in_interrupt()		in_softirq()
#define preemptible()		softirqs_can_run()
#define in_serving_softirq()	(this_softnet->in_softirq)
#define in_softirq()		(this_softnet->bh_depth)
#define smp_processor_id()	machine_cpu
#define raw_smp_processor_id()	machine_cpu
#define for_each_possible_cpu(cpu) for (cpu = 0; cpu < CPUS; cpu++)
#define per_cpu_ptr(p, cpu) \
	((__typeof(&*(p)))((char *)(p) + (cpu) * PER_CPU_SIZE))
#define in_softnet(p)		((size_t)((char *)(p) - (char *)&softnet_data))
#define this_cpu_ptr(p)							\
	(in_softnet(p) < sizeof(softnet_data) ?				\
	 (__typeof(&*(p)))(machine_local + in_softnet(p)) :		\
	 per_cpu_ptr(p, machine_cpu))
#define this_cpu_add(x, n)	(*this_cpu_ptr(&(x)) += (n))
#define this_cpu_sub(x, n)	this_cpu_add(x, -(n))
#define this_cpu_inc(x)		this_cpu_add(x, 1)
#define this_cpu_dec(x)		this_cpu_add(x, -1)
#define __this_cpu_add		this_cpu_add
#define __this_cpu_sub		this_cpu_sub
#define __this_cpu_inc		this_cpu_inc
#define __this_cpu_dec		this_cpu_dec
#define __this_cpu_read(x)	(*this_cpu_ptr(&(x)))
#define this_cpu_read		__this_cpu_read
#define __this_cpu_write(x, n)	(*this_cpu_ptr(&(x)) = (n))
#define DEFINE_PER_CPU(type, name) \
	type name##_of[CPUS][PER_CPU_SIZE / sizeof(type)] __attribute((used)); \
	extern type name __asm(#name "_of")

/* SPDX-License-Identifier: GPL-2.0 */
/* What tools/extract puts in place of code that cannot touch the protocol. */

#define stub(name)		(use_stub(name), 0)

/* The object must still exist, and so must all that the value is made of. */
#define unread_store(name, object, value) ({				\
	volatile __typeof(((void)0, (value))) _unread = (value);	\
	if (object)							\
		access(OP_LOAD, (const char *)(object), 0, 0);		\
	stub("stores to " name);					\
})

/* It still completes an smp_mb__before_atomic() or smp_mb__after_atomic(). */
#define unread_atomic(name, object, value) \
	(unread_store(name, object, value), atomic_add(0, &never_changed))

atomic_t never_changed;

/* A warning about a value that is made up. */
#define WARN_MUTED(x, ...)	((x) && stub("a warning"))

/* The linker defines these. */
extern char __executable_start[], _end[];

/* A number, a string, or a pointer to what the stand-in knows nothing of. */
#define is_inert(x) _Generic((x), OPAQUE_TYPES				\
	char *: true, const char *: true, long *: true,			\
	default: (long)(x) - (long)__executable_start + 0UL >=		\
		 _end - __executable_start)
#define all_inert(zero, a, b, c, d, e, f, g, h, ...)			\
	(is_inert(a) && is_inert(b) && is_inert(c) && is_inert(d) &&	\
	 is_inert(e) && is_inert(f) && is_inert(g) && is_inert(h) &&	\
	 sizeof((long[]){ __VA_ARGS__ }) <= 9 * sizeof(long))

/* A function that is defined elsewhere may do anything with a pointer. */
#define stub_call(name, ...)						\
	(all_inert(0, ##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0) ?	\
	 stub(name) : unmodelled(name ", which is given a pointer"))

/* Its prototype says that it only reads. */
#define stub_reader(name, ...) \
	({ volatile long _unread[] = { 0, ##__VA_ARGS__ }; stub(name); })

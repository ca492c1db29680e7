/* SPDX-License-Identifier: GPL-2.0 */
/* CPUs with store buffers. A store waits in its CPU's buffer, in order, where
 * only that CPU can see it. A barrier or a value-returning atomic waits for the
 * buffer to drain. That is x86, but for two things that are weaker, as on
 * arm64: set_bit() and clear_bit() are buffered too, and a failed trylock is a
 * plain load.
 */
#define CPUS	3
#define DEPTH	3

mtype = {
	LOCK, FENCED, SCHED, MISSED, DRAINING, DEACTIVATED, ATTACHED, STOPPED, TAIL
};

typedef Buffer {
	mtype what[DEPTH];
	byte value[DEPTH];
	byte used
};

byte mem[10];
Buffer buf[CPUS];

#define drained		(buf[me].used == 0)
#define holds(i, v)	(buf[me].what[i] == v)
#define load(v)		(holds(2, v) -> buf[me].value[2] : \
			 (holds(1, v) -> buf[me].value[1] : \
			  (holds(0, v) -> buf[me].value[0] : mem[v])))

/* A line of the counterexample. printm() cannot be used in a d_step, so a
 * variable is printed as @NUMBER, and init prints the key.
 */
#define say(text)	printf("%d\t", me); printf(text); printf("\n")
#define show(text, v, x) \
	printf("%d\t", me); printf(text); printf("@%d = %d\n", v, x)
#define check(good, text) \
	if :: !(good) -> say(text); assert(false) :: else fi

inline append(v, x)
{
	buf[me].what[buf[me].used] = v;
	buf[me].value[buf[me].used] = x;
	buf[me].used++
}

inline store(v, x)
{
	d_step { buf[me].used < DEPTH; append(v, x); show("store ", v, x) }
}

/* These leave their result in r. */
inline read(v)
{
	d_step { r = load(v); show("load ", v, r) }
}

inline exchange(v, x)
{
	d_step { drained; r = mem[v]; mem[v] = x; show("atomically ", v, x) }
}

inline trylock()
{
	if
	:: d_step { load(LOCK); r = 0; say("trylock fails") }
	:: d_step { drained && !mem[LOCK]; mem[LOCK] = 1; r = 1; say("trylock") }
	fi
}

inline lock()
{
	d_step { drained && !mem[LOCK]; mem[LOCK] = 1; say("lock") }
}

inline barrier_unless(missing)
{
	missing || drained
}

active proctype memory()
{
	byte me;

end:	do
	:: atomic {
		if
		:: buf[0].used -> me = 0
		:: buf[1].used -> me = 1
		:: buf[2].used -> me = 2
		fi;
		d_step {
			mem[buf[me].what[0]] = buf[me].value[0];
			show("  all see ", buf[me].what[0], buf[me].value[0]);
			buf[me].what[0] = buf[me].what[1];
			buf[me].what[1] = buf[me].what[2];
			buf[me].what[2] = 0;
			buf[me].value[0] = buf[me].value[1];
			buf[me].value[1] = buf[me].value[2];
			buf[me].value[2] = 0;
			buf[me].used--;
			me = 0
		}
	}
	od
}

/* SPDX-License-Identifier: GPL-2.0 */
/* The protocol of 7.3 with patches/net and patches/net-next. WITHOUT names a
 * fix to leave out: N2, N3 or N4.
 */
#define old_bitops false
#include "machine.pml"
#include "qdisc.pml"

#define flagged		(load(MISSED) || load(DRAINING))

bool no_flush, no_mb_activate, no_mb_sched;

inline switches()
{
	c_code {
		now.no_flush = without("N2");
		now.no_mb_activate = without("N3");
		now.no_mb_sched = without("N4");
	}
}

inline run_end()
{
	store(LOCK, 0);
	drained;
	read(MISSED);
	if :: r -> schedule() :: else fi
}

inline clear_flags()
{
	store(MISSED, 0);
	store(DRAINING, 0)
}

inline drain()
{
	do
	:: dequeue();
	   if
	   :: packet ->
		transmit();
		d_step { quota++; again = false }
		if :: r || quota == QUOTA -> store(MISSED, 1); break :: else fi
	   :: !packet && stopped ->
		/* qdisc_maybe_clear_missed() */
		store(MISSED, 0);
		drained;
		read(STOPPED);
		if :: r -> store(DRAINING, 1) :: else -> store(MISSED, 1) fi;
		break
	   :: else ->
		if :: again || !flagged -> break :: else fi;
		clear_flags();
		d_step { drained; again = true }
	   fi
	od
}

inline qdisc_run()
{
	trylock();
	if
	:: !r ->
		test_and_set(MISSED);
		if :: !r -> trylock() :: else -> r = 0 fi
	:: else
	fi;
	if :: r -> drain(); run_end() :: else fi
}

inline send()
{
	if :: !flagged && !load(STOPPED) -> trylock() :: else -> r = 0 fi;
	if
	:: r ->
		if
		:: flagged -> enqueue(); r = 1
		:: else ->
			transmit();
			if :: r -> store(MISSED, 1); r = 0 :: else -> r = flagged fi
		fi;
		if :: r -> drain() :: else fi;
		run_end()
	:: else ->
		enqueue();
		qdisc_run()
	fi
}

inline softirq()
{
	read(DEACTIVATED);
	store(SCHED, 0);
	if :: r :: else -> barrier_unless(no_mb_sched); qdisc_run() fi
}

inline reset()
{
	purge();
	clear_flags()
}

inline flush()
{
	lock();
	if
	:: no_flush -> reset(); store(LOCK, 0)
	:: else -> purge(); store(DRAINING, 0); run_end()
	fi
}

inline activate()
{
	barrier_unless(no_mb_activate);
	if :: flagged -> read(STOPPED) :: else -> r = 1 fi;
	if :: !r -> schedule() :: else fi
}

#include "cpus.pml"

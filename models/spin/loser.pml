/* SPDX-License-Identifier: GPL-2.0 */
/* The protocol of patches/5.10-speed and patches/net-next-speed: the loser of
 * the trylock pays. WITHOUT is "old-bitops" for the second, or names a part to
 * take out of the first.
 */
bool old_bitops;

#include "machine.pml"
#include "qdisc.pml"

bool no_schedule, no_wait, no_mb_enqueue, no_mb_sched, no_recheck;

inline switches()
{
	c_code {
		now.old_bitops = !without("old-bitops");
		now.no_schedule = without("schedule");
		now.no_wait = without("wait");
		now.no_mb_enqueue = without("mb-enqueue");
		now.no_mb_sched = without("mb-sched");
		now.no_recheck = without("recheck");
	}
}

inline drain_and_unlock()
{
	do
	:: dequeue();
	   if :: !packet -> break :: else fi;
	   transmit();
	   quota++;
	   if :: r || quota == QUOTA -> schedule(); break :: else fi
	od;
	store(LOCK, 0)
}

/* With the lock held and the qdisc not empty, 7.3 enqueues and runs at once,
 * where 5.10 unlocks first.
 */
inline send()
{
	if :: !load(STOPPED) -> trylock() :: true -> r = 0 fi;
	if
	:: r && (looks_empty || no_recheck) ->
		transmit();
		if :: r -> schedule() :: else fi;
		store(LOCK, 0)
	:: else ->
		if :: r && old_bitops -> store(LOCK, 0); r = 0 :: else fi;
		enqueue();
		if :: !r -> trylock() :: else fi;
		if
		:: r -> drain_and_unlock()
		:: !r && !no_schedule -> barrier_unless(no_mb_enqueue); schedule()
		:: else
		fi
	fi
}

inline softirq()
{
	read(DEACTIVATED);
	if
	:: r -> r = 0
	:: !r && no_wait -> trylock()
	:: else -> lock(); r = 1
	fi;
	store(SCHED, 0);
	if :: r -> barrier_unless(no_mb_sched); drain_and_unlock() :: else fi
}

inline flush()
{
	lock();
	purge();
	store(LOCK, 0)
}

inline reset()
{
	purge()
}

inline activate()
{
	drained;
	if :: !old_bitops && !looks_empty -> read(STOPPED) :: else -> r = 1 fi;
	if :: !r -> schedule() :: else fi
}

#include "cpus.pml"

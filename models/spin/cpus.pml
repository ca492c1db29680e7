/* SPDX-License-Identifier: GPL-2.0 */
/* What the CPUs do, in any order: send, run their softirq, and take the
 * interrupt that wakes the queue. The last one may do one piece of admin.
 *
 * A protocol's file defines switches(), send(), softirq(), flush(), reset(),
 * and activate(), and includes this one last.
 */
#define FUTILE_LIMIT	3

/* A stale MISSED is harmless, and must not hide what a mutant does with it. */
#ifndef worse_to_come
#define worse_to_come	false
#endif

#define DOWN		1	/* deactivate and reset */
#define DOWN_EARLY	2	/* as in early 4.19: reset before, and after */
#define RESIZE		3	/* deactivate, and keep the backlog */
#define FLUSH		4

byte packets[CPUS], admin;
bool in_rcu[CPUS], busy[CPUS];

#define others_busy	(busy[(me + 1) % CPUS] || busy[(me + 2) % CPUS])

inline enter()
{
	busy[me] = true;
	in_rcu[me] = true
}

/* Two softirqs can keep handing a run to each other, by bad luck. So only one
 * that has the qdisc to itself counts as futile.
 */
inline leave()
{
	d_step {
		busy[me] = false;
		in_rcu[me] = false;
		futile = (in_softirq && !others_busy -> futile : 0);
		check(futile < FUTILE_LIMIT, "FAULT: the softirq loops");
		r = 0; packet = 0; quota = 0;
		stopped = false; again = false; in_softirq = false
	}
}

inline deactivate()
{
	if :: admin == DOWN_EARLY -> lock() :: else fi;
	store(DEACTIVATED, 1);
	store(ATTACHED, 0);
	if :: admin == DOWN_EARLY -> reset(); store(LOCK, 0) :: else fi;

	drained;
	!in_rcu[0] && !buf[0].used;
	d_step { !in_rcu[1] && !buf[1].used; say("the grace period is over") }
	if :: admin == DOWN -> lock(); reset(); store(LOCK, 0) :: else fi;

	/* some_qdisc_is_busy() reads the one, and then the other. */
	drained && !mem[LOCK];
	!mem[SCHED];
	if :: admin == DOWN_EARLY -> reset() :: else fi;
	d_step {
		drained;
		gone = true;
		say("dev_deactivate() returns");
		check(admin == RESIZE || !mem[MISSED] || worse_to_come,
		      "FAULT: a reset qdisc is owed a run")
	}
}

proctype cpu(byte me)
{
	bool stopped, again, in_softirq;
	byte r, packet, quota, sent;

end:	do
	:: d_step {
		sent < packets[me];
		enter();
		futile = 0;
		sent++;
		packet = 10 * (me + 1) + sent;
		printf("%d\tsend %d\n", me, packet);
		r = load(ATTACHED)
	   }
	   if :: r -> send() :: else fi;
	   leave()
	:: d_step {
		pending[me];
		enter();
		pending[me] = false;
		in_softirq = true;
		futile++;
		say("net_tx_action()")
	   }
	   softirq();
	   leave()
	:: d_step {
		mem[STOPPED] && drained && (packets[me] || me < 2);
		enter();
		mem[STOPPED] = 0;
		say("the driver wakes the queue")
	   }
	   read(ATTACHED);
	   if :: r -> schedule() :: else fi;
	   leave()
	:: d_step { me == 2 && admin == FLUSH; busy[me] = true; admin = 0 }
	   flush();
	   leave()
	:: me == 2 && admin && admin != FLUSH ->
	   deactivate();
	   d_step { gone = false; say("dev_activate()") }
	   store(DEACTIVATED, 0);
	   store(ATTACHED, 1);
	   activate();
	   admin = 0;
	   leave()
	od
}

init
{
	byte me;

	atomic {
		for (me : 1 .. 9) {
			printf("@%d\t", me); printm(me); printf("\n")
		}
		me = 0;
		c_code {
			int i;

			for (i = 0; i < 3; i++)
				now.packets[i] = getenv("PACKETS")[2 * i] - '0';
			now.stops = number("STOPS");
			now.admin = is("ADMIN", "down") ? 1 :
				    is("ADMIN", "down-early") ? 2 :
				    is("ADMIN", "resize") ? 3 :
				    is("ADMIN", "flush") ? 4 : 0;
		};
		switches();
		mem[ATTACHED] = 1;
		run cpu(0); run cpu(1); run cpu(2)
	}
	timeout;
	check(!queued, "FAULT: all is at rest, and a packet is stranded");
	check(!busy[0] && !busy[1] && !busy[2] && !admin, "FAULT: deadlock")
}

/* SPDX-License-Identifier: GPL-2.0 */
/* What all protocols share: one ring, one requeued packet, and a driver.
 * Packet 12 is the second of CPU 0, and 21 the first of CPU 1.
 */
#define QUOTA	2

/* The bounds and switches come from the environment of the verifier. */
c_decl {
	\#define number(name)	atoi(getenv(name))
	\#define is(name, value)	(!strcmp(getenv(name), value))
	\#define switched(name)	is("SWITCH", name)
}

byte ring[6], head, tail, requeued;
byte newest[CPUS];	/* of each sender, that the driver has taken */
byte stops;		/* that the driver has left */
byte futile;		/* softirqs in a row that nothing came of */
bool pending[CPUS];	/* the qdisc is on this CPU's list */
bool gone;		/* dev_deactivate() has returned */

#define queued		(head < tail || requeued)
#define looks_empty	(head == load(TAIL) && !requeued)

/* The producer lock: the last packet is visible before the next is put in. */
inline enqueue()
{
	d_step {
		drained && mem[TAIL] == tail;
		ring[tail] = packet;
		tail++;
		append(TAIL, tail);
		printf("%d\tenqueue %d: store TAIL = %d\n", me, packet, tail);
		packet = 0
	}
}

/* Leaves packet 0 if there is none, and stopped set if that is why. */
inline dequeue()
{
	d_step {
		check(!gone, "FAULT: a dequeue after deactivation");
		stopped = load(STOPPED);
		if :: stopped -> say("dequeue: the queue is stopped") :: else fi
	}
	d_step {
		if
		:: !stopped && requeued -> packet = requeued; requeued = 0
		:: !stopped && !requeued && head < load(TAIL) ->
			packet = ring[head]; ring[head] = 0; head++
		:: else
		fi;
		if :: !stopped && !packet -> say("dequeue: empty") :: else fi
	}
}

inline take()
{
	printf("%d\tthe driver takes %d\n", me, packet);
	check(!gone, "FAULT: a packet leaves after deactivation");
	check(packet > newest[packet / 10 - 1], "FAULT: it was overtaken");
	newest[packet / 10 - 1] = packet;
	packet = 0
}

inline stop()
{
	stops--;
	mem[STOPPED] = 1;
	say("the driver stops the queue")
}

/* Leaves r set if the packet was refused, and is requeued. */
inline transmit()
{
	atomic {
		drained;
		if
		:: take()
		:: stops -> take(); stop()
		:: stops -> say("NETDEV_TX_BUSY"); stop()
		fi;
		r = packet > 0;
		requeued = packet;
		packet = 0;
		futile = 0
	}
}

inline purge()
{
	d_step {
		say("drop what is queued");
		do
		:: head < load(TAIL) -> ring[head] = 0; head++
		:: else -> break
		od;
		requeued = 0
	}
}

/* Before 2022 the generic test_and_set_bit() returns early if the bit is set. */
inline test_and_set(v)
{
	if
	:: old_bitops -> read(v)
	:: else -> r = 0
	fi;
	if :: !r -> exchange(v, 1) :: else fi
}

inline schedule()
{
	if
	:: !old_bitops && load(DEACTIVATED)
	:: else ->
		test_and_set(SCHED);
		d_step {
			if :: !r -> pending[me] = true; say("raise NET_TX") :: else fi;
			r = 0
		}
	fi
}

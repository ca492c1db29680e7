// SPDX-License-Identifier: GPL-2.0
/* Pinned threads, one a sender, that start each round at the same moment. The
 * thread that starts them is sender 0, and the judge between rounds.
 */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "dev.h"
#include "isolate.h"
#include "race.h"
#include "rest.h"

#include <linux/futex.h>

#define SPIN_SECONDS	0.002
/* More than two vCPUs may well be more than the host has cores. */
#define CROWD_SECONDS	0.00005
#define AWAIT_SECONDS	0.05
#define MAX_BRAKES	32
#define BRAKE_FACTOR	5

int sender_count;

static struct {
	alignas(CACHE_LINE) unsigned int arrived;
	unsigned int generation, asleep;
} gate;

static void (*action)(struct sender *s);
static unsigned long left_before;
static bool polite, overlapped;

static void gate_sleep(unsigned int generation)
{
	__atomic_add_fetch(&gate.asleep, 1, __ATOMIC_SEQ_CST);
	while (__atomic_load_n(&gate.generation, __ATOMIC_SEQ_CST) ==
	       generation)
		syscall(SYS_futex, &gate.generation, FUTEX_WAIT_PRIVATE,
			generation, NULL);
	__atomic_sub_fetch(&gate.asleep, 1, __ATOMIC_SEQ_CST);
}

/* A barrier. Spinning lets all leave it together. Sleeping after a while
 * gives the CPU to ksoftirqd, or the host's to a vCPU that we wait for.
 */
static void gate_pass(void)
{
	double patience = sender_count > 2 ? CROWD_SECONDS : SPIN_SECONDS;
	unsigned int generation = load(&gate.generation), spins = 0;
	double since = 0;

	if (__atomic_add_fetch(&gate.arrived, 1, __ATOMIC_SEQ_CST) ==
	    (unsigned int)sender_count) {
		store(&gate.arrived, 0);
		__atomic_add_fetch(&gate.generation, 1, __ATOMIC_SEQ_CST);
		if (__atomic_load_n(&gate.asleep, __ATOMIC_SEQ_CST))
			syscall(SYS_futex, &gate.generation, FUTEX_WAKE_PRIVATE,
				INT_MAX);
		return;
	}
	while (load(&gate.generation) == generation) {
		if (polite)
			sched_yield();
		else if (++spins % 4096)
			continue;
		if (!since)
			since = now();
		else if (now() - since > patience)
			gate_sleep(generation);
	}
}

static void take_part(struct sender *s)
{
	gate_pass();
	action(s);
	gate_pass();
}

static void *sender_thread(void *arg)
{
	struct sender *s = arg;

	cpu_pin(s->cpu);
	for (;;)
		take_part(s);
	return NULL;
}

/* Call it after dev_open() and wire_open(). */
void race_start(int count, enum protocol protocol)
{
	pthread_t thread;
	int id;

	sender_count = count;
	polite = count > cpu_count();
	sender_open(KICKER, PROTO_PACKET);
	cpu_pin(senders[KICKER].cpu);
	expect_traffic();
	for (id = 0; id < count; id++)
		sender_open(id, protocol);
	for (id = 1; id < count; id++) {
		errno = pthread_create(&thread, NULL, sender_thread,
				       &senders[id]);
		must(-!!errno, "pthread_create");
	}
}

/* Every sender does @act at once. Returns when all have. */
void race_round(void (*act)(struct sender *s))
{
	action = act;
	left_before = wire.total;
	take_part(&senders[0]);
	store(&report->rounds, report->rounds + 1);
}

void race_wait_asleep(void)
{
	while ((int)load(&gate.asleep) < sender_count - 1)
		sleep_ms(1);
}

/* Sends as fast as it can. With @retry a refused frame is sent again, as a CAN
 * sender does on ENOBUFS; without, it counts as one of @frames.
 */
void race_flood(struct sender *s, unsigned int frames, bool retry)
{
	unsigned long others = all_tries() - s->tries;

	while (frames) {
		if (sender_send(s) || !retry)
			frames--;
		else
			sched_yield();
		if (s->tries % 64 == 0)
			wire_poll();
	}
	if (all_tries() - s->tries != others)
		store(&overlapped, true);
}

/* Has one sender sent while another flooded, since the last call? */
bool race_flood_overlapped(void)
{
	return __atomic_exchange_n(&overlapped, false, __ATOMIC_ACQ_REL);
}

/* Spins until this many frames have left in this round. It gives up in the end,
 * and leaves a frame that does not come to the judge.
 */
void race_await(unsigned long frames)
{
	double since = now();

	while (load(&wire.total) - left_before < frames &&
	       now() - since < AWAIT_SECONDS)
		wire_poll();
}

/* The kernel picks a tx queue by the flow's hash: finds a port for each. */
static unsigned int survey_queues(__u16 *ports)
{
	int wanted = dev.queues < MAX_SENDERS ? dev.queues : MAX_SENDERS;
	struct sender *kicker = &senders[KICKER];
	unsigned long long known = 0;
	int found = 0, i;

	wire_show_queue(true);
	for (i = 0; i < 512 && found < wanted; i++) {
		kicker->port = FIRST_PORT + i;
		sender_send(kicker);
		settle();
		if (known & 1ULL << wire.last_queue)
			continue;
		known |= 1ULL << wire.last_queue;
		ports[found++] = kicker->port;
	}
	wire_show_queue(false);
	if (found < 2)
		skip("every flow goes to one tx queue");
	note("%d of %d tx queues in use", found, dev.queues);
	return found;
}

/* Sender n takes the queue @first + n * @stride. Call it at rest. */
void race_spread_queues(unsigned int first, unsigned int stride)
{
	static __u16 ports[MAX_SENDERS];
	static unsigned int queues;
	int id;

	if (!queues)
		queues = survey_queues(ports);
	for (id = 0; id < sender_count; id++)
		senders[id].port = ports[(first + id * stride) % queues];
	senders[KICKER].port = senders[0].port;
}

static double fastest_send(void)
{
	double best = 1, took;
	int i;

	for (i = 0; i < 32; i++) {
		took = now();
		sender_send(&senders[KICKER]);
		took = now() - took;
		if (took < best)
			best = took;
		settle();
	}
	return best;
}

/* Slows dequeueing down, until one sender can pile up a backlog behind the
 * other. A device that is as fast as the CPU never has one.
 */
void race_brake(void)
{
	double before = fastest_send(), after = 0;
	int i;

	for (i = 0; i < MAX_BRAKES && after < before * BRAKE_FACTOR; i++) {
		wire_add_brake();
		after = fastest_send();
	}
	note("a send takes %.1f us, and %.1f us braked", before * 1e6,
	     after * 1e6);
}

// SPDX-License-Identifier: GPL-2.0
/* usage: harness THREADS MILLISECONDS [MPPS | full-bql | full-ring]
 *
 * Pinned threads send through a tree's own code: as fast as they can, at the
 * given rate in all, or into a link that is too slow. On the fast link, every
 * second slice of the time goes without a qdisc. Prints a metric and its value
 * on each line. These are medians of the slices, so that it does not matter if
 * the host takes a core away now and then.
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "lib/util.h"

#include "cpu.h"

#define SLICE_NS	500000
#define PAUSE_NS	60000
#define MAX_SLICES	4000
#define WARM_UP_SLICES	2
#define STUCK_SECONDS	5
#define HOPS		50
/* Cores that need longer than this to pass a cache line share no cache. */
#define FAR_NS		80

struct series {
	int count;
	double value[MAX_SLICES];
};

static struct cpu all[MAX_THREADS];
static double ticks_per_ns;
static int threads;

/* The first thread leads, and the others follow it from stage to stage. */
static struct slice slice ____cacheline_aligned;
static int stage ____cacheline_aligned, arrived ____cacheline_aligned;

static int ball ____cacheline_aligned;

/* The first two threads take turns with a cache line. Returns one way's ns. */
static double play_ball(int id)
{
	u64 start = 0;
	int i;

	for (i = id; i < 2 * HOPS; i += 2) {
		while (load(&ball) % (2 * HOPS) != i)
			;
		start = i == 2 ? ticks() : start;
		store(&ball, ball + 1);
	}
	return (ticks() - start) / ticks_per_ns / (2 * HOPS - 4);
}

static void enter(struct cpu *cpu)
{
	if (cpu_pin(cpu_nth(cpu->id)))
		err(EXIT_FAILURE, "cannot pin a thread");
	memset(&cpu->seen, 0, sizeof(cpu->seen));
	cpu->random = cpu->id + 1;
	seen = &cpu->seen;
	path_enter_cpu(cpu->id);
}

static void *follow(void *arg)
{
	struct cpu *cpu = arg;
	int mine;

	enter(cpu);
	for (mine = 1;; mine++) {
		add(&arrived, 1);
		while (load(&stage) < mine)
			cpu_serve(cpu, 0);
		if (cpu->id == 1)
			play_ball(1);
		cpu_send(cpu, &slice);
	}
	return NULL;
}

static void wait_for_followers(void)
{
	while (load(&arrived) < (stage + 1) * (threads - 1))
		cpu_serve(all, ticks());
}

static bool is_in_flight(void)
{
	int id, i;

	for (id = 0; id < threads; id++)
		for (i = 0; i < WINDOW; i++)
			if (READ_ONCE(all[id].skbs[i].in_flight))
				return true;
	return false;
}

/* A kernel may strand a packet, so this does not trust it to run its qdisc. */
static void drain(void)
{
	double end = now() + STUCK_SECONDS;

	while (is_in_flight()) {
		if (nic_is_idle())
			__netif_schedule(txq.qdisc);
		cpu_serve(all, ticks());
		if (now() > end)
			errx(EXIT_FAILURE, "a packet does not come through");
	}
}

struct tally {
	double packets, busy_ns, softirqs, hop_ns;
};

static struct tally run_slice(bool qdisc)
{
	u32 stamps[MAX_THREADS];
	struct tally sum = {};
	int id;

	wait_for_followers();
	drain();
	for (id = 0; id < threads; id++) {
		all[id].seen.packets = 0;
		all[id].softirqs = 0;
		stamps[id] = all[id].seen.latencies;
	}
	slice.qdisc = qdisc;
	slice.start = ticks() + PAUSE_NS * ticks_per_ns;
	slice.end = slice.start + SLICE_NS * ticks_per_ns;
	add(&stage, 1);
	sum.hop_ns = threads > 1 ? play_ball(0) : 0;
	cpu_send(all, &slice);
	while (load(&arrived) < (stage + 1) * (threads - 1))
		cpu_relax();

	for (id = 0; id < threads; id++) {
		sum.packets += READ_ONCE(all[id].seen.packets);
		sum.softirqs += READ_ONCE(all[id].softirqs);
		/* Stamps cost the same in both, but only one kind counts. */
		if (!qdisc)
			all[id].seen.latencies = stamps[id];
		sum.busy_ns += all[id].busy / ticks_per_ns;
	}
	return sum;
}

static int compare(const void *a, const void *b)
{
	return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

static double quantile(double *values, int count, double share)
{
	qsort(values, count, sizeof(*values), compare);
	return values[(int)(share * count)];
}

static void note(struct series *series, double value)
{
	series->value[series->count++] = value;
}

static double median(struct series *series)
{
	return quantile(series->value, series->count, 0.5);
}

static void print_latency(void)
{
	static double us[MAX_THREADS * MAX_LATENCIES];
	int count = 0, id;
	u32 i;

	for (id = 0; id < threads; id++)
		for (i = 0; i < all[id].seen.latencies; i++)
			us[count++] = all[id].seen.latency[i] /
				      ticks_per_ns / 1e3;
	if (count)
		printf("p99-us\t%.5g\n", quantile(us, count, 0.99));
}

struct results {
	struct series rate, cpu, softirqs, limit, cost, hop;
};

static void print_results(struct results *r, enum link link)
{
	if (threads > 1)
		printf("hop-ns\t%.5g\n", median(&r->hop));
	printf("ns/packet\t%.5g\n", 1e3 / median(&r->rate));
	printf("Mpps\t%.5g\n", median(&r->rate));
	printf("cpu-ns/packet\t%.5g\n", median(&r->cpu));
	print_latency();
	if (link != FAST_LINK) {
		printf("softirqs/packet\t%.5g\n", median(&r->softirqs));
		return;
	}
	printf("qdisc-ns/packet\t%.5g\n", median(&r->cost));
	if (!slice.gap)
		printf("no-qdisc-Mpps\t%.5g\n", median(&r->limit));
}

/* A host may move a core further away at any time. Only the slices of the more
 * common distance count.
 */
static void measure(int slices, enum link link)
{
	double end = now() + STUCK_SECONDS;
	static struct results near, far;
	struct tally with, without;
	struct results *r;

	while (slices > 0 && now() < end) {
		with = run_slice(true);
		without = link == FAST_LINK ? run_slice(false) : with;
		if (!with.packets || !without.packets)
			continue;
		slices--;
		r = with.hop_ns > FAR_NS ? &far : &near;
		note(&r->hop, with.hop_ns);
		note(&r->rate, with.packets * 1e3 / SLICE_NS);
		note(&r->cpu, with.busy_ns / with.packets);
		note(&r->softirqs, with.softirqs / with.packets);
		note(&r->limit, without.packets * 1e3 / SLICE_NS);
		note(&r->cost, with.busy_ns / with.packets -
			       without.busy_ns / without.packets);
	}
	r = far.rate.count > near.rate.count ? &far : &near;
	if (!r->rate.count)
		errx(EXIT_FAILURE, "no packet came through");
	if (r == &far)
		puts("far");
	print_results(r, link);
}

static void calibrate(void)
{
	double since = now();
	u64 first = ticks();

	while (now() - since < 0.001)
		;
	ticks_per_ns = (ticks() - first) / ((now() - since) * 1e9);
}

int main(int argc, char **argv)
{
	int slices = argc > 2 ? atoi(argv[2]) : 0, id;
	const char *offer = argc > 3 ? argv[3] : "";
	enum link link = FAST_LINK;
	pthread_t thread;

	threads = argc > 1 ? atoi(argv[1]) : 0;
	if (threads < 1 || threads > MAX_THREADS || threads > cpu_count() ||
	    slices < 1 || slices > MAX_SLICES)
		errx(2, "usage: harness THREADS MILLISECONDS [LOAD], %s",
		     "with a CPU for each thread");
	calibrate();
	if (!strcmp(offer, "full-bql"))
		link = FULL_BQL;
	else if (!strcmp(offer, "full-ring"))
		link = FULL_RING;
	else if (atof(offer) > 0)
		slice.gap = threads * 1e3 / atof(offer) * ticks_per_ns;

	path_create();
	nic_open(link, INTERRUPT_NS * ticks_per_ns);
	for (id = 1; id < threads; id++) {
		all[id].id = id;
		if (pthread_create(&thread, NULL, follow, &all[id]))
			errx(EXIT_FAILURE, "cannot start a thread");
	}
	enter(all);
	for (id = 0; id < WARM_UP_SLICES; id++)
		run_slice(true);
	wait_for_followers();
	drain();
	for (id = 0; id < threads; id++)
		all[id].seen.latencies = 0;
	measure(slices, link);
	return EXIT_SUCCESS;
}

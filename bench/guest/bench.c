// SPDX-License-Identifier: GPL-2.0
/* usage: bench BENCHMARK, in a guest; or bench sink PORT, at the far end.
 *
 * A benchmark prints "@sample", its name, a point, a metric and a value, with
 * tabs between, for each thing that it measures.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

/* This one is in the kernel: see bench/uml/loads.c. */
static void bench_uml(void)
{
	static char samples[65536];

	must(read_file("/proc/qdisc_bench", samples, sizeof(samples)), "run");
	fputs(samples, stdout);
}

static const struct benchmark {
	const char *name;
	void (*run)(void);
} benchmarks[] = {
	{ "exact", bench_exact },
	{ "latency", bench_latency },
	{ "link", bench_link },
	{ "pktgen", bench_pktgen },
	{ "ramp", bench_ramp },
	{ "repeat", bench_repeat },
	{ "uml", bench_uml },
};

void emit(const char *benchmark, int point, const char *metric, double value)
{
	printf("@sample\t%s\t%d\t%s\t%.9g\n", benchmark, point, metric, value);
	fflush(stdout);
	heartbeat();
}

static void start(struct test *test, void *benchmark)
{
	(void)test;
	((const struct benchmark *)benchmark)->run();
}

int main(int argc, char **argv)
{
	struct test test = {};
	long listener;
	size_t i;

	if (argc == 3 && !strcmp(argv[1], "sink")) {
		listener = sink_listen(atoi(argv[2]));
		if (listener >= 0)
			sink_serve((void *)listener);
		perror("sink");
		return EXIT_FAILURE;
	}
	for (i = 0; argc == 2 && i < ARRAY_SIZE(benchmarks); i++) {
		if (strcmp(argv[1], benchmarks[i].name))
			continue;
		test_run(&test, start, (void *)&benchmarks[i]);
		if (test.outcome == PASSED)
			return EXIT_SUCCESS;
		printf("@failed %s: %s\n", argv[1], test.why);
		return EXIT_FAILURE;
	}
	fputs("usage: bench BENCHMARK | bench sink PORT\n", stderr);
	return 2;
}

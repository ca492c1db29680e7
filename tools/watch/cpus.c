// SPDX-License-Identifier: GPL-2.0
/* Has every CPU run its softirqs?
 *
 * Packets also wait while a CPU is held up in running their qdisc, or has a
 * NET_TX pending. Neither outlasts that CPU's being idle, or its next round of
 * softirqs, which takes all that are pending.
 *
 * On PREEMPT_RT, softirqs can run while the task that has the qdisc is
 * preempted, or waits for a lock. There only an idle CPU is evidence.
 */
#include <ctype.h>

#include "../lib/realtime.h"
#include "kernel.h"

struct cpu {
	bool online;
	unsigned long long count;	/* of idle ticks and softirqs */
	unsigned long long before;	/* that, at the last probe, or 0 */
	double ran;
};

static struct cpu *cpus;
static size_t cpu_count;
static size_t line_size;
static char *line;

static struct cpu *cpu_at(size_t number)
{
	for (; cpu_count <= number; cpu_count++)
		cpus = grow(cpus, cpu_count, sizeof(*cpus));
	return &cpus[number];
}

static bool read_idle(FILE *file)
{
	unsigned long long idle, iowait;
	unsigned int number;
	bool found = false;

	while (getline(&line, &line_size, file) > 3 && *line == 'c') {
		if (!isdigit(line[3]) ||
		    sscanf(line, "cpu%u %*u %*u %*u %llu %llu", &number, &idle,
			   &iowait) != 3)
			continue;
		cpu_at(number)->online = true;
		cpu_at(number)->count += idle + iowait;
		found = true;
	}
	return found;
}

/* The first line names the CPU of each column. */
static bool read_softirqs(FILE *file)
{
	char *head = NULL, *name, *at;
	bool found = false;
	size_t size;

	if (getline(&head, &size, file) > 0) {
		while (getline(&line, &line_size, file) > 0) {
			at = line + strcspn(line, ":") + 1;
			for (name = head; (name = strstr(name, "CPU"));)
				cpu_at(strtoul(name + 3, &name, 10))->count +=
					strtoull(at, &at, 10);
			found = true;
		}
	}
	free(head);
	return found;
}

static bool read_file(const char *path, bool (*reader)(FILE *file))
{
	FILE *file = fopen(path, "r");
	bool found = file && reader(file);

	if (file)
		fclose(file);
	return found;
}

/* Returns a time since which they all have, or 0. It takes two calls to see. */
double cpus_probe(void)
{
	static double probed;
	double ran = probed;
	struct cpu *cpu;
	bool known;
	size_t i;

	known = read_file("/proc/stat", read_idle) &&
		(kernel_is_realtime() ||
		 read_file("/proc/softirqs", read_softirqs));
	for (i = 0; i < cpu_count; i++) {
		cpu = &cpus[i];
		if (cpu->before && cpu->count > cpu->before)
			cpu->ran = probed;
		if (cpu->online && cpu->ran < ran)
			ran = cpu->ran;
		cpu->before = known ? cpu->count : 0;
		cpu->count = 0;
		cpu->online = false;
	}
	probed = now();
	return known ? ran : 0;
}

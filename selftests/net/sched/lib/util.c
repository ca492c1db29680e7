// SPDX-License-Identifier: GPL-2.0
/* Time, CPUs and small files. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "isolate.h"
#include "util.h"

double now(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec + t.tv_nsec / 1e9;
}

void sleep_ms(unsigned int ms)
{
	struct timespec t = { ms / 1000, ms % 1000 * 1000000L };

	while (nanosleep(&t, &t) && errno == EINTR)
		;
}

/* What to multiply a wait by. */
unsigned int slowness(void)
{
	const char *slow = getenv("KSFT_MACHINE_SLOW");

	return slow && !strcmp(slow, "yes") ? 3 : 1;
}

static const cpu_set_t *allowed_cpus(void)
{
	static cpu_set_t set;

	if (!CPU_COUNT(&set) && sched_getaffinity(0, sizeof(set), &set))
		skip("cannot list the CPUs (the limit is %d): %m", CPU_SETSIZE);
	return &set;
}

int cpu_count(void)
{
	return CPU_COUNT(allowed_cpus());
}

/* Wraps around. */
int cpu_nth(int n)
{
	int cpu;

	n %= cpu_count();
	for (cpu = 0; !CPU_ISSET(cpu, allowed_cpus()) || n--; cpu++)
		;
	return cpu;
}

void cpu_pin(int cpu)
{
	cpu_set_t set;

	allowed_cpus();
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		skip("cannot move to CPU %d: %m", cpu);
}

int read_file(const char *path, char *buf, size_t size)
{
	int fd = open(path, O_RDONLY);
	ssize_t len;

	if (fd < 0)
		return -1;
	len = read(fd, buf, size - 1);
	close(fd);
	buf[len > 0 ? len : 0] = '\0';
	return len;
}

int write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);
	ssize_t len;

	if (fd < 0)
		return -1;
	len = write(fd, text, strlen(text));
	close(fd);
	return len;
}

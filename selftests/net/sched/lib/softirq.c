// SPDX-License-Identifier: GPL-2.0
/* What user space can learn about the NET_TX softirq. */
#include <arpa/inet.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "dev.h"
#include "isolate.h"
#include "softirq.h"

/* A softirq that spins runs thousands of times in a window, even emulated. */
#define WINDOW_MS	20
#define WINDOW_LIMIT	50
#define WINDOWS		8

/* Of all CPUs and all namespaces. It wraps around. */
unsigned int softirq_count(void)
{
	FILE *file = fopen("/proc/softirqs", "re");
	char *line = NULL, *at = NULL, *end;
	unsigned int sum = 0, count;
	size_t size;

	if (!file)
		skip("/proc/softirqs: %m");
	while (!at && getline(&line, &size, file) > 0)
		at = strstr(line, "NET_TX:");
	if (!at)
		skip("/proc/softirqs has no NET_TX");
	for (at += strlen("NET_TX:");; at = end) {
		count = strtoul(at, &end, 10);
		if (end == at)
			break;
		sum += count;
	}
	free(line);
	fclose(file);
	return sum;
}

static int loopback_socket(void)
{
	struct sockaddr_in addr = {
		.sin_family = AF_INET,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	int fd = must(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "socket");
	socklen_t len = sizeof(addr);

	must(bind(fd, (struct sockaddr *)&addr, len), "bind");
	must(getsockname(fd, (struct sockaddr *)&addr, &len), "getsockname");
	must(connect(fd, (struct sockaddr *)&addr, len), "connect");
	return fd;
}

/* Returns once each of our CPUs has run any NET_TX that was pending on it, no
 * matter how long that takes. A datagram over lo is delivered by NET_RX on the
 * sender's CPU, and a pending NET_TX runs before NET_RX does.
 */
void softirq_flush(void)
{
	int fd = loopback_socket(), here = sched_getcpu(), i;
	char byte = 0;

	for (i = 0; i < cpu_count(); i++) {
		cpu_pin(cpu_nth(i));
		must(send(fd, &byte, 1, 0), "send over lo");
		must(recv(fd, &byte, 1, 0), "receive over lo");
	}
	cpu_pin(here);
	close(fd);
}

static unsigned int count_window(void)
{
	unsigned int before = softirq_count();

	sleep_ms(WINDOW_MS * slowness());
	return softirq_count() - before;
}

bool softirq_is_quiet(void)
{
	return count_window() <= WINDOW_LIMIT;
}

/* Other traffic counts too. So it is ours only if it lasts, and then stops
 * when we take our link down.
 */
void softirq_expect_quiet(const char *when)
{
	unsigned int count = 0, i;

	for (i = 0; i < WINDOWS; i++) {
		count = count_window();
		if (count <= WINDOW_LIMIT)
			return;
	}
	dev_set_up(false);
	for (i = 0; i < WINDOWS; i++)
		if (!softirq_is_quiet())
			skip("no verdict: other traffic keeps NET_TX busy");
	fail("spinning: NET_TX ran %u times in %u ms %s", count,
	     WINDOW_MS * slowness(), when);
}

// SPDX-License-Identifier: GPL-2.0
/* Keeps a device that ip cannot make in this network namespace, and plays its
 * hardware, until standard input ends. File 3 is the first network namespace.
 *
 * usage: matrix_device tap|slip|borrow [INTERFACE]
 *
 * It answers "ok NAME" once the device is there, and after each of these lines:
 *
 *   stall       take no more packets
 *   resume      take them again
 *   queues N    attach or detach a tap's queues
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include "lib/dev.h"

#include <linux/if_tun.h>

#define HOME_NETNS	3

/* Older kernels ignore this flag, and drop when the ring is full. */
#ifndef IFF_BACKPRESSURE
#define IFF_BACKPRESSURE	0x0080
#endif

static void make_device(struct dev *dev, char **argv)
{
	int flags = IFF_TAP | IFF_MULTI_QUEUE | IFF_BACKPRESSURE;

	dev->home_netns = HOME_NETNS;
	dev->netns = netns_current();
	if (!strcmp(argv[1], "tap")) {
		while (dev->queues < DEV_QUEUES)
			dev->fds[dev->queues++] = tun_open("tap0", flags);
		dev->ifindex = if_nametoindex("tap0");
	} else if (!strcmp(argv[1], "slip")) {
		dev->ifindex = slip_create(dev);
		dev->queues = 1;
	} else if (!strcmp(argv[1], "borrow") && argv[2]) {
		dev->ifindex = borrow(dev, argv[2]);
	} else {
		fail("there is no such kind of device");
	}
	must(link_get(dev->ifindex, &dev->link), "read the link");
}

static void obey(struct dev *dev, bool *stalled)
{
	char line[32] = "";
	int queues;

	if (read(STDIN_FILENO, line, sizeof(line) - 1) <= 0)
		end_test(PASSED, "%s", "");
	if (sscanf(line, "queues %d", &queues) == 1 && queues > 0 &&
	    queues <= DEV_QUEUES)
		dev_set_queues(dev, queues);
	else
		*stalled = !strcmp(line, "stall\n");
	printf("ok %s\n", dev->link.name);
}

static void serve(struct test *test __attribute((unused)), void *argv)
{
	struct pollfd fds[1 + DEV_QUEUES] = { { STDIN_FILENO, POLLIN, 0 } };
	static struct dev dev;
	bool stalled = false;
	char packets[4096];
	int i, watched;

	make_device(&dev, argv);
	for (i = 0; i < dev.queues; i++) {
		must(fcntl(dev.fds[i], F_SETFL, O_NONBLOCK), "fcntl");
		fds[1 + i] = (struct pollfd){ dev.fds[i], POLLIN, 0 };
	}
	printf("ok %s\n", dev.link.name);

	for (;;) {
		heartbeat();
		watched = stalled ? 0 : dev.queues;
		poll(fds, 1 + watched, 1000);
		for (i = 1; i <= watched; i++) {
			/* A tap that is down is always ready, with an error. */
			if (fds[i].revents & POLLERR)
				sleep_ms(1);
			while (read(fds[i].fd, packets, sizeof(packets)) > 0)
				heartbeat();
		}
		if (fds[0].revents)
			obey(&dev, &stalled);
	}
}

int main(int argc, char **argv)
{
	struct test test = {};

	if (argc < 2)
		errx(2, "usage: matrix_device tap|slip|borrow [INTERFACE]");
	/* At Ctrl-C the caller has to restore its settings before we end. */
	setsid();
	setvbuf(stdout, NULL, _IOLBF, 0);
	test_run(&test, serve, argv);
	if (test.outcome != PASSED)
		puts(test.why);
	return test.outcome != PASSED;
}

// SPDX-License-Identifier: GPL-2.0
/* usage: strands TAP COUNT
 *
 * Runs the selftests' race on a tap of the caller's namespace until it has
 * stranded COUNT times. The engine frees each strand after 200 ms.
 */
#include "lib/race.h"

#include <linux/if_tun.h>

static void race(struct test *test, void *dev)
{
	static struct testbed tb;

	tb.test = test;
	tb.dev = *(struct dev *)dev;
	race_start(&tb, 2, PROTO_PACKET);
	hunt(&tb, &(struct plan){});
}

int main(int argc, char **argv)
{
	struct dev dev = { .kind = DEV_TAP, .queues = 1 };
	struct test test;
	int count;

	if (argc != 3 || cpu_count() < 2)
		return 2;
	dev.fds[0] = tun_open(argv[1], IFF_TAP);
	dev.ifindex = if_nametoindex(argv[1]);
	if (link_get(dev.ifindex, &dev.link))
		return 2;
	for (count = atoi(argv[2]); count > 0; count--) {
		test = (struct test){ .seconds = 30 };
		test_run(&test, race, &dev);
		if (strncmp(test.why, "stranded:", strlen("stranded:"))) {
			printf("no strand: %s\n", test.why);
			return 1;
		}
	}
	return 0;
}

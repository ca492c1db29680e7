// SPDX-License-Identifier: GPL-2.0
/* Sends packets straight to a device's qdisc.
 *
 * usage: matrix_send DEVICE COUNT|flood [OPTION...]
 *
 *   size N       bytes with the IP header; 100 by default
 *   gso N        bytes of payload in each segment
 *   flows N      64 by default
 *   priority N   which may be the id of a class
 *   txtime       each is due 2 s from now, by CLOCK_TAI
 *
 * A flood prints a line when it has begun, and lasts until SIGTERM. At the end
 * comes the number of packets that the qdisc has taken or dropped.
 */
#include <signal.h>
#include <sys/prctl.h>

#include "matrix/matrix.h"

#define FLOOD_TURN	200

static bool ending;

static void end_flood(int signal __attribute((unused)))
{
	store(&ending, true);
}

int main(int argc, char **argv)
{
	char options[TEXT_SIZE];
	struct source source;
	int count, sent;

	if (argc < 3)
		errx(2, "usage: matrix_send DEVICE COUNT|flood [OPTION...]");
	count = atoi(argv[2]);
	join(options, argv + 3);
	source_open(&source, argv[1], !count);
	signal(SIGTERM, end_flood);
	prctl(PR_SET_PDEATHSIG, SIGTERM);

	sent = source_send(&source, count ?: FLOOD_TURN / 10, options);
	if (!count)
		dprintf(STDOUT_FILENO, "flooding\n");
	while (!count && !load(&ending))
		sent += source_send(&source, FLOOD_TURN, options);
	printf("%d\n", sent);
	return 0;
}

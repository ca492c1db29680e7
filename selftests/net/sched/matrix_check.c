// SPDX-License-Identifier: GPL-2.0
/* Waits for a device's qdiscs to come to rest, and tries them with new packets.
 * If something is wrong it prints what, and exits with 1.
 *
 * usage: matrix_check DEVICE [OPTION...]
 *
 *   wait N       the settings let it send nothing for N seconds; 4 by default
 *   sent N       the root qdisc has had N packets, and no reset
 *   late         the driver counts and frees its packets late
 *   once         do not try again if all new packets are dropped
 *   priority N   try this priority, and not 0; may be repeated
 *   txtime       as for matrix_send
 */
#include "matrix/matrix.h"

int main(int argc, char **argv)
{
	struct result result = {};
	char options[TEXT_SIZE];
	struct source source;

	if (argc < 2)
		errx(2, "usage: matrix_check DEVICE [OPTION...]");
	join(options, argv + 2);
	source_open(&source, argv[1], false);
	check_rest(&source, options, &result);
	fail_if_dropping(&result, NULL);
	if (*result.failure)
		puts(result.failure);
	return !!*result.failure;
}

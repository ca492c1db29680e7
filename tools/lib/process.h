/* SPDX-License-Identifier: GPL-2.0 */
#ifndef LIB_PROCESS_H
#define LIB_PROCESS_H

#include <sys/types.h>

#include "util.h"

struct process {
	pid_t pid;
	int output_fd, errors_fd;
	/* Once it has ended. A signal gives the status 128 and its number. */
	char *output, *errors;
	int status;
};

void start(struct process *p, struct words command, int cpu_seconds);
void finish(struct process *p);
struct process run(struct words command);
char *last_error(const struct process *p);

#endif

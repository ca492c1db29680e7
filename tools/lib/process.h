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

/* As in the shell, a command may start with words like NAME=VALUE. */
void start(struct process *p, struct words command, int cpu_seconds);
FILE *follow(struct process *p, struct words command);
pid_t start_logged(struct words command, int log_fd);
void finish(struct process *p);
struct process run(struct words command);
int memory_file(const char *content);
struct process run_on(int input_fd, int output_fd, struct words command);
struct process feed(const char *input, struct words command);
char *run_step(struct words command);
int run_attached(struct words command);
__printf(2, 3) char *must(struct process p, const char *format, ...);
char *first_error(const char *errors);
char *last_error(const struct process *p);

void defer_signals(void);
void obey_signals(void);
void block_signals(void);

/* git.c */
struct words our_git(const char *folder);
char *ask_git(struct words command);
struct words version_in(const char *makefile);

#endif

// SPDX-License-Identifier: GPL-2.0
/* Runs other programs. What they print is kept in memory, so that a full disk
 * cannot cut it short.
 */
#include <err.h>
#include <signal.h>
#include <unistd.h>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "process.h"

#define MAX_OUTPUT	(10 << 20)

static void limit(int resource, rlim_t value)
{
	setrlimit(resource, &(struct rlimit){ value, value });
}

/* With @cpu_seconds, the program's time and output are limited. */
void start(struct process *p, struct words command, int cpu_seconds)
{
	p->output_fd = memfd_create("output", MFD_CLOEXEC);
	p->errors_fd = memfd_create("errors", MFD_CLOEXEC);
	p->pid = p->output_fd < 0 || p->errors_fd < 0 ? -1 : fork();
	if (p->pid < 0)
		give_up(EXIT_USAGE, "cannot run %s: %m", command.at[0]);
	if (p->pid)
		return;

	dup2(p->output_fd, STDOUT_FILENO);
	dup2(p->errors_fd, STDERR_FILENO);
	prctl(PR_SET_PDEATHSIG, cpu_seconds ? SIGKILL : SIGTERM);
	if (cpu_seconds) {
		limit(RLIMIT_CPU, cpu_seconds);
		limit(RLIMIT_FSIZE, MAX_OUTPUT);
	}
	execvp(command.at[0], command.at);
	warn("cannot run %s", command.at[0]);
	_exit(EXIT_USAGE);
}

void finish(struct process *p)
{
	int status;

	if (waitpid(p->pid, &status, 0) < 0)
		give_up(EXIT_USAGE, "cannot wait for a program: %m");
	p->pid = 0;
	p->output = read_all(p->output_fd, "a program's output");
	p->errors = read_all(p->errors_fd, "a program's output");
	p->status = WEXITSTATUS(status);
	if (WIFSIGNALED(status)) {
		p->status = 128 + WTERMSIG(status);
		p->errors = strsignal(WTERMSIG(status));
	}
}

struct process run(struct words command)
{
	struct process p;

	start(&p, command, 0);
	finish(&p);
	return p;
}

/* A tree's code may have written it, so only printable ASCII is left. */
char *last_error(const struct process *p)
{
	struct words lines = split(p->errors, "\n");
	char *line;

	if (!lines.count)
		return "it left no result";
	line = lines.at[lines.count - 1];
	for (char *c = line; *c; c++)
		if (*c < ' ' || *c > '~')
			*c = '?';
	return starts(line, "unstuck: ") ? line + strlen("unstuck: ") : line;
}

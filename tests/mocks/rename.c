// SPDX-License-Identifier: GPL-2.0
/* Makes tools/apply rename its files with mv, which a test can then mock. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <sys/wait.h>

int rename(const char *from, const char *to)
{
	int status;
	pid_t pid;

	if (strcmp(program_invocation_short_name, "apply"))
		return renameat(AT_FDCWD, from, AT_FDCWD, to);
	pid = fork();
	if (!pid)
		_exit(execlp("mv", "mv", "-fT", "--", from, to, NULL));
	return waitpid(pid, &status, 0) == pid && !status ? 0 : -1;
}

// SPDX-License-Identifier: GPL-2.0
/* Runs other programs. What they print is kept in memory, so that a full disk
 * cannot cut it short.
 */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "process.h"

#define MAX_OUTPUT	(10 << 20)
#define INHERITED	-1

static const int endings[] = {
	SIGALRM, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2
};

static volatile sig_atomic_t pending;

/* A file of ours must not get the number of a standard one that is closed. */
static __attribute__((constructor)) void fill_standard_files(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
			die("cannot open /dev/null: %m");
}

static void remember(int number)
{
	pending = number;
}

/* From now on the program that we run ends first, so that nested programs clean
 * up from the innermost to the outermost.
 */
void defer_signals(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (signal(endings[i], remember) == SIG_IGN)
			signal(endings[i], SIG_IGN);
}

void obey_signals(void)
{
	if (pending)
		leave(128 + pending);
}

/* For a clean-up. git handles signals even if it inherits them ignored. */
void block_signals(void)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		sigaddset(&set, endings[i]);
	sigprocmask(SIG_BLOCK, &set, NULL);
	pending = 0;
}

static void limit(int resource, rlim_t value)
{
	setrlimit(resource, &(struct rlimit){ value, value });
}

int memory_file(const char *content)
{
	int fd = memfd_create("text", MFD_CLOEXEC);

	if (pwrite(fd, content, strlen(content), 0) != (ssize_t)strlen(content))
		die("cannot run a program: %m");
	return fd;
}

static struct process spawn(struct words command, int input, int output,
			    int errors, int cpu_seconds)
{
	char **word = command.at;
	pid_t pid;

	obey_signals();
	fflush(stdout);
	pid = fork();
	if (pid < 0)
		die("cannot run a program: %m");
	if (pid)
		return (struct process){ .pid = pid, output, errors };

	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(errors, STDERR_FILENO);
	prctl(PR_SET_PDEATHSIG, cpu_seconds ? SIGKILL : SIGTERM);
	if (cpu_seconds) {
		limit(RLIMIT_CPU, cpu_seconds);
		limit(RLIMIT_FSIZE, MAX_OUTPUT);
	}
	while ((*word)[strspn(*word, WORD)] == '=')
		putenv(*word++);
	execvp(*word, word);
	warn("cannot run %s", *word);
	_exit(EXIT_USAGE);
}

/* With @cpu_seconds, the program's time and output are limited. */
void start(struct process *p, struct words command, int cpu_seconds)
{
	*p = spawn(command, INHERITED, memory_file(""), memory_file(""),
		   cpu_seconds);
}

/* Returns its output as it comes, and leaves its errors to the user. */
FILE *follow(struct process *p, struct words command)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		die("cannot run a program: %m");
	*p = spawn(command, INHERITED, ends[1], INHERITED, 0);
	p->output_fd = INHERITED;
	close(ends[1]);
	return allocated(fdopen(ends[0], "r"));
}

pid_t start_logged(struct words command, int log_fd)
{
	return spawn(command, open("/dev/null", O_RDONLY | O_CLOEXEC), log_fd,
		     log_fd, 0).pid;
}

static char *collect(int fd)
{
	return fd == INHERITED ? "" : read_all(fd, "a program's output");
}

void finish(struct process *p)
{
	int status;

	if (waitpid(p->pid, &status, 0) < 0)
		die("cannot wait for a program: %m");
	obey_signals();
	p->pid = 0;
	p->output = collect(p->output_fd);
	p->errors = collect(p->errors_fd);
	p->status = WEXITSTATUS(status);
	if (WIFSIGNALED(status)) {
		p->status = 128 + WTERMSIG(status);
		p->errors = text("%s", strsignal(WTERMSIG(status)));
	}
}

static struct process finished(struct process p)
{
	finish(&p);
	return p;
}

struct process run(struct words command)
{
	return finished(spawn(command, INHERITED, memory_file(""),
			      memory_file(""), 0));
}

/* It closes both files. */
struct process run_on(int input_fd, int output_fd, struct words command)
{
	struct process p = spawn(command, input_fd, output_fd, memory_file(""),
				 0);

	close(input_fd);
	return finished(p);
}

struct process feed(const char *input, struct words command)
{
	return run_on(memory_file(input), memory_file(""), command);
}

static char *without_newline(char *output)
{
	size_t length = strlen(output);

	if (length && output[length - 1] == '\n')
		output[length - 1] = '\0';
	return output;
}

/* For a program of ours, which tells the user why it fails. We then end with
 * its status. Returns its output without the last newline.
 */
char *run_step(struct words command)
{
	struct process p = spawn(command, INHERITED, memory_file(""), INHERITED,
				 0);

	finish(&p);
	if (p.status)
		leave(p.status == EXIT_FAULT ? EXIT_USAGE : p.status);
	return without_newline(p.output);
}

/* It shares our input and output. Returns its status. */
int run_attached(struct words command)
{
	return finished(spawn(command, INHERITED, INHERITED, INHERITED,
			      0)).status;
}

/* Returns the output without the last newline, or gives up with the cause. */
char *must(struct process p, const char *format, ...)
{
	va_list arguments;
	char *failure;

	if (!p.status)
		return without_newline(p.output);
	va_start(arguments, format);
	if (vasprintf(&failure, format, arguments) < 0)
		failure = NULL;
	die("%s: %s", (char *)allocated(failure),
	    first_error(*p.errors ? p.errors : p.output));
}

/* Returns the line that best explains a failure to a person. */
char *first_error(const char *errors)
{
	struct words lines = split(errors, "\n");

	for (int i = 0; i < lines.count; i++)
		if (fits(lines.at[i], "^(error|fatal): "))
			return strchr(lines.at[i], ' ') + 1;
	return lines.count ? *lines.at : "it gave no reason";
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

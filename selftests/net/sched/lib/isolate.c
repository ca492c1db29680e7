// SPDX-License-Identifier: GPL-2.0
/* A scenario runs in a process and a network namespace of its own. It can give
 * up anywhere without cleaning up, and a kernel that never returns to it does
 * not take the verdict along.
 */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "isolate.h"

/* A scenario that has not met its race may run this much longer. */
#define OVERTIME	20
#define SETUP_SECONDS	30
/* A process that is still there after this long is stuck in the kernel. */
#define EXIT_SECONDS	60
#define FAILED_SECONDS	10

struct report *report;
struct budget budget;

static double started;
static int home = -1;

static void __noreturn __printf(2, 0)
conclude(enum outcome outcome, const char *fmt, va_list args)
{
	/* The first thread to get here has the word. */
	while (__atomic_exchange_n(&report->ending, true, __ATOMIC_ACQUIRE)) {
		if (load(&report->outcome) != RUNNING)
			_exit(0);
		sched_yield();
	}
	vsnprintf(report->why, sizeof(report->why), fmt, args);
	store(&report->outcome, outcome);
	_exit(0);
}

void fail(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	conclude(FAILED, fmt, args);
}

void skip(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	conclude(SKIPPED, fmt, args);
}

long must(long ret, const char *what)
{
	if (ret < 0)
		fail("error: %s: %m", what);
	return ret;
}

void note(const char *fmt, ...)
{
	size_t len = strlen(report->notes);
	char line[160];
	va_list args;

	va_start(args, fmt);
	vsnprintf(line, sizeof(line), fmt, args);
	va_end(args);
	snprintf(report->notes + len, sizeof(report->notes) - len, "%s\n",
		 line);
}

/* The clock starts at the first call, so that setting up is free. */
double budget_used(void)
{
	if (!started)
		started = now();
	return now() - started;
}

bool budget_left(unsigned long min_met)
{
	double used = budget_used();

	if (budget.rounds)
		return report->rounds < budget.rounds;
	if (report->met < min_met)
		return used < budget.seconds + OVERTIME * slowness();
	return used < budget.seconds;
}

/* Seeing nothing proves nothing if the race was never run. */
void expect_met(unsigned long min_met, const char *what)
{
	note("%lu rounds in %.1f s; in %lu %s", report->rounds, budget_used(),
	     report->met, what);
	if (report->met < min_met)
		skip("no verdict: in only %lu of %lu rounds %s; need %lu",
		     report->met, report->rounds, what, min_met);
}

static const sigset_t *watched_signals(void)
{
	static sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	sigaddset(&set, SIGHUP);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGQUIT);
	sigaddset(&set, SIGTERM);
	return &set;
}

/* The parent is left with the signals blocked, for supervise(). */
static pid_t spawn(void)
{
	pid_t pid;

	fflush(NULL);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, watched_signals(), NULL);
	pid = fork();
	if (!pid) {
		signal(SIGTERM, SIG_DFL);
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		sigprocmask(SIG_UNBLOCK, watched_signals(), NULL);
	}
	return pid;
}

/* Waits for @pid, and ends it if we are told to stop or if it completes no
 * round in @seconds. Time is counted in waits, so a pause of the whole machine
 * is not held against it. Returns the signal that told us to stop, or 0.
 */
static int supervise(pid_t pid, unsigned int seconds, int *status)
{
	const struct timespec tick = { .tv_nsec = 100000000 };
	unsigned int idle = 0, dying = 0, limit;
	unsigned long rounds = 0;
	int sig, stop = 0;

	while (!waitpid(pid, status, WNOHANG)) {
		sig = sigtimedwait(watched_signals(), NULL, &tick);
		if (sig > 0 && sig != SIGCHLD)
			stop = sig;
		if (rounds != load(&report->rounds)) {
			rounds = load(&report->rounds);
			idle = 0;
		}
		if (stop || ++idle > seconds * 10)
			kill(pid, SIGTERM);
		else if (load(&report->outcome) == RUNNING)
			continue;
		limit = report->outcome == FAILED ? FAILED_SECONDS :
						    EXIT_SECONDS;
		if (++dying > limit * 10 * slowness()) {
			report->hung = true;
			break;
		}
	}
	return stop;
}

static void __printf(2, 3) overrule(enum outcome outcome, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	vsnprintf(report->why, sizeof(report->why), fmt, args);
	va_end(args);
	report->outcome = outcome;
}

/* Runs @scenario and fills in the report. */
void isolate(void (*scenario)(void))
{
	unsigned int seconds = SETUP_SECONDS * slowness();
	int status = 0, stop;
	pid_t pid;

	report = mmap(NULL, sizeof(*report), PROT_READ | PROT_WRITE,
		      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid = report == MAP_FAILED ? -1 : spawn();
	if (pid < 0) {
		perror("cannot start a scenario");
		exit(EXIT_FAILURE);
	}
	if (!pid) {
		scenario();
		store(&report->outcome, PASSED);
		_exit(0);
	}

	stop = supervise(pid, seconds, &status);
	sigprocmask(SIG_UNBLOCK, watched_signals(), NULL);
	if (stop) {
		signal(stop, SIG_DFL);
		raise(stop);
	}

	if (report->outcome == FAILED)
		return;
	if (report->hung)
		overrule(FAILED, "hung: a system call does not return");
	else if (report->outcome != RUNNING)
		return;
	else if (WIFSIGNALED(status) && WTERMSIG(status) != SIGTERM)
		overrule(FAILED, "error: %s", strsignal(WTERMSIG(status)));
	else
		overrule(SKIPPED, "no verdict: a round took over %u s",
			 seconds);
}

/* The caller stays behind to run @undo however the scenario ends, and a child
 * returns in its place. Call it before starting threads.
 */
void undo_on_exit(void (*undo)(void))
{
	pid_t pid = must(spawn(), "fork");
	int status = 0;

	if (!pid)
		return;
	supervise(pid, SETUP_SECONDS * slowness(), &status);
	/* The child's outcome stands, unless the undoing fails. */
	if (report->outcome != FAILED)
		report->ending = false;
	undo();
	if (WIFSIGNALED(status)) {
		sigprocmask(SIG_UNBLOCK, watched_signals(), NULL);
		raise(WTERMSIG(status));
	}
	_exit(0);
}

static int netns_current(void)
{
	int fd = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		skip("cannot find the network namespace in /proc: %m");
	return fd;
}

/* The namespace that we were started in. */
int netns_home(void)
{
	if (home < 0)
		home = netns_current();
	return home;
}

/* Any packet would free a stranded one, so nothing else may send. */
static void netns_silence(void)
{
	write_file("/proc/sys/net/ipv6/conf/default/disable_ipv6", "1");
}

void netns_enter(void)
{
	netns_home();
	if (unshare(CLONE_NEWNET) && unshare(CLONE_NEWUSER | CLONE_NEWNET))
		skip("no permission or no support for a network namespace: %m");
	netns_silence();
}

/* Returns the namespace that the thread was in, as an open file. */
int netns_switch(int netns)
{
	int old = netns_current();

	if (setns(netns, CLONE_NEWNET))
		skip("no permission to change the network namespace: %m");
	return old;
}

/* Another namespace, which lasts until the returned file is closed. */
int netns_create(void)
{
	int old = netns_current(), new;

	must(unshare(CLONE_NEWNET), "unshare");
	netns_silence();
	new = netns_switch(old);
	close(old);
	return new;
}

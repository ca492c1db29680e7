// SPDX-License-Identifier: GPL-2.0
/* Runs an emulator until its guest has ended or is of no more use, and tells
 * how it ended.
 */
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include <sys/statvfs.h>
#include <sys/wait.h>

#include "suite.h"

#define SPLATS		"WARNING:|BUG[: ]|Oops|general protection|" \
			"Kernel panic|detected stall|self-detected|" \
			"blocked for more than|NETDEV WATCHDOG|" \
			"unregister_netdevice: waiting"
/* What the kernel says at boot about the flaws of a real CPU is not a splat. */
#define CPU_NOTICES	"(RETBleed|Speculative Return Stack Overflow|" \
			"Spectre V[12] ?): "
/* A kernel that has crashed may not manage to reboot. */
#define PANIC_SECONDS	2
#define POLL_US		20000

static pid_t emulator;

/* User-Mode Linux is a group of processes. */
static void stop(void)
{
	if (kill(-emulator, SIGKILL))
		kill(emulator, SIGTERM);
	waitpid(emulator, NULL, 0);
}

static bool has_ended(void)
{
	siginfo_t info = {};

	waitid(P_PID, emulator, &info, WEXITED | WNOHANG | WNOWAIT);
	return info.si_pid;
}

/* In simulated time a guest never idles. Its CPU time counts, so that a busy
 * host cannot make it look silent.
 */
static double seconds(void)
{
	struct timespec wall, cpu = {};
	clockid_t clock;

	clock_gettime(CLOCK_MONOTONIC, &wall);
	if (!option("simulated"))
		return wall.tv_sec + wall.tv_nsec / 1e9;
	if (!clock_getcpuclockid(emulator, &clock))
		clock_gettime(clock, &cpu);
	return cpu.tv_sec + cpu.tv_nsec / 1e9 + wall.tv_sec / 30.0;
}

/* Returns NULL unless a whole line has been written. */
static char *next_line(FILE *from)
{
	static size_t size;
	static char *line;
	ssize_t length;

	clearerr(from);
	length = getline(&line, &size, from);
	if (length <= 0)
		return NULL;
	if (line[length - 1] != '\n') {
		fseek(from, -length, SEEK_CUR);
		return NULL;
	}
	for (char *nul; (nul = memchr(line, '\0', length));)
		*nul = ' ';
	return line;
}

/* Returns for how many seconds the guest was silent, if that was too long. */
static int follow_guest(const char *folder, int patience)
{
	FILE *console = fopen(text("%s/console", folder), "r");
	FILE *output = fopen(text("%s/output", folder), "r");
	double heard = seconds();
	bool panicked = false;
	char *line;

	if (!console || !output)
		die("cannot read the logs in '%s': %m", folder);
	for (;; usleep(POLL_US)) {
		bool ended = has_ended();

		while ((line = next_line(output))) {
			if (option("follow"))
				fputs(line, stdout);
			if (equal(line, "@done\n") || starts(line, "Bail out!"))
				return 0;
			heard = seconds();
		}
		obey_signals();
		if (ended)
			return 0;
		while (!panicked && (line = next_line(console))) {
			panicked = strstr(line, "Kernel panic");
			if (panicked) {
				patience = PANIC_SECONDS;
				heard = seconds();
			}
		}
		if (seconds() - heard > patience)
			return patience;
	}
}

/* Returns NULL if no line matches @wanted and not @unwanted. */
static char *find_line(const char *content, const char *wanted,
		       const char *unwanted)
{
	struct words lines = split(content, "\r\n");

	for (int i = 0; i < lines.count; i++)
		if (fits(lines.at[i], wanted) && !fits(lines.at[i], unwanted))
			return groups_of(lines.at[i],
					 "^(\\[[ 0-9.]*\\] )?(.*)").at[2];
	return NULL;
}

static __noreturn void failed_boot(const char *folder, const char *splat,
				   int silence)
{
	const char *why = splat;
	struct statvfs disk;

	if (!statvfs(folder, &disk) && disk.f_bavail * disk.f_frsize < 1 << 20)
		die("the disk that holds %s is full; free some space, or set XDG_CACHE_HOME",
		    folder);
	if (!why && silence)
		why = text("no sign of init in %d s", silence);
	why = why ?: find_line(read_file(folder, "qemu.log"), ".", "warning:");
	if (!why && !*read_file(folder, "console"))
		die("failed boot: the kernel stopped before its console came up; it may have been compiled for a CPU that has more instructions (see %s)",
		    folder);
	die("failed boot: %s (see %s)",
	    why ?: "the guest stopped before init ran", folder);
}

static struct end classify(const char *folder, int silence)
{
	char *output = text("\n%s", read_file(folder, "output"));
	char *console = read_file(folder, "console");
	char *splat = find_line(console, SPLATS, CPU_NOTICES);
	char *error = strstr(output, "\n@error ");

	if (!strstr(output, "\n@boot"))
		failed_boot(folder, splat, silence);
	if (error)
		die("the guest could not be set up: %s (see %s)",
		    *split(strchr(error, ' ') + 1, "\n").at, folder);
	if (strstr(console, "Kernel panic"))
		return (struct end){ "panic", splat ?: "" };
	if (strstr(output, "\nBail out!"))
		return (struct end){ "hung", "a test is stuck in the kernel" };
	if (silence)
		return (struct end){ "timeout",
			text("the guest was silent for %d s", silence) };
	if (!strstr(output, "\n@done"))
		return (struct end){ "exit",
			"the guest stopped without a verdict" };
	return (struct end){ splat ? "splat" : "done", splat ?: "" };
}

struct end end_of(const char *boot)
{
	char *why = trim(read_file(boot, "end") ?: text("exit"), "\n");
	char *word = next_word(&why);

	return (struct end){ word, why };
}

int watch_guest(const char *folder, int patience, struct words command)
{
	int log = creat(text("%s/qemu.log", folder), 0666), silence;
	struct end end;

	if (log < 0)
		die("cannot write to '%s': %m", folder);
	emulator = start_logged(command, log);
	undo_on_leaving(stop);
	silence = follow_guest(folder, patience);
	undo_on_leaving(NULL);
	stop();
	obey_signals();
	end = classify(folder, silence);
	write_file(text("%s/end", folder), "w",
		   text("%s\t%s\n", end.word, end.why));
	if (!option("follow"))
		printf("%s\t%s\n", end.word, end.why);
	return EXIT_SUCCESS;
}

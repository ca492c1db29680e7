// SPDX-License-Identifier: GPL-2.0
/* usage: confine compute|offline PROGRAM [ARGUMENT...]
 *
 * Run a program that has a tree's code in it, under a seccomp filter. That is
 * not left to the program, because such code can run before main().
 *
 *   compute	It may use memory, and write to its standard output and error.
 *		It can open nothing, so it must be linked statically.
 *   offline	It may do all but make a socket. This completes a read-only
 *		mount, which does not keep a program from the sockets in it.
 *
 * Other system calls fail. If there can be no filter, the program is not run,
 * and the exit status is 126.
 */
#include <err.h>
#include <errno.h>
#include <link.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define EXIT_USAGE	2
#define EXIT_NOT_RUN	126
#define FIRST_X32_CALL	0x40000000
#define PASS		SECCOMP_RET_ALLOW
#define FAIL		(SECCOMP_RET_ERRNO | ENOSYS)

static struct sock_filter filter[64];
static unsigned short length;

static void add(int code, unsigned int value, int if_true, int if_false)
{
	filter[length++] =
		(struct sock_filter){ code, if_true, if_false, value };
}

static void load(size_t offset)
{
	add(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}

static void decide(unsigned int action)
{
	add(BPF_RET | BPF_K, action, 0, 0);
}

static void decide_if(unsigned int value, unsigned int action)
{
	add(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1);
	decide(action);
}

static void fail_unless(unsigned int value)
{
	add(BPF_JMP | BPF_JEQ | BPF_K, value, 1, 0);
	decide(FAIL);
}

/* Another ABI of the same machine has other numbers for its calls. */
static void load_native_call(void)
{
	extern const ElfW(Ehdr) __ehdr_start;
	unsigned int arch = __ehdr_start.e_machine;

	if (__ehdr_start.e_ident[EI_CLASS] == ELFCLASS64)
		arch |= __AUDIT_ARCH_64BIT;
	if (__ehdr_start.e_ident[EI_DATA] == ELFDATA2LSB)
		arch |= __AUDIT_ARCH_LE;
	load(offsetof(struct seccomp_data, arch));
	fail_unless(arch);
	load(offsetof(struct seccomp_data, nr));
	add(BPF_JMP | BPF_JGE | BPF_K, FIRST_X32_CALL, 0, 1);
	decide(FAIL);
}

static void allow_computing(void)
{
	static const int calls[] = {
#ifdef SYS_arch_prctl
		SYS_arch_prctl,
#endif
#ifdef SYS_mmap
		SYS_mmap,
#endif
		SYS_brk, SYS_close, SYS_execve, SYS_exit_group, SYS_mprotect,
		SYS_mremap, SYS_munmap, SYS_rt_sigaction, SYS_rt_sigprocmask,
		SYS_rt_sigreturn, SYS_set_tid_address, SYS_setitimer,
		SYS_sigaltstack, SYS_write,
	};
	size_t i;

	for (i = 0; i < sizeof(calls) / sizeof(calls[0]); i++)
		decide_if(calls[i], PASS);
	decide(FAIL);
}

static void forbid_sockets(void)
{
#ifdef SYS_socketcall
	decide_if(SYS_socketcall, FAIL);
#endif
	decide_if(SYS_socket, FAIL);
	decide_if(SYS_socketpair, FAIL);
	decide_if(SYS_io_uring_setup, FAIL);
	decide(PASS);
}

int main(int argc, char **argv)
{
	const struct rlimit no_core = {};
	struct sock_fprog program;

	load_native_call();
	if (argc > 2 && !strcmp(argv[1], "compute"))
		allow_computing();
	else if (argc > 2 && !strcmp(argv[1], "offline"))
		forbid_sockets();
	else
		errx(EXIT_USAGE, "give compute or offline, and a program");
	program = (struct sock_fprog){ length, filter };

	if (!freopen("/dev/null", "r", stdin))
		err(EXIT_NOT_RUN, "/dev/null");
	closefrom(STDERR_FILENO + 1);
	if (setrlimit(RLIMIT_CORE, &no_core) ||
	    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		err(EXIT_NOT_RUN, "cannot set a seccomp filter");
	execvp(argv[2], argv + 2);
	err(EXIT_NOT_RUN, "cannot run %s", argv[2]);
}

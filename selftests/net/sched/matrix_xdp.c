// SPDX-License-Identifier: GPL-2.0
/* Pins an XDP program that passes everything. This needs no BPF compiler.
 *
 * usage: matrix_xdp PATH
 */
#include <err.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/bpf.h>

int main(int argc, char **argv)
{
	static const struct bpf_insn pass[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = XDP_PASS },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	const struct rlimit all = { RLIM_INFINITY, RLIM_INFINITY };
	static union bpf_attr load, pin;

	if (argc != 2)
		errx(2, "usage: matrix_xdp PATH");
	/* Before 5.11 a program counts as locked memory. */
	setrlimit(RLIMIT_MEMLOCK, &all);
	load.prog_type = BPF_PROG_TYPE_XDP;
	load.insns = (uintptr_t)pass;
	load.insn_cnt = sizeof(pass) / sizeof(*pass);
	load.license = (uintptr_t)"GPL";
	pin.pathname = (uintptr_t)argv[1];
	pin.bpf_fd = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	if ((int)pin.bpf_fd < 0 ||
	    syscall(SYS_bpf, BPF_OBJ_PIN, &pin, sizeof(pin)))
		err(1, "cannot load an XDP program");
	return 0;
}

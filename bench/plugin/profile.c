// SPDX-License-Identifier: GPL-2.0
/* A plugin for QEMU 7 and 8 that counts how often a guest with one vCPU runs
 * each block of code between two markers. It writes the address, the runs and
 * the instructions of each block to the file that its argument out=FILE names.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../guest/exact.h"
#include "qemu.h"

int qemu_plugin_version = 1;

static struct tally {
	struct tally *next;
	__u64 address, runs, instructions;
} *tallies;

static int markers;
static FILE *out;

static void count(unsigned int cpu, void *tally)
{
	(void)cpu;
	((struct tally *)tally)->runs += markers == 1;
}

static void mark(unsigned int cpu, void *unused)
{
	struct tally *t;

	(void)cpu;
	(void)unused;
	if (++markers != 2)
		return;
	for (t = tallies; t; t = t->next)
		if (t->runs)
			fprintf(out, "%016llx %llu %llu\n", t->address, t->runs,
				t->instructions);
	fflush(out);
}

static void translate(__u64 id, struct block *block)
{
	struct tally *t = malloc(sizeof(*t));
	struct insn *insn;
	size_t n;

	(void)id;
	*t = (struct tally){ tallies, qemu_plugin_tb_vaddr(block), 0,
			     qemu_plugin_tb_n_insns(block) };
	tallies = t;
	for (n = 0; n < t->instructions; n++) {
		insn = qemu_plugin_tb_get_insn(block, n);
		if (!n)
			qemu_plugin_register_vcpu_insn_exec_cb(insn, count, 0,
							       t);
		if (insn_is(insn, MARKER_BYTES))
			qemu_plugin_register_vcpu_insn_exec_cb(insn, mark, 0,
							       NULL);
	}
}

int qemu_plugin_install(__u64 id, const void *info, int argc, char **argv)
{
	(void)info;
	if (argc != 1 || strncmp(argv[0], "out=", 4))
		return -1;
	out = fopen(argv[0] + 4, "w");
	if (!out)
		return -1;
	qemu_plugin_register_vcpu_tb_trans_cb(id, translate);
	return 0;
}

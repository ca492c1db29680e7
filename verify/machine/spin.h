/* SPDX-License-Identifier: GPL-2.0 */
/* What search.pml uses of pass.c, and the other way round. */

struct position {
	int depth, moves;
};

extern unsigned long spin_hash;
extern struct position spin_at;
extern double nstates;

void spin_move(int number);
void spin_finish(double states);
int spin_main(int argc, char **argv);

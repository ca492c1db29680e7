/* SPDX-License-Identifier: GPL-2.0 */
/* For a tree from before 4.19. Those that test a bit are fully ordered. */

#define set_bit(n, p)		access(OP_SET_BITS, p, BIT(n), -1)
#define clear_bit(n, p)		access(OP_SET_BITS, p, BIT(n), 0)
#define test_and_set_bit(n, p) \
	(!!(access(OP_SWAP_BITS, p, BIT(n), -1) & BIT(n)))
#define test_and_clear_bit(n, p) \
	(!!(access(OP_SWAP_BITS, p, BIT(n), 0) & BIT(n)))

/* SPDX-License-Identifier: GPL-2.0 */
/* For a tree from before 6.4: what its drivers spell out. An "if" would be
 * counted as a branch of the tree's.
 */

#define netif_txq_try_stop(txq, room, enough)				\
	(netif_tx_stop_queue(txq), smp_mb(),				\
	 (room) >= (enough) ? netif_tx_start_queue(txq) : 0)

#define netif_txq_maybe_stop(txq, room, needed, enough)			\
	((room) < (needed) ? netif_txq_try_stop(txq, room, enough) : 0)

// SPDX-License-Identifier: GPL-2.0
/* For a part of a tree that lacks BQL's files. The limit is fixed. */

#define dql_init(q, hold_time)
#define dql_completed(q, bytes)	(((struct dql *)q)->adj_limit += (bytes))

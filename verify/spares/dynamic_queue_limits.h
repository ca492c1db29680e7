/* SPDX-License-Identifier: GPL-2.0 */
/* For a part of a tree that lacks BQL's files. */

struct dql {
	int num_queued, adj_limit, limit, min_limit;
};

#define dql_avail(q) \
	(READ_ONCE(((struct dql *)q)->adj_limit) - \
	 READ_ONCE(((struct dql *)q)->num_queued))
#define dql_queued(q, bytes)	(((struct dql *)q)->num_queued += (bytes))

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SCHED_SENDER_H
#define SCHED_SENDER_H

#include <netinet/ip.h>

#include "wire.h"

#define SENDER_SOCKETS	2
#define FIRST_PORT	20000

enum protocol { PROTO_PACKET, PROTO_UDP, PROTO_TCP };

struct sender {
	alignas(CACHE_LINE) int id;
	int cpu;
	enum protocol protocol;
	int fds[SENDER_SOCKETS];	/* used in turn */
	int peers[SENDER_SOCKETS];	/* the far ends, for TCP */
	__u16 port;			/* picks a packet socket's tx queue */

	unsigned long tries;
	unsigned long sent;		/* tries that the kernel accepted */
	unsigned long refused;		/* tries that the qdisc dropped */
	unsigned long written_off;	/* sent, and rightly dropped since */
};

extern struct sender senders[MAX_SENDERS + 1];
extern bool link_may_vanish;

void sender_open(int id, enum protocol protocol);
void sender_set_priority(struct sender *s, int priority);
bool sender_send(struct sender *s);
void sender_drain_peers(struct sender *s);

unsigned long frames_missing(int id);
unsigned long all_frames_missing(void);
unsigned long all_tries(void);

void ip_header_init(struct iphdr *ip, const char *from, int protocol, int len);

#endif

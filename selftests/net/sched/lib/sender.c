// SPDX-License-Identifier: GPL-2.0
/* Sockets that send numbered frames through the device under test. */
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <string.h>
#include <unistd.h>

#include "dev.h"
#include "isolate.h"
#include "sender.h"

#include <linux/if_ether.h>
#include <linux/if_packet.h>

struct frame {
	struct iphdr ip;
	struct udphdr udp;
	union {
		struct tag tag;
		char payload[PAYLOAD_SIZE];
	};
};

struct sender senders[MAX_SENDERS + 1];
bool link_may_vanish;

static struct frame blank;

void ip_header_init(struct iphdr *ip, const char *from, int protocol, int len)
{
	__u16 words[sizeof(*ip) / 2];
	__u32 sum = 0;
	size_t i;

	*ip = (struct iphdr) {
		.version = 4,
		.ihl = sizeof(*ip) / 4,
		.tot_len = htons(len),
		.ttl = 2,
		.protocol = protocol,
		.saddr = inet_addr(from),
		.daddr = inet_addr(PEER_ADDRESS),
	};
	memcpy(words, ip, sizeof(words));
	for (i = 0; i < ARRAY_SIZE(words); i++)
		sum += words[i];
	sum = (sum & 0xffff) + (sum >> 16);
	ip->check = ~(sum + (sum >> 16));
}

static void set_option(int fd, int level, int name, int value)
{
	must(setsockopt(fd, level, name, &value, sizeof(value)), "setsockopt");
}

static int open_socket(int family, int type)
{
	int fd = must(socket(family, type | SOCK_CLOEXEC, 0), "socket");
	int size = 4 << 20;

	/* The qdisc should fill before the socket does. */
	if (setsockopt(fd, SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof(size)))
		set_option(fd, SOL_SOCKET, SO_SNDBUF, size);
	return fd;
}

static struct sockaddr_in peer_address(void)
{
	return (struct sockaddr_in) {
		.sin_family = AF_INET,
		.sin_port = htons(FIRST_PORT),
		.sin_addr.s_addr = inet_addr(PEER_ADDRESS),
	};
}

static int connected_socket(int type)
{
	struct sockaddr_in peer = peer_address();
	int fd = open_socket(AF_INET, type);

	must(link_add_address(dev.ifindex, DEV_ADDRESS), "add an address");
	must(connect(fd, (struct sockaddr *)&peer, sizeof(peer)), "connect");
	return fd;
}

static int tcp_listener(void)
{
	struct sockaddr_in addr = peer_address();
	static int fd;
	int here;

	if (fd)
		return fd;
	here = netns_switch(dev.peer_netns);
	must(link_add_address(dev.peer_ifindex, PEER_ADDRESS),
	     "add the peer's address");
	fd = open_socket(AF_INET, SOCK_STREAM);
	must(bind(fd, (struct sockaddr *)&addr, sizeof(addr)), "bind");
	must(listen(fd, 1), "listen");
	close(netns_switch(here));
	close(here);
	return fd;
}

void sender_open(int id, enum protocol protocol)
{
	struct sender *s = &senders[id];
	int i, listener;

	ip_header_init(&blank.ip, DEV_ADDRESS, IPPROTO_UDP, sizeof(blank));
	blank.udp.dest = htons(FIRST_PORT);
	blank.udp.len = htons(sizeof(blank) - sizeof(blank.ip));

	s->id = id;
	s->cpu = cpu_nth(id == KICKER ? 0 : id);
	s->protocol = protocol;
	s->port = FIRST_PORT;
	for (i = 0; i < SENDER_SOCKETS; i++) {
		if (protocol == PROTO_PACKET) {
			s->fds[i] = i ? s->fds[0] :
				    open_socket(AF_PACKET, SOCK_DGRAM);
		} else if (protocol == PROTO_UDP) {
			s->fds[i] = connected_socket(SOCK_DGRAM);
			/* Without this, a drop looks like success. */
			set_option(s->fds[i], SOL_IP, IP_RECVERR, 1);
		} else {
			listener = tcp_listener();
			s->fds[i] = connected_socket(SOCK_STREAM);
			set_option(s->fds[i], SOL_TCP, TCP_NODELAY, 1);
			s->peers[i] = must(accept(listener, NULL, NULL),
					   "accept");
		}
	}
}

void sender_set_priority(struct sender *s, int priority)
{
	int i;

	for (i = 0; i < SENDER_SOCKETS; i++)
		set_option(s->fds[i], SOL_SOCKET, SO_PRIORITY, priority);
}

/* Reads and acknowledges, so that TCP never holds the next write back. */
void sender_drain_peers(struct sender *s)
{
	int fd = s->peers[(s->sent + SENDER_SOCKETS - 1) % SENDER_SOCKETS];

	if (recv(fd, NULL, 65536, MSG_DONTWAIT | MSG_TRUNC) < 0 &&
	    errno != EAGAIN)
		must(-1, "recv");
	set_option(fd, SOL_TCP, TCP_QUICKACK, 1);
}

/* The frame is addressed to the device itself, so a switch drops it. */
static ssize_t send_packet(int fd, struct frame *frame)
{
	struct sockaddr_ll to = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(ETH_P_IP),
		.sll_ifindex = load(&dev.ifindex),
		.sll_halen = ETH_ALEN,
	};

	memcpy(to.sll_addr, dev.link.mac, ETH_ALEN);
	return sendto(fd, frame, sizeof(*frame), MSG_DONTWAIT,
		      (struct sockaddr *)&to, sizeof(to));
}

/* Tries once. A frame that was not accepted keeps its number. */
bool sender_send(struct sender *s)
{
	int fd = s->fds[s->sent % SENDER_SOCKETS];
	struct frame frame = blank;
	ssize_t ret;

	frame.udp.source = htons(s->port);
	frame.tag = (struct tag){ TAG_MAGIC, s->id, s->sent + 1, s->cpu };
	store(&s->tries, s->tries + 1);
	if (s->protocol == PROTO_PACKET)
		ret = send_packet(fd, &frame);
	else
		ret = send(fd, frame.payload, PAYLOAD_SIZE, MSG_DONTWAIT);

	if (ret >= 0)
		store(&s->sent, s->sent + 1);
	else if (errno == ENOBUFS)
		s->refused++;
	else if (errno != EAGAIN &&
		 !(link_may_vanish && (errno == ENETDOWN || errno == ENXIO)))
		must(-1, "send");
	return ret >= 0;
}

unsigned long frames_missing(int id)
{
	return senders[id].sent - senders[id].written_off - wire.left[id];
}

unsigned long all_frames_missing(void)
{
	unsigned long sum = 0;
	int id;

	for (id = 0; id <= KICKER; id++)
		sum += frames_missing(id);
	return sum;
}

unsigned long all_tries(void)
{
	unsigned long sum = 0;
	int id;

	for (id = 0; id <= KICKER; id++)
		sum += load(&senders[id].tries);
	return sum;
}

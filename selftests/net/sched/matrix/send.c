// SPDX-License-Identifier: GPL-2.0
/* Sends straight to a device's qdisc. That needs no address or neighbour. */
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <sys/ioctl.h>
#include <time.h>

#include "matrix.h"

#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/net_tstamp.h>
#include <linux/sockios.h>
#include <linux/virtio_net.h>

#define HEADERS		40
#define TXTIME_SECONDS	2

struct packet {
	struct iphdr ip;
	union {
		struct udphdr udp;
		struct tcphdr tcp;
	};
	char data[IP_MAXPACKET];
};

static void set_option(int fd, int level, int name, int value)
{
	if (setsockopt(fd, level, name, &value, sizeof(value)))
		err(2, "socket option %d", name);
}

/* A burst must fill the rings. A flood is @paced by the usual buffer. */
void source_open(struct source *s, const char *device, bool paced)
{
	*s = (struct source){
		.ifindex = if_nametoindex(device),
		.plain = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0),
		.gso = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0),
	};
	if (!s->ifindex || s->plain < 0 || s->gso < 0 || !cpu_count())
		err(2, "%s", device);
	set_option(s->gso, SOL_PACKET, PACKET_VNET_HDR, 1);
	if (paced)
		return;
	set_option(s->plain, SOL_SOCKET, SO_SNDBUFFORCE, 1 << 26);
	set_option(s->gso, SOL_SOCKET, SO_SNDBUFFORCE, 1 << 26);
}

void source_close(struct source *s)
{
	close(s->plain);
	close(s->gso);
}

/* The bytes that are charged for packets which have not been freed. */
int source_memory(const struct source *s)
{
	int plain, gso;

	if (ioctl(s->plain, SIOCOUTQ, &plain) || ioctl(s->gso, SIOCOUTQ, &gso))
		err(2, "SIOCOUTQ");
	return plain + gso;
}

static void set_txtime(int fd, struct msghdr *msg)
{
	struct sock_txtime clock = { .clockid = CLOCK_TAI };
	struct cmsghdr *cmsg = CMSG_FIRSTHDR(msg);
	struct timespec time;
	__u64 ns;

	if (setsockopt(fd, SOL_SOCKET, SO_TXTIME, &clock, sizeof(clock)))
		err(2, "SO_TXTIME");
	clock_gettime(CLOCK_TAI, &time);
	ns = (time.tv_sec + TXTIME_SECONDS) * 1000000000ULL + time.tv_nsec;
	cmsg->cmsg_level = SOL_SOCKET;
	cmsg->cmsg_type = SCM_TXTIME;
	cmsg->cmsg_len = CMSG_LEN(sizeof(ns));
	memcpy(CMSG_DATA(cmsg), &ns, sizeof(ns));
}

/* A GSO packet is TCP, because old kernels take no other from user space. */
static void *make_packet(int size, bool gso, int flow)
{
	static struct packet packet;

	if (size < HEADERS || size > IP_MAXPACKET)
		errx(2, "no packet has the size %d", size);
	packet.ip = (struct iphdr){
		.version = 4,
		.ihl = 5,
		.tot_len = htons(size),
		.protocol = gso ? IPPROTO_TCP : IPPROTO_UDP,
		.saddr = inet_addr(DEV_ADDRESS),
		.daddr = inet_addr(PEER_ADDRESS),
	};
	packet.udp.source = htons(1024 + flow);
	packet.udp.dest = htons(9);
	packet.udp.len = htons(size - sizeof(packet.ip));
	packet.tcp.doff = sizeof(packet.tcp) / 4;
	return &packet;
}

/* Returns the number of packets that the qdisc has taken or dropped. They come
 * from each CPU in turn, so that XPS spreads them too. matrix_send.c explains
 * the options.
 */
int source_send(struct source *s, int count, const char *options)
{
	__u64 control[CMSG_SPACE(sizeof(__u64)) / sizeof(__u64)] = {};
	int flows = number_after(options, "flows", 64) ?: 1;
	int size = number_after(options, "size", 100);
	int turn = count / cpu_count() ?: 1, i, sent = 0;
	struct ethhdr eth = { .h_proto = htons(ETH_P_IP) };
	struct virtio_net_hdr vnet = {
		.flags = VIRTIO_NET_HDR_F_NEEDS_CSUM,
		.gso_type = VIRTIO_NET_HDR_GSO_TCPV4,
		.gso_size = number_after(options, "gso", 0),
		.csum_start = sizeof(eth) + sizeof(struct iphdr),
		.csum_offset = 16,
	};
	struct iovec parts[] = {
		{ &vnet, sizeof(vnet) }, { &eth, sizeof(eth) }, { NULL, size }
	};
	struct sockaddr_ll to = {
		.sll_family = AF_PACKET,
		.sll_protocol = eth.h_proto,
		.sll_ifindex = s->ifindex,
		.sll_halen = ETH_ALEN,
		.sll_addr = { 2, 0, 0, 0, 0, 2 },
	};
	bool gso = vnet.gso_size && size > vnet.gso_size + HEADERS;
	struct msghdr msg = {
		.msg_name = &to,
		.msg_namelen = sizeof(to),
		.msg_iov = gso ? parts : &parts[2],
		.msg_iovlen = gso ? 3 : 1,
		.msg_control = control,
	};
	int fd = gso ? s->gso : s->plain;

	set_option(fd, SOL_SOCKET, SO_PRIORITY,
		   number_after(options, "priority", 0));
	if (has_word(options, "txtime")) {
		msg.msg_controllen = sizeof(control);
		set_txtime(fd, &msg);
	}
	for (i = 0; i < count; i++) {
		if (i % turn == 0)
			cpu_pin(cpu_nth(i / turn));
		parts[2].iov_base = make_packet(size, gso, s->flow++ % flows);
		if (sendmsg(fd, &msg, MSG_DONTWAIT) >= 0 || errno == ENOBUFS)
			sent++;
		else if (errno == EAGAIN || errno == ENETDOWN)
			sleep_ms(1);
		else if (errno != EMSGSIZE)
			err(2, "sendmsg");
	}
	return sent;
}

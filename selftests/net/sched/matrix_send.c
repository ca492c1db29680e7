// SPDX-License-Identifier: GPL-2.0
/* Sends UDP packets of many flows straight to a device's qdisc, from each CPU
 * in turn so that XPS spreads them too. It needs no address and no neighbour.
 *
 * usage: matrix_send DEVICE COUNT|flood [txtime]
 *
 * A flood prints a line when it has begun, and lasts until SIGTERM. At the end
 * comes the number of packets that the qdisc has taken or dropped.
 */
#include <err.h>
#include <netinet/ip.h>
#include <netinet/udp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <time.h>

#include "lib/dev.h"

#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/net_tstamp.h>

#define FLOOD_TURN	200
#define TXTIME_SECONDS	2

static bool ending;

static void end_flood(int signal __attribute((unused)))
{
	store(&ending, true);
}

static void set_txtime(struct msghdr *msg)
{
	struct cmsghdr *cmsg = CMSG_FIRSTHDR(msg);
	struct timespec time;
	__u64 ns;

	clock_gettime(CLOCK_TAI, &time);
	ns = (time.tv_sec + TXTIME_SECONDS) * 1000000000ULL + time.tv_nsec;
	cmsg->cmsg_level = SOL_SOCKET;
	cmsg->cmsg_type = SCM_TXTIME;
	cmsg->cmsg_len = CMSG_LEN(sizeof(ns));
	memcpy(CMSG_DATA(cmsg), &ns, sizeof(ns));
}

/* Returns false if the packet did not get as far as the qdisc. */
static bool send_one(int fd, struct sockaddr_ll *to, int flow, bool txtime)
{
	__u64 control[CMSG_SPACE(sizeof(__u64)) / sizeof(__u64)] = {};
	struct {
		struct iphdr ip;
		struct udphdr udp;
		char data[72];
	} packet = {
		.ip.version = 4,
		.ip.ihl = 5,
		.ip.tot_len = htons(sizeof(packet)),
		.ip.protocol = IPPROTO_UDP,
		.ip.saddr = inet_addr(DEV_ADDRESS),
		.ip.daddr = inet_addr(PEER_ADDRESS),
		.udp.source = htons(1024 + flow % 64),
		.udp.dest = htons(9),
		.udp.len = htons(sizeof(packet) - sizeof(packet.ip)),
	};
	struct iovec iov = { &packet, sizeof(packet) };
	struct msghdr msg = {
		.msg_name = to,
		.msg_namelen = sizeof(*to),
		.msg_iov = &iov,
		.msg_iovlen = 1,
	};

	if (txtime) {
		msg.msg_control = control;
		msg.msg_controllen = sizeof(control);
		set_txtime(&msg);
	}
	if (sendmsg(fd, &msg, MSG_DONTWAIT) >= 0 || errno == ENOBUFS)
		return true;
	if (errno != EAGAIN && errno != ENETDOWN)
		err(EXIT_FAILURE, "sendmsg");
	return false;
}

int main(int argc, char **argv)
{
	struct sock_txtime clock = { .clockid = CLOCK_TAI };
	int fd, i, count, turn, sent = 0, room = 1 << 26;
	struct sockaddr_ll to = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(ETH_P_IP),
		.sll_halen = ETH_ALEN,
		.sll_addr = { 2, 0, 0, 0, 0, 2 },
	};
	bool txtime = argc > 3;

	if (argc < 3)
		errx(2, "usage: matrix_send DEVICE COUNT|flood [txtime]");
	count = atoi(argv[2]);
	to.sll_ifindex = if_nametoindex(argv[1]);
	fd = socket(AF_PACKET, SOCK_DGRAM, 0);
	if (!to.sll_ifindex || fd < 0 || !cpu_count())
		err(EXIT_FAILURE, "%s", argv[1]);
	if (txtime && setsockopt(fd, SOL_SOCKET, SO_TXTIME, &clock,
				 sizeof(clock)))
		err(EXIT_FAILURE, "SO_TXTIME");
	/* A burst must fill the rings. A flood is paced by the usual buffer. */
	if (count && setsockopt(fd, SOL_SOCKET, SO_SNDBUFFORCE, &room,
				sizeof(room)))
		err(EXIT_FAILURE, "SO_SNDBUFFORCE");
	turn = count ? count / cpu_count() ?: 1 : FLOOD_TURN;
	signal(SIGTERM, end_flood);
	prctl(PR_SET_PDEATHSIG, SIGTERM);

	for (i = 0; !load(&ending) && (!count || i < count); i++) {
		if (i % turn == 0)
			cpu_pin(cpu_nth(i / turn % cpu_count()));
		if (send_one(fd, &to, i, txtime))
			sent++;
		else
			sleep_ms(1);
		if (!count && i == turn / 10)
			dprintf(STDOUT_FILENO, "flooding\n");
	}
	printf("%d\n", sent);
	return 0;
}

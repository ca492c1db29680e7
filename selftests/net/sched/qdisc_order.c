// SPDX-License-Identifier: GPL-2.0
/* One sender's frames leave in the order in which it sent them. */
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "lib/harness.h"

#include <linux/if_tun.h>
#include <linux/virtio_net.h>

#define CAN_QUEUE_LENGTH	10
#define FRAMES			256
#define MIN_MET			10
#define SEGMENTS		8
#define SEGMENT_SIZE		64

static void flood(struct sender *s)
{
	race_flood(s, FRAMES, true);
}

/* The queue is as short as a CAN device's, and a sender that gets ENOBUFS tries
 * again. The order is checked as the frames are seen to leave.
 */
static void full_queue(void)
{
	must(link_set(dev.ifindex, IFLA_TXQLEN, CAN_QUEUE_LENGTH),
	     "set txqueuelen");
	wire_open(false);
	race_start(2, PROTO_PACKET);
	while (budget_left(MIN_MET)) {
		race_round(flood);
		settle();
		report->met += race_flood_overlapped();
	}
	note("%lu frames, %lu retries", wire.total,
	     senders[0].refused + senders[1].refused);
	expect_met(MIN_MET, "the senders overlapped");
}

/* teql takes no GSO packet from a socket, but it does from forwarding. */
static int open_gso_source(void)
{
	int fd = tun_open("source0", IFF_TUN | IFF_VNET_HDR);
	int ifindex = if_nametoindex("source0");

	must(link_set_flags(ifindex, IFF_UP, IFF_UP), "set the source up");
	must(link_add_address(ifindex, "198.51.100.1"), "add an address");
	must(link_add_address(dev.ifindex, DEV_ADDRESS), "add an address");
	if (write_file("/proc/sys/net/ipv4/ip_forward", "1") < 0)
		skip("cannot turn forwarding on in our namespace: %m");
	return fd;
}

/* Segment 0 is all 'a', segment 1 all 'b', and so on. */
static void send_gso_packet(int fd)
{
	struct {
		struct iphdr ip;
		struct tcphdr tcp;
		char data[SEGMENTS][SEGMENT_SIZE];
	} packet = { .tcp = { .doff = sizeof(struct tcphdr) / 4, .ack = 1 } };
	struct virtio_net_hdr gso = {
		.flags = VIRTIO_NET_HDR_F_NEEDS_CSUM,
		.gso_type = VIRTIO_NET_HDR_GSO_TCPV4,
		.gso_size = SEGMENT_SIZE,
		.csum_start = sizeof(packet.ip),
		.csum_offset = offsetof(struct tcphdr, check),
	};
	struct iovec iov[] = {
		{ &gso, sizeof(gso) },
		{ &packet, sizeof(packet) },
	};
	int i;

	ip_header_init(&packet.ip, "198.51.100.2", IPPROTO_TCP, sizeof(packet));
	for (i = 0; i < SEGMENTS; i++)
		memset(packet.data[i], 'a' + i, SEGMENT_SIZE);
	must(writev(fd, iov, ARRAY_SIZE(iov)), "write the GSO packet");
}

/* Reads from the serial line itself: the packet socket also sees frames that
 * the driver then refuses. A segment's letter comes just before SLIP's END.
 */
static void read_segments(char *letters)
{
	struct pollfd pty = { .fd = dev.fds[0], .events = POLLIN };
	int count = 0, waits = 0;
	unsigned char last = 0;
	unsigned char buf[512];
	ssize_t len, i;

	while (count < SEGMENTS) {
		if (!must(poll(&pty, 1, 100 * slowness()), "poll the pty")) {
			if (++waits == 100)
				fail("stuck: only %d of %d segments left",
				     count, SEGMENTS);
			continue;
		}
		len = must(read(pty.fd, buf, sizeof(buf)), "read the pty");
		for (i = 0; i < len && count < SEGMENTS; last = buf[i++])
			if (buf[i] == 0xc0 && last >= 'a' &&
			    last < 'a' + SEGMENTS)
				letters[count++] = last;
	}
}

/* The driver takes one segment at a time and refuses the next, so the rest of
 * the list is requeued, and then each of them again.
 */
static void requeue(void)
{
	char letters[SEGMENTS + 1] = "";
	int source = open_gso_source();
	struct qdisc root;
	__u32 requeues;

	wire_open(false);
	race_start(1, PROTO_PACKET);
	while (budget_left(MIN_MET)) {
		dev_qdisc(&root);
		requeues = root.requeues;
		send_gso_packet(source);
		read_segments(letters);
		if (strcmp(letters, "abcdefgh"))
			fail("reordered: segments abcdefgh left as %s",
			     letters);
		settle_with_losses();
		dev_qdisc(&root);
		report->rounds++;
		report->met += root.requeues - requeues > SEGMENTS;
	}
	expect_met(MIN_MET, "a segment was requeued twice");
}

static const struct scenario scenarios[] = {
	{ "order_flood",	full_queue,	DEV_TAP,	4 },
	{ "order_requeue",	requeue,	DEV_TEQL,	1 },
};

int main(int argc, char **argv)
{
	return harness_main(argc, argv, scenarios, ARRAY_SIZE(scenarios));
}

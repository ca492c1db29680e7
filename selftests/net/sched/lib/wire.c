// SPDX-License-Identifier: GPL-2.0
/* Watches frames on their way from the qdisc to the driver, through a packet
 * socket. That works on any device, and needs no peer.
 */
#include <arpa/inet.h>
#include <netinet/ip.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "dev.h"
#include "isolate.h"
#include "wire.h"

#include <linux/filter.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>

#define SLOT_SIZE	256
#define SLOTS		8192
#define BLOCK_SIZE	65536
/* The filter runs on the CPU that dequeued the frame. It tells us which that
 * is, modulo SNAP_VALUES, by how much of the frame it lets through.
 */
#define SNAP_BASE	96
#define SNAP_VALUES	64
/* As long as fits the smallest net.core.optmem_max. */
#define BRAKE_LENGTH	1000

#define LOAD_META(x)	BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SKF_AD_OFF + (x))

struct wire wire;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __u32 seen[MAX_SENDERS + 1][SLOTS];
static __u32 newest[MAX_SENDERS + 1];
static int sniffer, watched_ifindex;
static unsigned int next_slot;
static bool showing_queue;
static char *ring;

static void attach_filter(int fd, struct sock_filter *code, size_t len)
{
	struct sock_fprog prog = { len, code };

	if (setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &prog, sizeof(prog)))
		skip("cannot attach a socket filter: %m");
}

/* Lets frames carry their tx queue in place of their CPU. */
void wire_show_queue(bool show)
{
	struct sock_filter code[] = {
		LOAD_META(SKF_AD_PKTTYPE),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PACKET_OUTGOING, 1, 0),
		BPF_STMT(BPF_RET | BPF_K, 0),
		LOAD_META(show ? SKF_AD_QUEUE : SKF_AD_CPU),
		BPF_STMT(BPF_ALU | BPF_AND | BPF_K, SNAP_VALUES - 1),
		BPF_STMT(BPF_ALU | BPF_ADD | BPF_K, SNAP_BASE),
		BPF_STMT(BPF_RET | BPF_A, 0),
	};

	attach_filter(sniffer, code, ARRAY_SIZE(code));
	showing_queue = show;
}

static int packet_socket(void)
{
	int fd = socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (fd < 0)
		skip("no packet sockets: %m");
	return fd;
}

static void watch(int fd, int protocol)
{
	struct sockaddr_ll addr = {
		.sll_family = AF_PACKET,
		.sll_protocol = htons(protocol),
		.sll_ifindex = watched_ifindex,
	};

	must(bind(fd, (struct sockaddr *)&addr, sizeof(addr)), "bind");
}

/* A socket that is bound to a link goes blind when that is taken down, which
 * @all_links avoids. It costs every link of the machine a little.
 */
void wire_open(bool all_links)
{
	struct tpacket_req req = {
		.tp_block_size = BLOCK_SIZE,
		.tp_block_nr = SLOTS * SLOT_SIZE / BLOCK_SIZE,
		.tp_frame_size = SLOT_SIZE,
		.tp_frame_nr = SLOTS,
	};
	int version = TPACKET_V2;

	sniffer = packet_socket();
	must(setsockopt(sniffer, SOL_PACKET, PACKET_VERSION, &version,
			sizeof(version)), "PACKET_VERSION");
	if (setsockopt(sniffer, SOL_PACKET, PACKET_RX_RING, &req, sizeof(req)))
		skip("no packet ring: %m");
	ring = mmap(NULL, SLOTS * SLOT_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
		    sniffer, 0);
	if (ring == MAP_FAILED)
		must(-1, "map the packet ring");
	wire_show_queue(false);
	watched_ifindex = all_links ? 0 : dev.ifindex;
	watch(sniffer, ETH_P_ALL);
	/* We see a frame again each time that the driver has refused it. */
	wire.may_repeat = dev.borrowed;
}

/* Makes each transmission take longer, through a socket with a long filter. */
void wire_add_brake(void)
{
	static struct sock_filter code[BRAKE_LENGTH];
	int fd = packet_socket(), i;

	for (i = 0; i < BRAKE_LENGTH - 1; i++)
		code[i] = (struct sock_filter)
			BPF_STMT(BPF_ALU | BPF_DIV | BPF_K, 3);
	code[i] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0);
	attach_filter(fd, code, BRAKE_LENGTH);
	watch(fd, ETH_P_ALL);
	/* The last to bind sees a frame first, and that should be us. */
	watch(sniffer, ETH_P_LOOP);
	watch(sniffer, ETH_P_ALL);
}

/* No frame can be called missing if we may have missed it ourselves. */
void wire_expect_complete(void)
{
	struct tpacket_stats stats;
	socklen_t len = sizeof(stats);

	must(getsockopt(sniffer, SOL_PACKET, PACKET_STATISTICS, &stats, &len),
	     "PACKET_STATISTICS");
	if (stats.tp_drops)
		skip("no verdict: %u frames did not fit the packet ring",
		     stats.tp_drops);
}

static bool find_tag(const struct tpacket2_hdr *slot, struct tag *tag)
{
	const struct iphdr *ip = (const void *)((char *)slot + slot->tp_net);
	size_t offset = sizeof(*ip);

	if (slot->tp_snaplen < SNAP_BASE || ip->version != 4)
		return false;
	if (ip->protocol == IPPROTO_TCP)
		offset += ((const struct tcphdr *)(ip + 1))->doff * 4;
	else
		offset += sizeof(struct udphdr);
	memcpy(tag, (const char *)ip + offset, sizeof(*tag));
	return tag->magic == TAG_MAGIC && tag->sender <= KICKER;
}

/* Frames are numbered from 1. */
static void record(const struct tag *tag, unsigned int shown)
{
	__u32 *mark = &seen[tag->sender][tag->seq % SLOTS];

	if (*mark == tag->seq) {
		if (wire.may_repeat)
			return;
		fail("duplicated: frame %u of sender %u left twice", tag->seq,
		     tag->sender);
	}
	*mark = tag->seq;
	if (tag->seq < newest[tag->sender] && !wire.may_reorder &&
	    tag->sender != KICKER)
		fail("reordered: frame %u of sender %u left after its frame %u",
		     tag->seq, tag->sender, newest[tag->sender]);
	newest[tag->sender] = tag->seq;

	wire.left[tag->sender]++;
	wire.last_sender = tag->sender;
	if (showing_queue) {
		wire.last_queue = shown;
	} else {
		wire.last_handed = shown != tag->cpu % SNAP_VALUES;
		wire.handed += wire.last_handed;
	}
	store(&wire.total, wire.total + 1);
}

/* Takes in all that has left so far. Any thread may call it. */
void wire_poll(void)
{
	struct tpacket2_hdr *slot;
	struct tag tag;

	pthread_mutex_lock(&lock);
	for (;; next_slot = (next_slot + 1) % SLOTS) {
		slot = (void *)(ring + next_slot * SLOT_SIZE);
		if (!(load(&slot->tp_status) & TP_STATUS_USER))
			break;
		if (find_tag(slot, &tag))
			record(&tag, slot->tp_snaplen - SNAP_BASE);
		store(&slot->tp_status, TP_STATUS_KERNEL);
	}
	pthread_mutex_unlock(&lock);
}

// SPDX-License-Identifier: GPL-2.0
/* How soon one TCP stream reaches its rate, over a veth with pfifo_fast. The
 * delay is a netem on the way back.
 */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "bench.h"

#include <linux/pkt_sched.h>

#define SECONDS		3
#define STEPS		20	/* a second */
#define NS_PER_TICK	64

static void set_delay(int ms)
{
	struct {
		struct nlmsghdr hdr;
		struct tcmsg msg;
		struct rtattr kind;
		char netem[8];
		struct rtattr options;
		struct tc_netem_qopt opt;
	} req = {
		{ sizeof(req), RTM_NEWQDISC,
		  NLM_F_REQUEST | NLM_F_ACK | NLM_F_CREATE | NLM_F_REPLACE,
		  0, 0 },
		{ .tcm_ifindex = dev.peer_ifindex, .tcm_parent = TC_H_ROOT },
		{ RTA_LENGTH(sizeof(req.netem)), TCA_KIND }, "netem",
		{ RTA_LENGTH(sizeof(req.opt)), TCA_OPTIONS },
		{ .latency = ms * 1000000 / NS_PER_TICK, .limit = 100000 },
	};
	int fd = must(socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE), "socket");
	struct {
		struct nlmsghdr hdr;
		struct nlmsgerr err;
	} ack;

	must(send(fd, &req, sizeof(req), 0), "ask for netem");
	must(recv(fd, &ack, sizeof(ack), 0), "ask for netem");
	if (ack.err.error)
		skip("no netem: error %d", -ack.err.error);
	close(fd);
}

static void set_up_peer(int rtt, int port)
{
	int here = netns_switch(dev.peer_netns);
	pthread_t thread;
	long listener;

	must(link_add_address(dev.peer_ifindex, PEER_ADDRESS),
	     "add the peer's address");
	set_delay(rtt);
	listener = must(sink_listen(port), "listen");
	must(-!!pthread_create(&thread, NULL, sink_serve, (void *)listener),
	     "thread");
	close(netns_switch(here));
	close(here);
}

/* The steady rate is that of the second half. */
static void measure(int rtt)
{
	double packets[SECONDS * STEPS + 1], at[SECONDS * STEPS + 1], steady;
	int last = SECONDS * STEPS, i;
	char name[32];

	set_up_peer(rtt, FIRST_PORT + rtt);
	streams_start(1, PEER_ADDRESS, FIRST_PORT + rtt, 0);
	for (i = 0; i <= last; i++) {
		at[i] = now();
		packets[i] = streams_packets();
		sleep_ms(1000 / STEPS);
	}
	streams_stop();

	snprintf(name, sizeof(name), "ramp-%dms", rtt);
	for (i = STEPS; i <= last; i += STEPS)
		emit(name, i / STEPS, "packets/s",
		     (packets[i] - packets[i - STEPS]) /
		     (at[i] - at[i - STEPS]));
	steady = (packets[last] - packets[last / 2]) /
		 (at[last] - at[last / 2]);
	for (i = 1; i < last; i++)
		if (packets[i] - packets[i - 1] >=
		    0.9 * steady * (at[i] - at[i - 1]))
			break;
	emit("ramp", rtt, "seconds-to-90%", at[i] - at[0]);
}

void bench_ramp(void)
{
	dev_open(DEV_VETH);
	must(link_add_address(dev.ifindex, DEV_ADDRESS), "add an address");
	measure(2);
	measure(22);
}

// SPDX-License-Identifier: GPL-2.0
/* The qdiscs, and what tc may say of each. {a|b} is a choice, whose first is
 * the usual one. [a] is usually left out, and the shrinker may leave <a> out
 * too. Some values are refused.
 *
 * No choice may let a qdisc keep a packet for good, and script.c has to see in
 * the words how long it may keep one.
 */
#include "matrix.h"

#define RATE	"{10mbit|8kbit|80kbit|200kbit|200kbit|1mbit|1gbit|30gbit}"
#define TIME	"{5ms|0us|1us|1ms|100ms|1s|3s}"
#define PACKETS	"{1000|0|1|2|10|10|100|4294967295}"
#define BYTES	"{1m|1m|0|1|200|1600|8k|64k|4294967295}"
#define BURST	"{2k|64|200|1600|8k|32k|32k|1m}"
#define QUANTUM	"{1514|0|1|64|300|65536|1048576}"
#define OPT(a)	"[ " a "]"
#define LIMIT	OPT("limit " PACKETS)
#define TURN	OPT("quantum " QUANTUM)
#define FLOWS	"[ flows {1|2|4096}]" TURN "[ memory_limit " BYTES "]"
#define FRAMING	"[ overhead {4|100}][ mpu {64|250}]"
#define AQM	LIMIT "[ target " TIME "][ {ecn|noecn}]"
#define CODEL	AQM "[ interval " TIME "]"
#define PIE	AQM "[ tupdate {15ms|1s}][ bytemode]"
#define MARKS	" {min 99000 max 300k burst 99|min 2000 max 6k burst 2}"
#define RED	MARKS " avpkt 1000 bandwidth 10mbit" OPT("probability 1")
#define CURVE	OPT("m1 {0bit|8kbit|1gbit} d {10ms|1s}") " m2 " RATE
#define TC(n, map, queues)	#n " map " map " queues " queues
#define TCS	" num_tc {" TC(2, "0", "3@0 1@3") \
		"|" TC(2, "0 1 0 1 0 1 0 1", "1@0 1@1") \
		"|" TC(3, "2 1 0 0 1 2 0 1", "1@0 2@1 1@3") \
		"|" TC(1, "0", "4@0") "}"
#define GATE(mask) " sched-entry S " mask " {8000000|1000000|5000000|90000000}"
#define GATES	"{" GATE("7") GATE("0") "|" GATE("1") GATE("6") "|" GATE("7") \
		"|" GATE("4") GATE("3") GATE("5") "}"
#define SOON	"< base-time $((EPOCHSECONDS+{1|1|8|20}))000000000>"
#define START	"{|" SOON "|" SOON "|" SOON "|< base-time 1>}"
#define SCHEDULE " clockid CLOCK_TAI" GATES START

static const struct kind kinds[] = {
	{ "bfifo", LEAF, 0, OPT("limit " BYTES), NULL },
	{ "blackhole", LEAF, 0, "", NULL },
	{ "cake", LEAF, 0, OPT("bandwidth " RATE) OPT("rtt " TIME) FRAMING
	  OPT("{besteffort|diffserv4|diffserv8}") OPT("{flowblind|flows|hosts}")
	  OPT("{no-split-gso|split-gso}") OPT("ack-filter") OPT("ingress")
	  OPT("memlimit " BURST), NULL },
	{ "cake_mq", QUEUES, 0, "", NULL },
	{ "cbs", ONE, 1,
	  " idleslope {9000|80|1000000} sendslope {-1000|0|-9920} hicredit {1500|0} locredit {-1500|0} offload 0",
	  NULL },
	{ "choke", LEAF, 0,
	  " limit {1000 min 100 max 300|10 min 2 max 6} bandwidth 10mbit[ ecn]",
	  NULL },
	{ "codel", LEAF, 0, CODEL, NULL },
	{ "drr", CLASSES, 1, "", TURN },
	{ "dualpi2", LEAF, 0, LIMIT, NULL },
	{ "etf", LEAF, 0, " clockid CLOCK_TAI delta {1990000000|100000000|0}"
	  OPT("deadline_mode") OPT("skip_sock_check"), NULL },
	{ "ets", BANDS, 3, " bands {3|1|2|4|16}" OPT("strict {1|2|3}")
	  OPT("quanta " QUANTUM) OPT("priomap {0|1} 1 0 2"), NULL },
	{ "fq", LEAF, 0, LIMIT OPT("flow_limit " PACKETS) OPT("maxrate " RATE)
	  TURN OPT("initial_quantum " QUANTUM) OPT("buckets {2|4096}")
	  OPT("nopacing") OPT("refill_delay " TIME), NULL },
	{ "fq_codel", LEAF, 0, CODEL FLOWS OPT("drop_batch {1|64}"), NULL },
	{ "fq_pie", LEAF, 0, PIE FLOWS, NULL },
	{ "gred", LEAF, 0, " setup vqs {{2|16} default 1|1 default 0}"
	  OPT("grio") OPT("limit " BYTES),
	  " vq {1|1|1|0} limit {1m|64k|4k}" RED OPT("prio {1|2}") },
	{ "hfsc", CLASSES, 1, OPT("default {1|2}"),
	  " {sc" CURVE "|rt" CURVE "|ls" CURVE "|ls" CURVE " ul" CURVE
	  "|rt" CURVE " ls" CURVE "}" },
	{ "hhf", LEAF, 0, LIMIT TURN OPT("hh_limit {0|1}")
	  OPT("admit_bytes {1|8000}") OPT("non_hh_weight {1|100}"), NULL },
	{ "htb", CLASSES, 1, OPT("default {1|2}") OPT("direct_qlen " PACKETS),
	  " rate " RATE " quantum {1500|64|200000}" OPT("ceil " RATE) FRAMING
	  OPT("burst " BURST) OPT("cburst " BURST) OPT("prio {1|7}") },
	{ "mq", QUEUES, 1, "", NULL },
	{ "mqprio", QUEUES, 1, TCS " hw {0|0|0|1}", NULL },
	{ "multiq", QUEUES, 1, "", NULL },
	{ "netem", ONE, 1, " limit {10|1000|1000|0|1} delay {2ms|0us|100ms|3s}"
	  OPT(TIME) OPT("loss {30|100}%") OPT("duplicate {30|100}%")
	  OPT("corrupt {30|100}%") OPT("reorder {30|100}% gap {1|3}")
	  OPT("rate " RATE) OPT("slot {1ms|100ms} 100ms packets {1|8}"), NULL },
	{ "noqueue", LEAF, 0, "", NULL },
	{ "pfifo", LEAF, 0, LIMIT, NULL },
	{ "pfifo_fast", LEAF, 0, "", NULL },
	{ "pfifo_head_drop", LEAF, 0, LIMIT, NULL },
	{ "pie", LEAF, 0, PIE OPT("dq_rate_estimator"), NULL },
	{ "plug", LEAF, 0, " limit {1000000|0|1600|8000}",
	  " {release_indefinite|block|release|limit 1600}" },
	{ "prio", BANDS, 2, OPT("bands {2|3|16} priomap 1 0 1 0 1 1 0"), NULL },
	{ "qfq", CLASSES, 1, "", " weight {1|2|1024} maxpkt {2048|512|65536}" },
	{ "red", ONE, 1, " limit {1m|64k|4k}" RED
	  OPT("{ecn|ecn harddrop|adaptive}"), NULL },
	{ "sfb", ONE, 1, LIMIT OPT("max {1|25} target {1|20}")
	  OPT("rehash {100|600000} db {10|60000}"), NULL },
	{ "sfq", LEAF, 0, OPT("limit {2|10|127}") OPT("depth {1|2|127}") TURN
	  OPT("perturb 1") OPT("divisor {1|2|1024}") OPT("flows {1|2|128}")
	  OPT("headdrop") OPT("redflowlimit 8000 min 1000 max 3000"), NULL },
	{ "skbprio", LEAF, 0, LIMIT, NULL },
	{ "taprio", QUEUES, 1, TCS SCHEDULE
	  OPT("cycle-time-extension {9000000000|5000000}"), SCHEDULE },
	{ "tbf", ONE, 1, " rate " RATE " burst " BURST
	  " limit {1m|1m|1m|64k|8k|1}" FRAMING
	  OPT("peakrate {100gbit|20mbit} mtu {16k|1600|200}"), NULL },
};

const struct kind *kind_nth(unsigned int n)
{
	return n < ARRAY_SIZE(kinds) ? &kinds[n] : NULL;
}

/* The kind that a step names, if any. */
const struct kind *kind_in(const char *step)
{
	const struct kind *kind;

	for (kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++)
		if (has_word(step, kind->name))
			return kind;
	return NULL;
}

bool is_root_only(const struct kind *kind)
{
	return has_word("cake_mq mq mqprio noqueue taprio", kind->name);
}

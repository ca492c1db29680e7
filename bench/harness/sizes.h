/* SPDX-License-Identifier: GPL-2.0 */
/* How much work the parts of a kernel do that the harness only imitates. */
#define SENDER_INSTRUCTIONS	900
#define SENDER_ATOMICS		2
#define DRIVER_INSTRUCTIONS	400
#define DOORBELL_INSTRUCTIONS	50
#define COMPLETION_INSTRUCTIONS	400
#define SOFTIRQ_INSTRUCTIONS	100

/* These are chosen. The ring has virtio-net's size. */
#define RING_SIZE		256
#define PACKET_BYTES		60
#define INTERRUPT_NS		16000
/* What a sender may have in flight, as a socket's buffer would see to. */
#define WINDOW			512
/* The rate of a link that is the bottleneck. BQL settles at about what leaves
 * in two interrupts' time.
 */
#define SLOW_LINK_PACKETS	16
#define BQL_PACKETS		(2 * SLOW_LINK_PACKETS)

/* SPDX-License-Identifier: GPL-2.0 */
/* How much work the parts of a kernel do that the harness only imitates. These
 * are from Documentation/results/profile.txt: pktgen on virtio-net, in a guest.
 */
#define SENDER_INSTRUCTIONS	1728
#define DRIVER_INSTRUCTIONS	646
#define DOORBELL_INSTRUCTIONS	23
#define COMPLETION_INSTRUCTIONS	359
#define SOFTIRQ_INSTRUCTIONS	92
#define INTERRUPT_INSTRUCTIONS	662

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

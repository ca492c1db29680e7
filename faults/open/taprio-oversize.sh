# SPDX-License-Identifier: GPL-2.0
# taprio keeps a packet that takes longer than its gate is ever open.
ip link add d0 numtxqueues 4 up type dummy
tc qdisc add dev d0 root handle 1: taprio num_tc 2 map 0 queues 3@0 1@3 clockid CLOCK_TAI sched-entry S 1 1000000 sched-entry S 6 8000000
sleep 0.5
./matrix_send d0 12 size 1400
./matrix_check d0 wait 3

# SPDX-License-Identifier: GPL-2.0
# choke's ring overflows with the holes of dropped packets, and loses others.
ip link add d0 numtxqueues 1 up type dummy
tc qdisc add dev d0 root handle 1: tbf rate 80kbit burst 2k limit 1m
tc qdisc add dev d0 parent 1:1 handle 2: choke limit 10 min 2 max 6 bandwidth 10mbit
./matrix_send d0 4 size 64000 gso 1400
./matrix_check d0 wait 4

# SPDX-License-Identifier: GPL-2.0
# gred takes old packets from the backlog of a new virtual queue, which wraps.
ip link add d0 numtxqueues 1 up type dummy
tc qdisc add dev d0 root handle 1: tbf rate 80kbit burst 2k limit 1m
tc qdisc add dev d0 parent 1:1 handle 2: gred setup vqs 2 default 1
tc qdisc change dev d0 parent 1:1 handle 2: gred vq 1 limit 1m min 99000 max 300k burst 99 avpkt 1000 bandwidth 10mbit
./matrix_send d0 142
tc qdisc change dev d0 parent 1:1 handle 2: gred setup vqs 1 default 0
tc qdisc change dev d0 parent 1:1 handle 2: gred setup vqs 2 default 1
tc qdisc change dev d0 parent 1:1 handle 2: gred vq 1 limit 1m min 99000 max 300k burst 99 avpkt 1000 bandwidth 10mbit
./matrix_check d0 wait 4

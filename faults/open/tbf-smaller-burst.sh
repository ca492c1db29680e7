# SPDX-License-Identifier: GPL-2.0
# tbf keeps the packets that are larger than its new burst.
ip link add d0 numtxqueues 1 up type dummy
tc qdisc add dev d0 root handle 1: tbf rate 80kbit burst 2k limit 1m
./matrix_send d0 12 size 1400
tc qdisc change dev d0 root handle 1: tbf rate 80kbit burst 200 limit 1m
./matrix_check d0 wait 5

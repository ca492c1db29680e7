# SPDX-License-Identifier: GPL-2.0
# The packets of the tins that cake gives up stay in its parent's backlog.
ip link add d0 numtxqueues 1 up type dummy
tc qdisc add dev d0 root handle 1: tbf rate 80kbit burst 2k limit 1m
tc qdisc add dev d0 parent 1:1 handle 2: cake diffserv8
./matrix_send d0 142
tc qdisc change dev d0 parent 1:1 handle 2: cake besteffort
./matrix_check d0 wait 4

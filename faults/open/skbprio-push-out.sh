# SPDX-License-Identifier: GPL-2.0
# The packets that skbprio pushes out stay in its parent's bytes.
ip link add d0 numtxqueues 1 up type dummy
tc qdisc add dev d0 root handle 1: tbf rate 80kbit burst 2k limit 1m
tc qdisc add dev d0 parent 1:1 handle 2: skbprio
./matrix_send d0 142
./matrix_send d0 352 size 40 priority 0x1
./matrix_check d0 wait 4

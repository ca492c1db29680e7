# SPDX-License-Identifier: GPL-2.0
# hhf drops an old packet, and its parent leaves out the bytes of the new one.
ip link add d0 numtxqueues 1 up type dummy
tc qdisc add dev d0 root handle 1: tbf rate 80kbit burst 2k limit 1m
tc qdisc add dev d0 parent 1:1 handle 2: hhf limit 10
./matrix_send d0 12 size 1400
./matrix_send d0 142
./matrix_check d0 wait 4

# SPDX-License-Identifier: GPL-2.0
# ets waits for a shaper, and is not run again when that is deleted.
ip link add d0 numtxqueues 1 up type dummy
tc qdisc add dev d0 root handle 1: ets bands 3 priomap 0
tc qdisc add dev d0 parent 1:1 handle 2: tbf rate 80kbit burst 2k limit 1m
./matrix_send d0 142
./matrix_send d0 1 priority 0x10003
tc qdisc del dev d0 parent 1:1
./matrix_check d0 wait 4

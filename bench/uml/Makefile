# SPDX-License-Identifier: GPL-2.0
obj-y += qdisc_bench.o
qdisc_bench-y := devices.o loads.o

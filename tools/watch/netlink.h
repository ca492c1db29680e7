/* SPDX-License-Identifier: GPL-2.0 */
#ifndef WATCH_NETLINK_H
#define WATCH_NETLINK_H

#include <sys/socket.h>

#include <linux/rtnetlink.h>

typedef void (*message_fn)(struct nlmsghdr *message, void *arg);

int netlink_open(unsigned int groups);
int netlink_read(int fd, int flags, message_fn fn, void *arg);
int netlink_dump(int fd, int type, size_t size, message_fn fn, void *arg);
struct rtattr *attr_find(struct rtattr *attr, int len, int type);
struct rtattr *attr_nested(struct rtattr *nest, int type);
void attr_get(const struct rtattr *attr, void *to, size_t size);

#endif

// SPDX-License-Identifier: GPL-2.0
/* rtnetlink. It needs only a plain C library, as watch is built for boards. */
#include <err.h>
#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

#include "netlink.h"
#include "util.h"

int netlink_open(unsigned int groups)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK };
	int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);

	address.nl_groups = groups;
	if (fd < 0 || bind(fd, (void *)&address, sizeof(address)))
		err(EXIT_USAGE, "cannot open a netlink socket");
	return fd;
}

/* Reads up to the end of a dump, or up to an error, which it returns as a
 * positive errno.
 */
int netlink_read(int fd, int flags, message_fn fn)
{
	static struct nlmsghdr buf[32768 / sizeof(struct nlmsghdr)];
	struct nlmsghdr *message;
	long len;

	while ((len = recv(fd, buf, sizeof(buf), flags)) > 0) {
		for (message = buf; len >= (long)sizeof(*message) &&
		     len >= (long)message->nlmsg_len;
		     message = NLMSG_NEXT(message, len)) {
			if (message->nlmsg_type == NLMSG_DONE ||
			    message->nlmsg_type == NLMSG_ERROR)
				return -*(int *)NLMSG_DATA(message);
			fn(message);
		}
	}
	return len ? errno : EIO;
}

/* Returns as netlink_read() does. @flags needs NLM_F_DUMP or NLM_F_ACK. */
int netlink_ask(int type, int flags, const void *body, size_t size,
		message_fn fn)
{
	struct nlmsghdr head = {
		NLMSG_LENGTH(size), type, NLM_F_REQUEST | flags, 0, 0
	};
	struct iovec parts[] = {
		{ &head, sizeof(head) }, { (void *)body, size }
	};
	int fd = netlink_open(0), error;

	error = writev(fd, parts, 2) < 0 ? errno : netlink_read(fd, 0, fn);
	close(fd);
	return error;
}

struct rtattr *attr_find(struct rtattr *attr, int len, int type)
{
	for (; RTA_OK(attr, len); attr = RTA_NEXT(attr, len))
		if ((attr->rta_type & NLA_TYPE_MASK) == type)
			return attr;
	return NULL;
}

struct rtattr *attr_nested(struct rtattr *nest, int type)
{
	return nest ? attr_find(RTA_DATA(nest), RTA_PAYLOAD(nest), type) : NULL;
}

/* What the attribute lacks reads as zeroes. It may be NULL. */
void attr_get(const struct rtattr *attr, void *to, size_t size)
{
	size_t len = attr ? RTA_PAYLOAD(attr) : 0;

	memset(to, 0, size);
	if (len)
		memcpy(to, RTA_DATA(attr), len < size ? len : size);
}

uint64_t attr_u64(const struct rtattr *attr)
{
	uint64_t value;

	attr_get(attr, &value, sizeof(value));
	return value;
}

#include "capture/cpu_watch.h"

#include <linux/netlink.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/file.h"

#define FROM_KERNEL 1
#define ONLINE "online@/devices/system/cpu/cpu"

int cpu_watch__open(void)
{
	const struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = FROM_KERNEL };
	int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK,
			NETLINK_KOBJECT_UEVENT);

	if (fd >= 0 && bind(fd, (const struct sockaddr *)&address, sizeof(address)))
		fd__close(&fd);
	return fd;
}

bool cpu_watch__next(int fd, u32 *cpu)
{
	char start[sizeof(ONLINE) + 16] = "";

	while (recv(fd, start, sizeof(start) - 1, 0) > 0) {
		if (starts_with(start, ONLINE)) {
			*cpu = strtoul(start + strlen(ONLINE), NULL, 10);
			return true;
		}
	}
	return false;
}

/* usage: with_bpf_stats COMMAND...: the kernel times BPF programs for as long as the command runs.
 */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include <bpf/bpf.h>

int main(int argc, char **argv)
{
	int fd = bpf_enable_stats(BPF_STATS_RUN_TIME);

	if (argc > 1 && fd >= 0 && !fcntl(fd, F_SETFD, 0))
		execvp(argv[1], argv + 1);
	perror("with_bpf_stats");
	return 1;
}

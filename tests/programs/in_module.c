/* Spends its time in the module wp512, which it asks for hashes. */
#include <err.h>
#include <linux/if_alg.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "spin.h"

int main(void)
{
	static char data[1 << 15];
	struct sockaddr_alg hash = { .salg_family = AF_ALG,
				     .salg_type = "hash",
				     .salg_name = "wp512" };
	int algorithm = socket(AF_ALG, SOCK_SEQPACKET, 0);

	if (bind(algorithm, (struct sockaddr *)&hash, sizeof(hash)))
		err(EXIT_FAILURE, "wp512");

	int request = accept(algorithm, NULL, NULL);
	FOR_CPU_TIME(cpu_microseconds, 500)
	{
		if (write(request, data, sizeof(data)) < 0)
			err(EXIT_FAILURE, "write");
	}
	return EXIT_SUCCESS;
}

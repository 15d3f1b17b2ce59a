/*
 * usage: compiler STEP...
 * A JIT with one function, which keeps a frame pointer and calls back into `work`. The steps:
 *
 *	run=MS		spends that long under it
 *	say=FORMAT	adds to its map, with the function's address for %lx
 *	anew		empties the map
 *	fork		goes on in a child, and waits for it
 *	user=UID	becomes that user
 *	sh=COMMAND	runs it, with the path of the map in $MAP and the address in $CODE
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

#ifdef __x86_64__
/* push %rbp; mov %rsp, %rbp; call *%rdi; pop %rbp; ret */
static const uint8_t function[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
#else
/* stp x29, x30, [sp, #-96]!; mov x29, sp; blr x0; ldp x29, x30, [sp], #96; ret */
static const uint32_t function[] = { 0xa9ba7bfd, 0x910003fd, 0xd63f0000, 0xa8c67bfd, 0xd65f03c0 };
#endif

static long duration;

static NOINLINE void work(void)
{
	SPIN(duration);
}

static NOINLINE int enter(void (*code)(void (*)(void)))
{
	code(work);
	return 0;
}

static int say(const char *path, const char *mode, const char *format, const char *address)
{
	FILE *map = fopen(path, mode);

	for (; map && *format; format++) {
		if (strncmp(format, "%lx", 3)) {
			fputc(*format, map);
		} else {
			fputs(address, map);
			format += 2;
		}
	}
	return !map || fclose(map);
}

int main(int argc, char **argv)
{
	char *code = mmap(NULL, sizeof(function), PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[64], address[32];
	int failed = 0;

	memcpy(code, function, sizeof(function));
	__builtin___clear_cache(code, code + sizeof(function));
	snprintf(address, sizeof(address), "%lx", (unsigned long)code);
	setenv("CODE", address, 1);
	for (int i = 1; i < argc && !failed; i++) {
		const char *step = argv[i], *value = strchrnul(step, '=') + 1;

		snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
		setenv("MAP", path, 1);
		if (!strncmp(step, "run=", 4)) {
			duration = atol(value);
			failed = enter((void *)code);
		} else if (!strncmp(step, "say=", 4)) {
			failed = say(path, "a", value, address);
		} else if (!strcmp(step, "anew")) {
			failed = say(path, "w", "", address);
		} else if (!strncmp(step, "user=", 5)) {
			failed = setuid(atoi(value));
		} else if (!strncmp(step, "sh=", 3)) {
			failed = system(value); /* NOLINT(cert-env33-c) */
		} else if (fork()) {
			return wait(&failed) < 0 || failed;
		}
	}
	return failed != 0;
}

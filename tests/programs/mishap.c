/*
 * A library to preload, which makes one thing go wrong at the MISHAP_AT-th chance, from one:
 *
 *	MISHAP=alloc		an allocation fails
 *	MISHAP=cut FILE		FILE loses its second half, as it is read or once it is mapped
 *	MISHAP=kill PID		PID is killed, as a file of /proc is opened
 *
 * Without MISHAP_AT nothing does, and the file `chances` gets how many there were.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *pointer, size_t size);

static const char *mishap = "";
static long moment;
static atomic_long chances;

static __attribute__((constructor)) void begin(void)
{
	moment = strtol(getenv("MISHAP_AT") ?: "0", NULL, 10);
	mishap = getenv("MISHAP") ?: "";
	unsetenv("LD_PRELOAD");
}

static __attribute__((destructor)) void end(void)
{
	if (!moment)
		dprintf(creat("chances", 0644), "%ld\n", (long)chances);
}

static bool is(const char *kind)
{
	return !strncmp(mishap, kind, strlen(kind));
}

static bool is_time(void)
{
	return ++chances == moment;
}

static bool runs_out(void)
{
	if (!is("alloc") || !is_time())
		return false;
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return runs_out() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	return runs_out() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
	return size && runs_out() ? NULL : __libc_realloc(ptr, size);
}

static void cut_if_time(int fd)
{
	struct stat used, named;

	if (is("cut ") && !fstat(fd, &used) && !stat(mishap + strlen("cut "), &named) &&
	    used.st_dev == named.st_dev && used.st_ino == named.st_ino && is_time() &&
	    truncate(mishap + strlen("cut "), named.st_size / 2 & -getpagesize()))
		abort();
}

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset)
{
	cut_if_time(fd);
	return syscall(SYS_pread64, fd, buf, nbytes, offset);
}

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
	void *memory = (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);

	cut_if_time(fd);
	return memory;
}

int open(const char *file, int oflag, ...)
{
	va_list arguments;

	if (is("kill ") && !strncmp(file, "/proc/", strlen("/proc/")) && is_time()) {
		pid_t pid = strtol(mishap + strlen("kill "), NULL, 10);
		struct pollfd death = { syscall(SYS_pidfd_open, pid, 0), POLLIN };

		if (death.fd < 0 || kill(pid, SIGKILL) || poll(&death, 1, -1) < 0)
			abort();
		close(death.fd);
	}
	va_start(arguments, oflag);
	mode_t mode = oflag & O_CREAT ? va_arg(arguments, mode_t) : 0;
	va_end(arguments);
	return openat(AT_FDCWD, file, oflag, mode);
}

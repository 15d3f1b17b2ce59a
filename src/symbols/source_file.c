#include "symbols/source_file.h"

#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

#define MAX_FILE_SIZE (64 * MIB)
/* Generated code may be all one line. */
#define MAX_LINE_SIZE 1000
#define TAB_WIDTH 8

static int open_source(const char *path, struct source_places places, const char *root)
{
	if (places.prefix || places.strip) {
		for (u32 i = 0; i < places.strip && strchr(path + strspn(path, "/"), '/'); i++)
			path = strchr(path + strspn(path, "/"), '/');
		return file__open_regular("%s/%s", places.prefix ?: ".", path);
	}

	int fd = *root ? file__open_regular("%s/%s", root, path) : -1;
	return fd < 0 ? file__open_regular("%s", path) : fd;
}

/* As for compilers, a line ends with LF, CR or both. */
static void source_file__split(struct source_file *file, size_t size)
{
	char *at = text__after_byte_order_mark(file->bytes), *end = file->bytes + size;

	while (at < end) {
		vec__push(&file->lines, at);
		for (at += strcspn(at, "\r\n"); at < end && !*at; at += strcspn(at, "\r\n"))
			*at = ' ';

		size_t ending = at[0] == '\r' && at[1] == '\n' ? 2 : 1;
		*at = '\0';
		at += ending;
	}
}

void source_file__read(struct source_file *file, struct source_places places, const char *root,
		       struct user author, const struct stat *binary)
{
	CLEANUP(fd__close) int fd = open_source(file->path, places, root);
	struct stat status;

	if (fd < 0 || fstat(fd, &status)) {
		file->problem =
			errno == ENOENT
				? "it is not there; say where with --prefix and --prefix-strip"
				: file__problem();
	} else if (!user__may_see(author, fd, root)) {
		/* Any program may say that its source is /etc/shadow, and an annotation get passed
		 * on. */
		file->problem = "the binary's owner may not read it";
	} else if (!user__may_see(user__caller(), fd, root)) {
		file->problem = "the user who called bpfprof may not read it";
	} else if ((size_t)status.st_size > MAX_FILE_SIZE) {
		file->problem = "it is larger than 64 MiB";
	} else {
		/* No more than its size: what /proc has instead of contents stays unread. */
		file->bytes = alloc__zeroed(status.st_size + 1, 1);

		ssize_t size = status.st_size ? read(fd, file->bytes, status.st_size) : 0;
		source_file__split(file, MAX(size, 0));
		file->newer = clock__from_timespec(status.st_mtim) >
			      clock__from_timespec(binary->st_mtim);
	}
}

void source_file__free(struct source_file *file)
{
	free(file->bytes);
	vec__free(&file->lines);
}

char *source_file__line(const struct source_file *file, u32 number)
{
	char line[MAX_LINE_SIZE + TAB_WIDTH];
	size_t length = 0;

	if (!number || number > file->lines.len)
		return NULL;
	for (const char *at = file->lines.at[number - 1]; *at && length < MAX_LINE_SIZE; at++) {
		do
			line[length++] = *at == '\t' ? ' ' : *at;
		while (*at == '\t' && length % TAB_WIDTH);
	}
	while (length && line[length - 1] == ' ')
		length--;
	line[length] = '\0';
	return alloc__string(line);
}

/*
 * Every allocation of the process, the libraries' too, ends it with one message when memory runs
 * out. Left to themselves, libdw crashes, and libelf, zlib and stdio give what looks like a damaged
 * or shorter file. The allocator that does the work is whichever comes next, preloaded or the C
 * library's.
 */
#include <dlfcn.h>
#include <malloc.h>

#include <stdio.h>

#include "base/alloc.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* The sanitizer has these names for itself. */
#if !defined(__SANITIZE_ADDRESS__) && !__has_feature(address_sanitizer)

/* A section can claim any size, and that must not end the profile of a whole machine. */
#define MAX_FATAL_SIZE (256 * MIB)

/* The loader allocates before any constructor could look these up. */
#define NEXT(function)                                       \
	({                                                   \
		static void *_Atomic next_;                  \
		if (!next_)                                  \
			next_ = dlsym(RTLD_NEXT, #function); \
		(typeof(&(function)))next_;                  \
	})

static void *checked(void *memory, size_t count, size_t size)
{
	if (memory || !count || !size)
		return memory;
	if (size <= MAX_FATAL_SIZE / count)
		return alloc__check(memory);
	fputs("bpfprof: warning: there is no memory for a very large piece of data\n", stderr);
	return NULL;
}

void *malloc(size_t size)
{
	return checked(NEXT(malloc)(size), 1, size);
}

void *calloc(size_t nmemb, size_t size)
{
	return checked(NEXT(calloc)(nmemb, size), nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
	return checked(NEXT(realloc)(ptr, size), 1, size);
}

#endif

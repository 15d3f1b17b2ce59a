/* Libraries that few runs need are opened with dlopen, and may be missing. */
#pragma once

#include <dlfcn.h>

/* Calls a function of `owner->library`, with the type that its header gives it. */
#define CALL(owner, function, ...) \
	((typeof(&function))dlsym((owner)->library, #function))(__VA_ARGS__)

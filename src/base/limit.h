#pragma once

#include <sys/resource.h>

/* Lets us have as much of a resource as we may. */
void limit__raise(__rlimit_resource_t resource);

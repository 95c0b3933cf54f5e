#pragma once

#include <sched.h>

// Gives the cores of this thread or, if OpenMP has bound it, those of the process. The set is empty if they are unknown.
void find_given_cores(cpu_set_t *cores);

// The entry points that only the Python package uses. They are not part of the ABI, are not installed,
// and may change in any release, since a wheel holds the library that its package was written for.
#pragma once

#include "exp4.h"

// A named array of numbers, or of texts that each end in a NUL. A list of them ends with a NULL name.
typedef struct {
	char *name;
	void *data;
	int64_t bytes;
} exp4_private_array;

// Does one of the tasks in private.go, which says what each needs of the mechanism, the solver and the batch.
// The arguments are only read, but for a study's "total" and those named "out_*".
// The results are set on success, and must be freed.
int32_t exp4_private_call(exp4_solver *solver, const exp4_batch *batch, const exp4_mechanism *mechanism, const char *task,
                          const exp4_private_array *arguments, exp4_private_array **results);
void exp4_private_free(exp4_private_array *results);

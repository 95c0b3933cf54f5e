//go:build cgo

// Linux keeps no set of cores for a process, only one for each thread. An OpenMP runtime cuts the
// set that it finds into places, and binds the first thread to one, so the places give that set back.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>

#include "cores.h"

// Replaces cores by all of a runtime's places, if they are one of those.
static void widen_to_places(void *runtime, cpu_set_t *cores) {
	int (*place_count)(void) = dlsym(runtime, "omp_get_num_places");
	int (*place_size)(int) = dlsym(runtime, "omp_get_place_num_procs");
	void (*place_cores)(int, int *) = dlsym(runtime, "omp_get_place_proc_ids");
	int (*given_count)(void) = dlsym(runtime, "omp_get_num_procs");
	// LLVM's and Intel's runtimes bind nothing until they start, and a question would start them.
	int (*thread_count)(void *) = dlsym(runtime, "__kmpc_global_num_threads");
	if (!place_count || !place_size || !place_cores || !given_count || (thread_count && thread_count(NULL) == 0))
		return;

	cpu_set_t callers, all = {0};
	int bound = 0;
	sched_getaffinity(0, sizeof callers, &callers);
	for (int p = 0; p < place_count() && place_size(p) <= CPU_SETSIZE; p++) {
		cpu_set_t place = {0};
		int numbers[CPU_SETSIZE];
		place_cores(p, numbers);
		for (int i = 0; i < place_size(p); i++)
			CPU_SET(numbers[i], &place);
		CPU_OR(&all, &all, &place);
		bound |= CPU_EQUAL(&place, cores);
	}
	if (bound && CPU_COUNT(&all) <= given_count()) // GOMP_CPU_AFFINITY can name cores that were not given
		*cores = all;
	sched_setaffinity(0, sizeof callers, &callers); // LLVM's runtime binds any thread that asks
}

// Python loads a runtime privately, often under a name of its own, as in libgomp-a34b3233.so.1.
static int ask_if_openmp(struct dl_phdr_info *library, size_t size, void *cores) {
	if (fnmatch("lib*omp[-.5]*", basename(library->dlpi_name), 0) != 0)
		return 0;
	void *runtime = dlopen(library->dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
	if (runtime) {
		widen_to_places(runtime, cores);
		dlclose(runtime);
	}
	return 0;
}

void find_given_cores(cpu_set_t *cores) {
	CPU_ZERO(cores);
	if (sched_getaffinity(0, sizeof *cores, cores) == 0)
		dl_iterate_phdr(ask_if_openmp, cores);
}

//go:build cgo && unix

// The functions of exp4.h. They do what Go cannot do for itself, and pass the call on to exports.go.

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

#include "_cgo_export.h"

static pthread_key_t last_error;
static fenv_t environment_at_load;

// A child has none of the Go runtime's threads, and would wait for them for ever.
static int forked;
static void note_fork(void) { forked = 1; }

// Threads inherit their creator's floating-point traps and rounding, and Go needs the defaults: a NaN
// is a rejected step. The runtime starts its first thread between these two constructors.
__attribute__((constructor(101))) static void before_runtime(void) {
	pthread_key_create(&last_error, free);
	pthread_atfork(NULL, NULL, note_fork);
	fegetenv(&environment_at_load);
	fesetenv(FE_DFL_ENV);
}

__attribute__((constructor)) static void after_runtime(void) { fesetenv(&environment_at_load); }

static int32_t record(verdict v) {
	if (v.code != EXP4_SUCCESS) {
		free(pthread_getspecific(last_error));
		pthread_setspecific(last_error, v.message);
	}
	return v.code;
}

#define IN_GO(call)               \
	if (forked)                   \
		return EXP4_FORKED;       \
	fenv_t environment;           \
	fegetenv(&environment);       \
	fesetenv(FE_DFL_ENV);         \
	int32_t code = record(call);  \
	fesetenv(&environment);       \
	return code

int32_t exp4_mechanism_open(const char *path, const char *thermo, const char *phase, exp4_mechanism **mechanism) {
	IN_GO(goMechanismOpen((char *)path, (char *)thermo, (char *)phase, (uintptr_t *)mechanism));
}

int32_t exp4_mechanism_free(exp4_mechanism *mechanism) { IN_GO(goMechanismFree((uintptr_t)mechanism)); }

int32_t exp4_species_count(const exp4_mechanism *mechanism, int64_t *count) { IN_GO(goSpeciesCount((uintptr_t)mechanism, count)); }

int32_t exp4_species_name(const exp4_mechanism *mechanism, int64_t index, const char **name) {
	IN_GO(goSpeciesName((uintptr_t)mechanism, index, (char **)name));
}

int32_t exp4_species_index(const exp4_mechanism *mechanism, const char *name, int64_t *index) {
	IN_GO(goSpeciesIndex((uintptr_t)mechanism, (char *)name, index));
}

int32_t exp4_solver_new(const exp4_mechanism *mechanism, const exp4_options *options, exp4_solver **solver) {
	IN_GO(goSolverNew((uintptr_t)mechanism, (exp4_options *)options, (uintptr_t *)solver));
}

int32_t exp4_solver_free(exp4_solver *solver) { IN_GO(goSolverFree((uintptr_t)solver)); }

int32_t exp4_solver_device(const exp4_solver *solver, const char **description) {
	IN_GO(goSolverDevice((uintptr_t)solver, (char **)description));
}

int32_t exp4_advance(exp4_solver *solver, const exp4_batch *batch, double dt) {
	IN_GO(goAdvance((uintptr_t)solver, (exp4_batch *)batch, dt));
}

int32_t exp4_ignite(exp4_solver *solver, const exp4_batch *batch, const char *definition, double until, double *delays,
                    double *first_stages) {
	IN_GO(goIgnite((uintptr_t)solver, (exp4_batch *)batch, (char *)definition, until, delays, first_stages));
}

const char *exp4_last_error(void) {
	if (forked)
		return "exp4 does not work after a fork from a process that had loaded it: start the child with exec "
		       "(in Python, with the start method \"spawn\"), or load exp4 only in the child";
	const char *message = pthread_getspecific(last_error);
	return message ? message : "";
}

const char *exp4_status_name(int32_t status) { return forked ? "unknown" : goStatusName(status); }

const char *exp4_version(void) { return forked ? "unknown" : goVersion(); }

int32_t exp4_abi_version(void) { return EXP4_ABI_VERSION; }

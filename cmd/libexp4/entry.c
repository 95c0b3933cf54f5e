//go:build cgo && unix

// The functions of exp4.h and private.h. They do what Go cannot do for itself, and pass the call on to exports.go.

#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "_cgo_export.h"
#include "threads.h"

static pthread_key_t last_error;

// A child has none of the Go runtime's threads, and would wait for them for ever.
static int forked;
static void note_fork(void) { forked = 1; }

// What a thread gets back when the library is done with it.
typedef struct {
	fenv_t arithmetic;
	sigset_t blocked;
} thread_state;

// Go needs the default traps and rounding: a NaN is a rejected step.
static void save(thread_state *state) {
	pthread_sigmask(SIG_BLOCK, NULL, &state->blocked);
	fegetenv(&state->arithmetic);
	fesetenv(FE_DFL_ENV);
}

static void restore(const thread_state *state) {
	fesetenv(&state->arithmetic);
	pthread_sigmask(SIG_SETMASK, &state->blocked, NULL);
}

static void block_all_signals(void) {
	sigset_t all;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, NULL);
}

static thread_state loading_thread;

// The runtime starts its first thread between these two constructors. All its threads inherit that
// one's arithmetic and blocked signals, so a signal goes to a thread of the host's, or waits for one.
__attribute__((constructor(101))) static void before_runtime(void) {
	pthread_key_create(&last_error, free);
	pthread_atfork(NULL, NULL, note_fork);
	save(&loading_thread);
	block_all_signals();
}

__attribute__((constructor)) static void after_runtime(void) { restore(&loading_thread); }

// Go runs with the caller's signals blocked, but for its own: those of a panic and of preemption.
static void enter(thread_state *caller) {
	static __thread int known_to_runtime;
	save(caller);
	if (!known_to_runtime) {
		known_to_runtime = 1;
		block_all_signals();
		keep_signals_blocked();
		goAttachThread();
	}
	sigset_t blocked = caller->blocked;
	sigdelset(&blocked, SIGSEGV);
	sigdelset(&blocked, SIGBUS);
	sigdelset(&blocked, SIGFPE);
	sigdelset(&blocked, SIGURG);
	pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}

static int32_t record(call_result result) {
	if (result.code != EXP4_SUCCESS) {
		free(pthread_getspecific(last_error));
		pthread_setspecific(last_error, result.message);
	}
	return result.code;
}

#define RETURN_FROM_GO(type, call, after_fork) \
	if (forked)                                \
		return after_fork;                     \
	thread_state caller;                       \
	enter(&caller);                            \
	type result = call;                        \
	restore(&caller);                          \
	return result

#define IN_GO(call) RETURN_FROM_GO(int32_t, record(call), EXP4_FORKED)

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

int32_t exp4_molecular_weights(const exp4_mechanism *mechanism, double *weights) { IN_GO(goMolecularWeights((uintptr_t)mechanism, weights)); }

int32_t exp4_reaction_count(const exp4_mechanism *mechanism, int64_t *count) { IN_GO(goReactionCount((uintptr_t)mechanism, count)); }

int32_t exp4_reaction_equation(const exp4_mechanism *mechanism, int64_t index, const char **equation) {
	IN_GO(goReactionEquation((uintptr_t)mechanism, index, (char **)equation));
}

int32_t exp4_warning_count(const exp4_mechanism *mechanism, int64_t *count) { IN_GO(goWarningCount((uintptr_t)mechanism, count)); }

int32_t exp4_warning_text(const exp4_mechanism *mechanism, int64_t index, const char **text) {
	IN_GO(goWarningText((uintptr_t)mechanism, index, (char **)text));
}

int32_t exp4_add_site_packages(const char *folder) { IN_GO(goAddSitePackages((char *)folder)); }

int32_t exp4_gpu_count(int64_t *count) { IN_GO(goGPUCount(count)); }

int32_t exp4_solver_new(const exp4_mechanism *mechanism, const exp4_options *options, exp4_solver **solver) {
	IN_GO(goSolverNew((uintptr_t)mechanism, (exp4_options *)options, (uintptr_t *)solver));
}

int32_t exp4_solver_free(exp4_solver *solver) { IN_GO(goSolverFree((uintptr_t)solver)); }

int32_t exp4_solver_device(const exp4_solver *solver, const char **description) {
	IN_GO(goSolverDevice((uintptr_t)solver, (char **)description));
}

int32_t exp4_solver_passed_over(const exp4_solver *solver, const char **reason) {
	IN_GO(goSolverPassedOver((uintptr_t)solver, (char **)reason));
}

int32_t exp4_advance(exp4_solver *solver, const exp4_batch *batch, double dt) {
	IN_GO(goAdvance((uintptr_t)solver, (exp4_batch *)batch, dt));
}

int32_t exp4_ignite(exp4_solver *solver, const exp4_batch *batch, const char *definition, double until, double *delays,
                    double *first_stages) {
	IN_GO(goIgnite((uintptr_t)solver, (exp4_batch *)batch, (char *)definition, until, delays, first_stages));
}

int32_t exp4_private_call(exp4_solver *solver, const exp4_batch *batch, const exp4_mechanism *mechanism, const char *task,
                          const exp4_private_array *arguments, exp4_private_array **results) {
	IN_GO(goPrivateCall((uintptr_t)solver, (exp4_batch *)batch, (uintptr_t)mechanism, (char *)task, (exp4_private_array *)arguments, results));
}

void exp4_private_free(exp4_private_array *results) {
	for (exp4_private_array *array = results; array && array->name; array++) {
		free(array->name);
		free(array->data);
	}
	free(results);
}

int32_t exp4_sample(exp4_solver *solver, const exp4_batch *batch, const double *times, int64_t time_count, double *T, double *P,
                    double *Y) {
	IN_GO(goSample((uintptr_t)solver, (exp4_batch *)batch, (double *)times, time_count, T, P, Y));
}

int32_t exp4_even_times(double until, double every, exp4_rows *times) { IN_GO(goEvenTimes(until, every, times)); }

int32_t exp4_run(exp4_solver *solver, const exp4_batch *batch, double until, exp4_rows *history) {
	IN_GO(goRun((uintptr_t)solver, (exp4_batch *)batch, until, history));
}

int32_t exp4_quantity_count(const exp4_mechanism *mechanism, const char *quantities, int64_t *count) {
	IN_GO(goQuantityCount((uintptr_t)mechanism, (char *)quantities, count));
}

int32_t exp4_quantity_name(const exp4_mechanism *mechanism, const char *quantities, int64_t index, const char **name) {
	IN_GO(goQuantityName((uintptr_t)mechanism, (char *)quantities, index, (char **)name));
}

int32_t exp4_quantity_unit(const exp4_mechanism *mechanism, const char *quantities, int64_t index, const char **unit) {
	IN_GO(goQuantityUnit((uintptr_t)mechanism, (char *)quantities, index, (char **)unit));
}

int32_t exp4_evaluate(exp4_solver *solver, const exp4_batch *batch, const char *quantities, int64_t width, double *values) {
	IN_GO(goEvaluate((uintptr_t)solver, (exp4_batch *)batch, (char *)quantities, width, values));
}

int32_t exp4_jacobian(exp4_solver *solver, const exp4_batch *batch, double *jacobians) {
	IN_GO(goJacobian((uintptr_t)solver, (exp4_batch *)batch, jacobians));
}

void exp4_rows_free(exp4_rows *rows) {
	if (rows) {
		free(rows->values);
		*rows = (exp4_rows){0};
	}
}

const char *exp4_last_error(void) {
	if (forked)
		return "exp4 does not work after a fork from a process that had loaded it: start the child with exec "
		       "(in Python, with the start method \"spawn\"), or load exp4 only in the child";
	const char *message = pthread_getspecific(last_error);
	return message ? message : "";
}

const char *exp4_status_name(int32_t status) { RETURN_FROM_GO(const char *, goStatusName(status), "unknown"); }

const char *exp4_version(void) { RETURN_FROM_GO(const char *, goVersion(), "unknown"); }

int32_t exp4_abi_version(void) { return EXP4_ABI_VERSION; }

/* exp4 integrates batches of chemical reactors on a GPU or on the CPU.
 *
 * Units are SI. Every function may be called from any thread. Calls on one solver
 * take turns, and separate solvers run at once. The manual is c.md.
 *
 * A program compiled against this header works with every later library of the
 * same EXP4_ABI_VERSION: functions, codes and fields are only ever added. */
#ifndef EXP4_H
#define EXP4_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The number in the soname, libexp4.so.1. */
#define EXP4_ABI_VERSION 1

/* What a function returns. Anything but EXP4_SUCCESS leaves a message for exp4_last_error. */
enum {
	EXP4_SUCCESS = 0,
	EXP4_SYSTEMS_FAILED = 1, /* some systems failed; the others are done */
	EXP4_BAD_INPUT = 2,      /* a handle, file, option, stride or state; no state was changed */
	EXP4_DEVICE_ERROR = 3,
	EXP4_STOPPED = 4, /* by exp4_batch.stop */
	EXP4_FORKED = 5,  /* the library does not work in the child of a fork */
	EXP4_INTERNAL_ERROR = 6
};

/* How a system ended. EXP4_NO_IGNITION and EXP4_NO_EVENT are results without a delay: the mixture
 * has not reacted, or it has and the signal lacks the event. The others after EXP4_OK are failures. */
enum { EXP4_OK = 0, EXP4_NO_IGNITION = 1, EXP4_TOO_MANY_STEPS = 2, EXP4_STEP_TOO_SMALL = 3, EXP4_NOT_FINITE = 4, EXP4_NO_EVENT = 5 };

enum { EXP4_METHOD_EXP4 = 0, EXP4_METHOD_RODAS4 = 1 };
enum { EXP4_CONSTANT_PRESSURE = 0, EXP4_CONSTANT_VOLUME = 1 };

typedef struct exp4_mechanism exp4_mechanism;
typedef struct exp4_solver exp4_solver;

/* Start both structs from zeros and set size to their sizeof. An option of zero is the default. */
typedef struct exp4_options {
	int64_t size;
	const char *device; /* "auto" (the default), "cpu", "gpu" for all, "gpu:N" or a list as in "gpu:0,2" */
	double rtol, atol;  /* 1e-6 and 1e-12 */
	int64_t max_steps;  /* of one system in one call: no limit until it stalls */
	int32_t threads;    /* one per core */
	int32_t method;     /* EXP4_METHOD_EXP4 */
	int32_t reactor;    /* EXP4_CONSTANT_PRESSURE */
	int32_t isothermal; /* holds T if not 0 */
} exp4_options;

/* Independent systems in the caller's memory. System i has the temperature T[i * T_stride], the
 * pressure P[i * P_stride] and the mass fractions Y[i * Y_stride + k * Y_species_stride]. */
typedef struct exp4_batch {
	int64_t size;
	int64_t count, species; /* count is below 2^31, and species is the mechanism's */
	double *T, *P, *Y;
	int64_t T_stride, P_stride, Y_stride, Y_species_stride; /* in doubles, and at least 1 */

	/* The rest may be NULL. Each array has count adjacent entries. */
	double *step_sizes; /* exp4_advance tries these first, and stores those for the next call; start from zeros */
	int32_t *status, *steps, *rejected; /* written */
	const volatile int32_t *stop; /* a signal handler or another thread sets this to 1 to end the call */
} exp4_batch;

/* Reads a Cantera YAML or CHEMKIN file. thermo and phase may be NULL. */
int32_t exp4_mechanism_open(const char *path, const char *thermo, const char *phase, exp4_mechanism **mechanism);
/* Its solvers stay usable. Freeing NULL does nothing. */
int32_t exp4_mechanism_free(exp4_mechanism *mechanism);

int32_t exp4_species_count(const exp4_mechanism *mechanism, int64_t *count);
/* Indices count from 0. The name lasts as long as the mechanism. */
int32_t exp4_species_name(const exp4_mechanism *mechanism, int64_t index, const char **name);
/* A name matches in any letter case where that is unambiguous. */
int32_t exp4_species_index(const exp4_mechanism *mechanism, const char *name, int64_t *index);

/* A warning is an oddity of the file that has one sensible meaning, and was read as that. */
int32_t exp4_warning_count(const exp4_mechanism *mechanism, int64_t *count);
/* Indices count from 0. The text is "file:line: message", and lasts as long as the mechanism. */
int32_t exp4_warning_text(const exp4_mechanism *mechanism, int64_t index, const char **text);

/* Names a folder of Python packages, where later solvers look first for the NVRTC that pip installs. */
int32_t exp4_add_site_packages(const char *folder);

/* options may be NULL. */
int32_t exp4_solver_new(const exp4_mechanism *mechanism, const exp4_options *options, exp4_solver **solver);
/* Waits for a call in progress. Freeing NULL does nothing. */
int32_t exp4_solver_free(exp4_solver *solver);
/* Says what the solver runs on. The text lasts as long as the solver. */
int32_t exp4_solver_device(const exp4_solver *solver, const char **description);
/* Says why the device "auto" did not use a GPU. The text lasts as long as the solver. It is empty
 * if no GPU was passed over, as on a machine without an NVIDIA driver. */
int32_t exp4_solver_passed_over(const exp4_solver *solver, const char **reason);

/* Takes every system forward by dt, in place. A system that fails keeps its state, and gets the step size 0. */
int32_t exp4_advance(exp4_solver *solver, const exp4_batch *batch, double dt);

/* Finds each system's ignition delay within the time until, and NaN where there is none. The states
 * are only read. definition is as in "peak:OH", or NULL for "max-slope:T". first_stages may be NULL. */
int32_t exp4_ignite(exp4_solver *solver, const exp4_batch *batch, const char *definition, double until, double *delays,
                    double *first_stages);

/* The message of this thread's last call that did not succeed, which lasts until its next such call. */
const char *exp4_last_error(void);
/* A status as the command's tables spell it, or "unknown". */
const char *exp4_status_name(int32_t status);
/* The release, as in "v1.2.3". */
const char *exp4_version(void);
int32_t exp4_abi_version(void);

#ifdef __cplusplus
}
#endif

#endif

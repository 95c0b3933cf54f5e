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
	EXP4_STOPPED = 4, /* by exp4_batch.stop or time_limit */
	EXP4_FORKED = 5,  /* the library does not work in the child of a fork */
	EXP4_INTERNAL_ERROR = 6
};

/* How a system ended. EXP4_NO_IGNITION and EXP4_NO_EVENT are results without a delay: the mixture
 * has not reacted, or it has and the signal lacks the event. EXP4_OSCILLATING is the result of a stirred
 * reactor that never settles. The others after EXP4_OK are failures. */
enum {
	EXP4_OK = 0, EXP4_NO_IGNITION = 1, EXP4_TOO_MANY_STEPS = 2, EXP4_STEP_TOO_SMALL = 3, EXP4_NOT_FINITE = 4, EXP4_NO_EVENT = 5,
	EXP4_NOT_CONVERGED = 6, EXP4_DEPLETED = 7, EXP4_OSCILLATING = 8
};

enum { EXP4_METHOD_EXP4 = 0, EXP4_METHOD_RODAS4 = 1, EXP4_METHOD_RODAS5P = 2 };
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

	/* Either drives the volume, whatever the reactor. The history is linear between its points. */
	const double *volume_history; /* volume_points pairs of t and V */
	int64_t volume_points;
	double pressure_rise; /* dP/dt over P of the unreacted gas, in 1/s */

	const double *common_factors; /* a multiplier for each reaction's rate, in every call */
	int64_t diagnostics;          /* measures conservation if not 0 */

	/* Each m^3 of gas loses heat_loss * (T - wall_temperature) watts. */
	double heat_loss;        /* in W/m^3/K */
	double wall_temperature; /* each system's T at the start of the call */
} exp4_options;

/* A table whose length only the library can know. It owns the values until exp4_rows_free. */
typedef struct exp4_rows {
	int64_t count, width;
	double *values; /* count rows of width values */
} exp4_rows;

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

	const double *durations; /* exp4_advance takes these in place of its dt; 0 leaves a system as it is */
	/* Multipliers of the rates, in both directions. Give at most one of the two. */
	const double *factors;        /* count rows, each with a factor for every reaction */
	const double *common_factors; /* one such row for all systems */

	double *element_drift, *energy_drift, *lowest_Y; /* written; they need exp4_options.diagnostics */
	exp4_rows *log;        /* gets a row for each attempted step: system (from 1), t, h, err, m, m1, m2, accepted */
	const int32_t *logged; /* limits the log to the systems that have no 0 here */

	volatile int64_t *finished; /* goes up by 1 for each system that is done, for another thread to read */
	double time_limit;          /* ends the call after this many seconds on the clock, unless it is 0 */

	/* exp4_advance forces each system by these, per kg of its mass at the start of the call. Species k gains
	 * sources[i * sources_stride + k * sources_species_stride] per second, and the enthalpy (at constant
	 * volume, the internal energy), with the heat of formation, gains energy_sources[i] watts. */
	const double *sources;
	int64_t sources_stride, sources_species_stride; /* as those of Y */
	const double *energy_sources;

	/* Unless on_device is 0, the arrays above and those for a call's results are in the memory of the solver's GPU.
	 * exp4_advance, exp4_sample and exp4_evaluate take such a batch, without a log or diagnostics. The call
	 * follows the work on the stream, which is a cudaStream_t cast to an integer, and returns when it is done. */
	int64_t on_device;
	uint64_t stream;
} exp4_batch;

/* Reads a Cantera YAML, CHEMKIN or OpenFOAM mechanism. thermo and phase may be NULL.
 * Where there is no such file, "gri30" and "h2o2" are the built-in mechanisms. */
int32_t exp4_mechanism_open(const char *path, const char *thermo, const char *phase, exp4_mechanism **mechanism);
/* Its solvers stay usable. Freeing NULL does nothing. */
int32_t exp4_mechanism_free(exp4_mechanism *mechanism);

int32_t exp4_species_count(const exp4_mechanism *mechanism, int64_t *count);
/* Indices count from 0. The name lasts as long as the mechanism. */
int32_t exp4_species_name(const exp4_mechanism *mechanism, int64_t index, const char **name);
/* A name matches in any letter case where that is unambiguous. */
int32_t exp4_species_index(const exp4_mechanism *mechanism, const char *name, int64_t *index);
/* Writes a weight for each species, in kg/kmol. */
int32_t exp4_molecular_weights(const exp4_mechanism *mechanism, double *weights);

int32_t exp4_reaction_count(const exp4_mechanism *mechanism, int64_t *count);
/* Indices count from 0. The equation is as the file has it, and lasts as long as the mechanism. */
int32_t exp4_reaction_equation(const exp4_mechanism *mechanism, int64_t index, const char **equation);

/* A warning is an oddity of the file that has one sensible meaning, and was read as that. */
int32_t exp4_warning_count(const exp4_mechanism *mechanism, int64_t *count);
/* Indices count from 0. The text is "file:line: message", and lasts as long as the mechanism. */
int32_t exp4_warning_text(const exp4_mechanism *mechanism, int64_t index, const char **text);

/* Names a folder of Python packages, where later solvers look first for the NVRTC that pip installs. */
int32_t exp4_add_site_packages(const char *folder);

/* Counts the GPUs that "gpu:N" can name. Without a working NVIDIA driver there are 0. */
int32_t exp4_gpu_count(int64_t *count);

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

/* Follows every system to the last of some rising times. The states are only read. T and P get time_count
 * values for each system in turn, and Y a row for each of those. A system that fails has NaN from there on. */
int32_t exp4_sample(exp4_solver *solver, const exp4_batch *batch, const double *times, int64_t time_count, double *T, double *P,
                    double *Y);
/* Gives the times 0, the multiples of every that come before until, and until, as rows of one value. */
int32_t exp4_even_times(double until, double every, exp4_rows *times);
/* Follows a batch of one system, and gives a row of t, T, P and Y at the start and after each step. */
int32_t exp4_run(exp4_solver *solver, const exp4_batch *batch, double until, exp4_rows *history);
/* Frees the values, and leaves no rows. A call that ends in an error other than EXP4_SYSTEMS_FAILED gives none. */
void exp4_rows_free(exp4_rows *rows);

/* Quantities are named as for the command's --columns, with commas between, as in "D,cp,X_OH,wdot_*":
 *
 *   T, P, D        K, Pa, kg/m^3
 *   h, u, cp, W    J/kg with the heat of formation, J/kg/K, kg/kmol
 *   Y_*, X_*, C_*  mass and mole fractions, and concentrations in kmol/m^3
 *   wdot_*, rop_*  net production rates and net rates of progress, in kmol/m^3/s
 *   heat_release   W/m^3
 *
 * A species' name, or a reaction's number from 1, may stand in place of the *. */
int32_t exp4_quantity_count(const exp4_mechanism *mechanism, const char *quantities, int64_t *count);
/* Indices count from 0. The texts last for ever, and the unit of a fraction is empty. */
int32_t exp4_quantity_name(const exp4_mechanism *mechanism, const char *quantities, int64_t index, const char **name);
int32_t exp4_quantity_unit(const exp4_mechanism *mechanism, const char *quantities, int64_t index, const char **unit);

/* These two only read the states, and write none of the batch's outputs. A system whose T is NaN gets NaN.
 * The first writes a row of values for each system. width must be the number of the quantities. */
int32_t exp4_evaluate(exp4_solver *solver, const exp4_batch *batch, const char *quantities, int64_t width, double *values);
/* Writes (species + 1)^2 values for each system: the analytic Jacobian of the solver's reactor, by rows. Entry
 * [i][j] is the derivative of variable i's rate of change by variable j. Variable 0 is T, and k + 1 is Y[k]. */
int32_t exp4_jacobian(exp4_solver *solver, const exp4_batch *batch, double *jacobians);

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

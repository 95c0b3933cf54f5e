/* Tests the library as a C program uses it, in the folder of odd.inp: api h2o2.yaml */
#define _GNU_SOURCE
#include <exp4.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(holds)                                                                              \
	do {                                                                                           \
		if (!(holds)) {                                                                            \
			fprintf(stderr, "api.c:%d: %s; last error: %s\n", __LINE__, #holds, exp4_last_error()); \
			exit(1);                                                                               \
		}                                                                                          \
	} while (0)
#define SUCCEEDS(call) EXPECT((call) == EXP4_SUCCESS)
#define FAILS(call, code, words) EXPECT((call) == (code) && strstr(exp4_last_error(), words))
#define REFUSED(call, words) FAILS(call, EXP4_BAD_INPUT, words)

enum { COUNT = 20, SPECIES = 10, REACTIONS = 29, H2 = 0, O2 = 3, N2 = 9, THREADS = 4 };
static const double dt = 1e-4;
static exp4_mechanism *mechanism;

typedef struct {
	double T[COUNT], P[COUNT], Y[COUNT][SPECIES];
} cells;

static exp4_batch fresh(cells *c) {
	memset(c, 0, sizeof *c);
	for (int i = 0; i < COUNT; i++) {
		c->T[i] = i ? 1100 + 20 * i : 300, c->P[i] = 101325;
		c->Y[i][H2] = 0.028, c->Y[i][O2] = 0.226, c->Y[i][N2] = 0.746;
	}
	return (exp4_batch){.size = sizeof(exp4_batch), .count = COUNT, .species = SPECIES, .T = c->T, .P = c->P, .Y = c->Y[0],
	                    .T_stride = 1, .P_stride = 1, .Y_stride = SPECIES, .Y_species_stride = 1};
}

static exp4_solver *solver_with(exp4_options options) {
	exp4_solver *solver;
	options.size = sizeof options, options.device = "cpu";
	SUCCEEDS(exp4_solver_new(mechanism, &options, &solver));
	return solver;
}

static cells advanced(exp4_options options) {
	cells c;
	exp4_batch b = fresh(&c);
	exp4_solver *solver = solver_with(options);
	SUCCEEDS(exp4_advance(solver, &b, dt));
	SUCCEEDS(exp4_solver_free(solver));
	return c;
}

static void test_names(void) {
	int64_t number;
	const char *name;
	EXPECT(exp4_species_count(mechanism, &number) == EXP4_SUCCESS && number == SPECIES);
	EXPECT(exp4_species_index(mechanism, "o2", &number) == EXP4_SUCCESS && number == O2);
	EXPECT(exp4_species_name(mechanism, N2, &name) == EXP4_SUCCESS && !strcmp(name, "N2"));
	REFUSED(exp4_species_name(mechanism, SPECIES, &name), "10 species");
	REFUSED(exp4_species_index(mechanism, "CH4", &number), "CH4");
	REFUSED(exp4_species_index(mechanism, NULL, &number), "");
	REFUSED(exp4_species_count(mechanism, NULL), "NULL");
	double weights[SPECIES];
	EXPECT(exp4_molecular_weights(mechanism, weights) == EXP4_SUCCESS && weights[H2] == 2.016 && weights[O2] == 31.998);
	EXPECT(exp4_reaction_count(mechanism, &number) == EXP4_SUCCESS && number == REACTIONS);
	EXPECT(exp4_reaction_equation(mechanism, 2, &name) == EXP4_SUCCESS && !strcmp(name, "H2 + O <=> H + OH"));
	REFUSED(exp4_reaction_equation(mechanism, REACTIONS, &name), "29 reactions");
	exp4_mechanism *built_in;
	SUCCEEDS(exp4_mechanism_open("gri30", NULL, NULL, &built_in));
	EXPECT(exp4_species_count(built_in, &number) == EXP4_SUCCESS && number == 53);
	SUCCEEDS(exp4_mechanism_free(built_in));
	const char *statuses[] = {[EXP4_OK] = "ok", [EXP4_NO_IGNITION] = "no-ignition", [EXP4_TOO_MANY_STEPS] = "too-many-steps",
	                          [EXP4_STEP_TOO_SMALL] = "step-too-small", [EXP4_NOT_FINITE] = "not-finite",
	                          [EXP4_NO_EVENT] = "no-event", [EXP4_NOT_CONVERGED] = "not-converged", [EXP4_DEPLETED] = "depleted",
	                          [EXP4_OSCILLATING] = "oscillating", "unknown"};
	for (size_t status = 0; status < sizeof statuses / sizeof *statuses; status++)
		EXPECT(!strcmp(exp4_status_name((int32_t)status), statuses[status]));
	EXPECT(exp4_abi_version() == EXP4_ABI_VERSION && *exp4_version());
}

static void test_warnings(exp4_solver *solver) {
	exp4_mechanism *odd;
	int64_t count;
	const char *text;
	SUCCEEDS(exp4_mechanism_open("odd.inp", NULL, NULL, &odd));
	EXPECT(exp4_warning_count(odd, &count) == EXP4_SUCCESS && count == 1);
	EXPECT(exp4_warning_text(odd, 0, &text) == EXP4_SUCCESS && strstr(text, "odd.inp:3: ") && strstr(text, "H2"));
	REFUSED(exp4_warning_text(odd, 1, &text), "1 warnings");
	SUCCEEDS(exp4_mechanism_free(odd));
	EXPECT(exp4_solver_passed_over(solver, &text) == EXP4_SUCCESS && !*text);
	REFUSED(exp4_add_site_packages(NULL), "NULL");
}

static void test_handles(void) {
	cells c;
	exp4_batch b = fresh(&c);
	exp4_mechanism *none = mechanism;
	REFUSED(exp4_mechanism_open("absent.yaml", NULL, NULL, &none), "absent.yaml");
	EXPECT(none == NULL);
	REFUSED(exp4_mechanism_open(NULL, NULL, NULL, &none), "NULL");
	exp4_solver *stale = solver_with((exp4_options){0});
	REFUSED(exp4_advance(stale, NULL, dt), "batch is NULL");
	REFUSED(exp4_mechanism_free((exp4_mechanism *)stale), "never was");
	SUCCEEDS(exp4_solver_free(stale));
	exp4_solver *later = solver_with((exp4_options){0});
	REFUSED(exp4_advance(stale, &b, dt), "freed");
	REFUSED(exp4_solver_free(stale), "freed");
	REFUSED(exp4_advance(NULL, &b, dt), "solver is NULL");
	REFUSED(exp4_advance((exp4_solver *)mechanism, &b, dt), "never was");
	REFUSED(exp4_advance((exp4_solver *)&c, &b, dt), "never was");
	SUCCEEDS(exp4_solver_free(NULL));
	SUCCEEDS(exp4_solver_free(later));
}

static void test_options(void) {
	cells isobaric = advanced((exp4_options){0}), rodas = advanced((exp4_options){.method = EXP4_METHOD_RODAS4});
	cells isochoric = advanced((exp4_options){.reactor = EXP4_CONSTANT_VOLUME}), held = advanced((exp4_options){.isothermal = 1});
	EXPECT(isobaric.T[19] > 2400 && fabs(isobaric.P[19] - 101325) < 1e-6 && isochoric.P[19] > 150000 && held.T[19] == 1480);
	EXPECT(rodas.T[19] != isobaric.T[19] && fabs(rodas.T[19] - isobaric.T[19]) < 0.1);

	exp4_solver *solver;
	struct { exp4_options known; double added; } newer = {.known = {.size = sizeof newer, .device = "cpu"}};
	SUCCEEDS(exp4_solver_new(mechanism, &newer.known, &solver));
	SUCCEEDS(exp4_solver_free(solver));
	newer.added = 1;
	REFUSED(exp4_solver_new(mechanism, &newer.known, &solver), "too old");
	REFUSED(exp4_solver_new(mechanism, &(exp4_options){0}, &solver), "sizeof");
	REFUSED(exp4_solver_new(mechanism, &((exp4_options){.size = sizeof(exp4_options), .rtol = 2}), &solver), "rtol 2");
	REFUSED(exp4_solver_new(mechanism, &((exp4_options){.size = sizeof(exp4_options), .reactor = 2}), &solver), "reactor 2");
}

#define REFUSED_BATCH(change, words)                     \
	do {                                                 \
		exp4_batch b = fresh(&c);                        \
		change;                                          \
		cells before = c;                                \
		REFUSED(exp4_advance(solver, &b, dt), words);    \
		EXPECT(!memcmp(&c, &before, sizeof c));          \
	} while (0)

static void test_bad_batches(exp4_solver *solver) {
	cells c;
	double steps[COUNT] = {-1};
	REFUSED_BATCH(b.size = 0, "sizeof");
	REFUSED_BATCH(b.count = -5, "count");
	REFUSED_BATCH(b.species = 9, "9 species");
	REFUSED_BATCH(b.P = NULL, "P is NULL");
	REFUSED_BATCH(b.T_stride = 0, "T has the stride 0");
	REFUSED_BATCH(b.Y_species_stride = -1, "Y has the stride -1");
	REFUSED_BATCH(b.Y_stride = INT64_MAX, "beyond any memory");
	REFUSED_BATCH(b.Y_stride = SPECIES - 1, "overlap");
	REFUSED_BATCH(b.P = b.T, "T and P overlap");
	REFUSED_BATCH(b.step_sizes = steps, "step size");
	REFUSED_BATCH(b.durations = steps, "system 1: the time -1");
	REFUSED_BATCH(b.factors = b.common_factors = steps, "give one");
	REFUSED_BATCH(b.lowest_Y = steps, "diagnostics");
	REFUSED_BATCH(b.time_limit = -1, "time limit");
	REFUSED_BATCH(c.T[6] = NAN, "system 7");
	SUCCEEDS(exp4_advance(solver, &((exp4_batch){.size = sizeof(exp4_batch), .species = SPECIES}), dt));
}

static void test_failed_cells(void) {
	cells c, before;
	int32_t status[COUNT];
	double step_sizes[COUNT] = {0};
	exp4_batch b = fresh(&c);
	b.status = status, b.step_sizes = step_sizes;
	c.Y[5][N2] = 0.5; /* which is not even divided by the sum */
	before = c;
	exp4_solver *solver = solver_with((exp4_options){.max_steps = 5});
	FAILS(exp4_advance(solver, &b, dt), EXP4_SYSTEMS_FAILED, "19 of 20 systems failed; the first is system 2, with too-many-steps");
	EXPECT(status[0] == EXP4_OK && step_sizes[0] > 0);
	for (int i = 1; i < COUNT; i++)
		EXPECT(status[i] == EXP4_TOO_MANY_STEPS && step_sizes[i] == 0 && c.T[i] == before.T[i] && c.P[i] == before.P[i] &&
		       !memcmp(c.Y[i], before.Y[i], sizeof c.Y[i]));
	SUCCEEDS(exp4_solver_free(solver));
}

static void test_ignition(exp4_solver *solver) {
	cells c, before;
	double delays[COUNT], unused[COUNT] = {-1};
	int32_t status[COUNT];
	exp4_batch b = fresh(&c);
	b.status = status, before = c;
	b.step_sizes = unused;
	SUCCEEDS(exp4_ignite(solver, &b, "rise:400", 1e-3, delays, NULL));
	EXPECT(unused[0] == -1 && unused[1] == 0);
	b.step_sizes = NULL;
	EXPECT(status[0] == EXP4_NO_IGNITION && isnan(delays[0]) && status[9] == EXP4_OK && !memcmp(&c, &before, sizeof c));
	REFUSED(exp4_ignite(solver, &b, "peak:CH", 1e-3, delays, NULL), "CH");
	REFUSED(exp4_ignite(solver, &b, NULL, 1e-3, NULL, NULL), "delays is NULL");
	SUCCEEDS(exp4_advance(solver, &b, delays[9]));
	EXPECT(fabs(c.T[9] - before.T[9] - 400) < 0.5);
}

/* What follows the structs of the first release is not theirs, and must not be read. */
static void test_first_release(void) {
	cells c, wanted = advanced((exp4_options){0});
	exp4_batch b = fresh(&c);
	exp4_options options = {.size = 56, .device = "cpu"};
	exp4_solver *solver;
	b.size = 120;
	EXPECT(offsetof(exp4_options, volume_history) == 56 && offsetof(exp4_batch, durations) == 120);
	memset((char *)&options + options.size, 0xff, sizeof options - options.size);
	memset((char *)&b + b.size, 0xff, sizeof b - b.size);
	SUCCEEDS(exp4_solver_new(mechanism, &options, &solver));
	SUCCEEDS(exp4_advance(solver, &b, dt));
	EXPECT(!memcmp(&c, &wanted, sizeof c));
	SUCCEEDS(exp4_solver_free(solver));
}

static void test_durations(exp4_solver *solver) {
	cells c, wanted = advanced((exp4_options){0});
	double durations[COUNT] = {[19] = dt};
	exp4_batch b = fresh(&c);
	b.durations = durations;
	SUCCEEDS(exp4_advance(solver, &b, 0));
	EXPECT(c.T[18] == 1460 && c.T[19] == wanted.T[19]);
}

static void test_sources(exp4_solver *solver) {
	double sources[SPECIES][COUNT] = {[N2] = {1 / dt}}, energy[COUNT] = {0};
	int32_t status[COUNT];
	cells c, plain = advanced((exp4_options){0});
	exp4_batch b = fresh(&c);
	b.sources = sources[0], b.sources_stride = 1, b.sources_species_stride = COUNT, b.status = status;
	SUCCEEDS(exp4_advance(solver, &b, dt));
	EXPECT(fabs(c.Y[0][H2] - 0.014) < 1e-8 && fabs(c.T[19] / plain.T[19] - 1) < 1e-5);
	sources[N2][0] = -0.9 / dt;
	FAILS(exp4_advance(solver, &b, dt), EXP4_SYSTEMS_FAILED, "depleted");
	EXPECT(status[0] == EXP4_DEPLETED && status[1] == EXP4_OK);
	REFUSED(exp4_advance(solver, &b, 2 * dt), "empties");
	b = fresh(&c), b.energy_sources = energy, energy[0] = 1e5 / dt;
	SUCCEEDS(exp4_advance(solver, &b, dt));
	EXPECT(c.T[0] > 370 && c.T[0] < 375); /* cp is 1.39 kJ/kg/K */
}

static void test_heat_loss(void) {
	cells own = advanced((exp4_options){.heat_loss = 1e9}), given = advanced((exp4_options){.heat_loss = 1e9, .wall_temperature = 400});
	EXPECT(fabs(own.T[0] - 300) < 1e-2 && fabs(given.T[0] - 400) < 1e-2 && fabs(given.T[19] - 400) < 1e-2);
}

static void test_factors(exp4_solver *solver) {
	double factors[COUNT][REACTIONS];
	for (int i = 0; i < COUNT; i++)
		for (int r = 0; r < REACTIONS; r++)
			factors[i][r] = r == 10 && i != 7 ? 2 : 1;
	cells c, plain = advanced((exp4_options){0}), scaled = advanced((exp4_options){.common_factors = factors[0]});
	exp4_batch b = fresh(&c);
	b.common_factors = factors[0];
	SUCCEEDS(exp4_advance(solver, &b, dt));
	EXPECT(!memcmp(&c, &scaled, sizeof c) && scaled.T[7] > plain.T[7]);
	b = fresh(&c), b.factors = factors[0];
	SUCCEEDS(exp4_advance(solver, &b, dt));
	EXPECT(c.T[7] == plain.T[7] && c.T[8] == scaled.T[8]);
}

/* Only a sample between the ends changes the steps, so without one a trajectory ends on the bits of an advance. */
static void test_trajectories(void) {
	const exp4_options rodas = {.method = EXP4_METHOD_RODAS4};
	exp4_solver *solver = solver_with(rodas);
	cells c, wanted = advanced(rodas);
	double T[COUNT][3], P[COUNT][3], Y[COUNT][3][SPECIES];
	exp4_rows rows;
	exp4_batch b = fresh(&c);
	EXPECT(exp4_even_times(dt, 0.6 * dt, &rows) == EXP4_SUCCESS && rows.count == 3 && rows.values[2] == dt);
	SUCCEEDS(exp4_sample(solver, &b, rows.values, rows.count, T[0], P[0], Y[0][0]));
	double ends[] = {0, dt}, end_T[COUNT][2], end_Y[COUNT][2][SPECIES];
	SUCCEEDS(exp4_sample(solver, &b, ends, 2, end_T[0], P[0], end_Y[0][0]));
	for (int i = 0; i < COUNT; i++) {
		EXPECT(T[i][0] == c.T[i] && fabs(T[i][2] - wanted.T[i]) < 0.01);
		for (int k = 0; k < SPECIES; k++)
			EXPECT(fabs(Y[i][2][k] - wanted.Y[i][k]) < 1e-5);
		EXPECT(end_T[i][1] == wanted.T[i] && !memcmp(end_Y[i][1], wanted.Y[i], sizeof wanted.Y[i]));
	}
	REFUSED(exp4_sample(solver, &b, rows.values, -1, T[0], P[0], Y[0][0]), "-1 times");
	REFUSED(exp4_sample(solver, &b, rows.values, 3, T[0], NULL, Y[0][0]), "NULL");
	exp4_rows_free(&rows);
	EXPECT(!rows.values && !rows.count);

	REFUSED(exp4_run(solver, &b, dt, &rows), "only one system");
	int32_t steps;
	b.count = 1, b.steps = &steps, c.T[0] = c.T[19];
	REFUSED(exp4_run(solver, &b, dt, NULL), "NULL");
	EXPECT(exp4_run(solver, &b, dt, &rows) == EXP4_SUCCESS && rows.count == steps + 1 && rows.width == 3 + SPECIES);
	const double *last = rows.values + steps * rows.width;
	EXPECT(last[0] == dt && fabs(last[1] - wanted.T[19]) < 0.1);
	exp4_rows_free(&rows);
	SUCCEEDS(exp4_solver_free(solver));
}

static void test_driven_volumes(void) {
	const double history[] = {0, 2, dt, 1};
	cells squeezed = advanced((exp4_options){.volume_history = history, .volume_points = 2, .isothermal = 1});
	EXPECT(fabs(squeezed.P[0] - 2 * 101325) < 0.1);
	EXPECT(fabs(advanced((exp4_options){.pressure_rise = 0.5 / dt}).P[0] - 1.5 * 101325) < 1);
	exp4_solver *solver;
	REFUSED(exp4_solver_new(mechanism, &((exp4_options){.size = sizeof(exp4_options), .volume_points = 2}), &solver), "history");
}

static void test_quantities(exp4_solver *solver) {
	enum { WIDTH = 2 + SPECIES };
	const char *names = "D,W,wdot_*", *text;
	cells c;
	int64_t count;
	double values[COUNT][WIDTH], warmer[COUNT][WIDTH], jacobians[COUNT][1 + SPECIES][1 + SPECIES];
	exp4_batch b = fresh(&c);
	EXPECT(exp4_quantity_count(mechanism, names, &count) == EXP4_SUCCESS && count == WIDTH);
	EXPECT(exp4_quantity_name(mechanism, names, 2 + O2, &text) == EXP4_SUCCESS && !strcmp(text, "wdot_O2"));
	EXPECT(exp4_quantity_unit(mechanism, names, 1, &text) == EXP4_SUCCESS && !strcmp(text, "kg/kmol"));
	REFUSED(exp4_quantity_name(mechanism, names, WIDTH, &text), "12 quantities");
	REFUSED(exp4_evaluate(solver, &b, names, WIDTH - 1, values[0]), "room for 11");
	REFUSED(exp4_evaluate(solver, &b, "rho", 1, values[0]), "nearest: D");
	REFUSED(exp4_evaluate(solver, &b, NULL, 1, values[0]), "no quantity");
	REFUSED(exp4_jacobian(solver, &b, NULL), "NULL");

	c.T[0] = NAN;
	SUCCEEDS(exp4_evaluate(solver, &b, names, WIDTH, values[0]));
	EXPECT(isnan(values[0][0]) && fabs(values[9][0] * 8314.46261815324 * c.T[9] / values[9][1] - c.P[9]) < 1e-6);
	SUCCEEDS(exp4_jacobian(solver, &b, jacobians[0][0]));
	c.T[9] += 1e-4;
	SUCCEEDS(exp4_evaluate(solver, &b, names, WIDTH, warmer[0]));
	double slope = 31.998 * (warmer[9][2 + O2] / warmer[9][0] - values[9][2 + O2] / values[9][0]) / 1e-4;
	EXPECT(fabs(jacobians[9][1 + O2][0] / slope - 1) < 1e-4);
}

static void test_reports(void) {
	cells c;
	double drift[COUNT] = {[19] = -1};
	int32_t steps[COUNT], rejected[COUNT], logged[COUNT] = {[4] = 1}, stop = 1;
	int64_t finished = 0;
	exp4_rows log;
	exp4_solver *solver = solver_with((exp4_options){.diagnostics = 1});
	exp4_batch b = fresh(&c);
	b.steps = steps, b.rejected = rejected, b.element_drift = drift, b.log = &log, b.logged = logged, b.finished = &finished;
	SUCCEEDS(exp4_advance(solver, &b, dt));
	EXPECT(finished == COUNT && drift[19] >= 0 && drift[19] < 1e-12);
	EXPECT(log.count == steps[4] + rejected[4] && log.width == 8 && log.values[0] == 5);
	exp4_rows_free(&log);
	b = fresh(&c), b.time_limit = 1e-300, b.log = &log;
	FAILS(exp4_advance(solver, &b, dt), EXP4_STOPPED, "");
	EXPECT(!log.values);
	b.time_limit = 0, b.stop = &stop;
	FAILS(exp4_advance(solver, &b, dt), EXP4_STOPPED, "");
	SUCCEEDS(exp4_solver_free(solver));
}

static void *work_alone(void *wanted) {
	char name[40];
	int64_t index;
	snprintf(name, sizeof name, "thread-%p", (void *)name);
	REFUSED(exp4_species_index(mechanism, name, &index), name);
	for (int i = 0; i < 5; i++) {
		cells c = advanced((exp4_options){0});
		EXPECT(!memcmp(&c, wanted, sizeof c));
	}
	EXPECT(strstr(exp4_last_error(), name));
	return NULL;
}

static void test_threads(void) {
	cells wanted = advanced((exp4_options){0});
	pthread_t threads[THREADS];
	for (int i = 0; i < THREADS; i++)
		EXPECT(!pthread_create(&threads[i], NULL, work_alone, &wanted));
	for (int i = 0; i < THREADS; i++)
		EXPECT(!pthread_join(threads[i], NULL));
}

/* CFD codes run with traps on, even before they load a library, and the solver makes NaNs on purpose. */
static void upset_arithmetic(void) {
	feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
	fesetround(FE_UPWARD);
}
__attribute__((section(".preinit_array"), used)) static void (*before_libraries)(void) = upset_arithmetic;

static void test_traps(exp4_solver *solver) {
	cells c;
	exp4_batch b = fresh(&c);
	double delays[COUNT];
	int traps = fegetexcept();
	SUCCEEDS(exp4_advance(solver, &b, dt));
	SUCCEEDS(exp4_ignite(solver, &b, NULL, 1e-4, delays, NULL));
	REFUSED(exp4_advance(solver, &b, NAN), "NaN");
	EXPECT(fegetexcept() == traps && fegetround() == FE_UPWARD);
	fesetenv(FE_DFL_ENV);
	cells wanted = advanced((exp4_options){0});
	EXPECT(!memcmp(&c, &wanted, sizeof c));
}

static void *expect_own_mask(void *mask) {
	sigset_t after;
	advanced((exp4_options){0});
	EXPECT(*exp4_version() && !pthread_sigmask(SIG_BLOCK, NULL, &after));
	for (int number = 1; number <= SIGRTMAX; number++)
		EXPECT(sigismember(&after, number) == sigismember(mask, number));
	return NULL;
}

/* The library is loaded, and its threads run, before a program can block anything. */
static void test_sigwait(void) {
	const int sent[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGPIPE, SIGALRM, SIGTERM, SIGCHLD, SIGPROF, SIGXCPU, SIGRTMIN, SIGRTMAX};
	const size_t count = sizeof sent / sizeof *sent;
	sigset_t all, before;
	pthread_t newcomer;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	pthread_sigmask(SIG_BLOCK, NULL, &all); /* less those that cannot be blocked */
	for (size_t i = 0; i < count; i++)
		kill(getpid(), sent[i]);
	expect_own_mask(&all);
	EXPECT(!pthread_create(&newcomer, NULL, expect_own_mask, &all) && !pthread_join(newcomer, NULL));
	for (size_t i = 0; i < count; i++) {
		sigset_t one;
		sigemptyset(&one);
		sigaddset(&one, sent[i]);
		EXPECT(sigtimedwait(&one, NULL, &(struct timespec){0, 0}) == sent[i]);
	}
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	expect_own_mask(&before);
}

static void test_fork(exp4_solver *solver) {
	cells c;
	exp4_batch b = fresh(&c);
	int status;
	pid_t child = fork();
	if (child == 0)
		_exit(exp4_advance(solver, &b, dt) == EXP4_FORKED && strstr(exp4_last_error(), "fork") ? 0 : 1);
	EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
	EXPECT(argc == 2 && !*exp4_last_error());
	SUCCEEDS(exp4_mechanism_open(argv[1], NULL, NULL, &mechanism));
	exp4_solver *solver = solver_with((exp4_options){0});
	test_traps(solver);
	test_names();
	test_warnings(solver);
	test_handles();
	test_options();
	test_failed_cells();
	test_first_release();
	test_durations(solver);
	test_sources(solver);
	test_heat_loss();
	test_factors(solver);
	test_trajectories();
	test_driven_volumes();
	test_quantities(solver);
	test_reports();
	test_threads();
	test_sigwait();
	SUCCEEDS(exp4_mechanism_free(mechanism));
	test_fork(solver);
	test_bad_batches(solver);
	test_ignition(solver);
	SUCCEEDS(exp4_solver_free(solver));
	puts("the C interface passes");
	return 0;
}

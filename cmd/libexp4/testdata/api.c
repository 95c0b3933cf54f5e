/* Tests the library as a C program uses it, in the folder of odd.inp: api h2o2.yaml */
#define _GNU_SOURCE
#include <exp4.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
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

enum { COUNT = 20, SPECIES = 10, H2 = 0, O2 = 3, N2 = 9, THREADS = 4 };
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
	const char *statuses[] = {[EXP4_OK] = "ok", [EXP4_NO_IGNITION] = "no-ignition", [EXP4_TOO_MANY_STEPS] = "too-many-steps",
	                          [EXP4_STEP_TOO_SMALL] = "step-too-small", [EXP4_NOT_FINITE] = "not-finite",
	                          [EXP4_NO_EVENT] = "no-event", "unknown"};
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
	double delays[COUNT];
	int32_t status[COUNT];
	exp4_batch b = fresh(&c);
	b.status = status, before = c;
	SUCCEEDS(exp4_ignite(solver, &b, "rise:400", 1e-3, delays, NULL));
	EXPECT(status[0] == EXP4_NO_IGNITION && isnan(delays[0]) && status[9] == EXP4_OK && !memcmp(&c, &before, sizeof c));
	REFUSED(exp4_ignite(solver, &b, "peak:CH", 1e-3, delays, NULL), "CH");
	REFUSED(exp4_ignite(solver, &b, NULL, 1e-3, NULL, NULL), "delays is NULL");
	SUCCEEDS(exp4_advance(solver, &b, delays[9]));
	EXPECT(fabs(c.T[9] - before.T[9] - 400) < 0.5);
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

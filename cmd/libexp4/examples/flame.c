/* A hot layer lights hydrogen in air: one-dimensional diffusion, split from the chemistry.
 * The transport is the simplest there is, with one constant diffusivity and no flow.
 *
 *   cc flame.c $(pkg-config --cflags --libs exp4) -o flame
 *   ./flame h2o2.yaml [STEPS [DEVICE]] > profile.csv
 */
#include <exp4.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 64 };
enum { TEMPERATURE, PRESSURE, FRACTIONS }; /* a cell's variables lie side by side */
static const double dx = 5e-5, dt = 1e-6, diffusivity = 2e-4;

static void check(int32_t code) {
	if (code != EXP4_SUCCESS) {
		fprintf(stderr, "flame: %s\n", exp4_last_error());
		exit(EXIT_FAILURE);
	}
}

static int64_t index_of(const exp4_mechanism *mechanism, const char *name) {
	int64_t k;
	check(exp4_species_index(mechanism, name, &k));
	return FRACTIONS + k;
}

static void fill(double *cells, int64_t width, const exp4_mechanism *mechanism) {
	for (int i = 0; i < CELLS; i++) {
		double *cell = cells + i * width;
		cell[TEMPERATURE] = i < CELLS / 4 ? 1500 : 300;
		cell[PRESSURE] = 101325;
		cell[index_of(mechanism, "H2")] = 0.028;
		cell[index_of(mechanism, "O2")] = 0.226;
		cell[index_of(mechanism, "N2")] = 0.746;
	}
}

/* An explicit step of one variable, between closed ends. */
static void diffuse(double *variable, int64_t stride) {
	double inflow = 0;
	for (int i = 0; i < CELLS; i++) {
		double *here = variable + i * stride;
		double outflow = i + 1 < CELLS ? diffusivity * dt / (dx * dx) * (here[0] - here[stride]) : 0;
		*here += inflow - outflow;
		inflow = outflow;
	}
}

static void print(const double *cells, int64_t width, const exp4_mechanism *mechanism) {
	printf("T,P");
	for (int64_t k = FRACTIONS; k < width; k++) {
		const char *name;
		check(exp4_species_name(mechanism, k - FRACTIONS, &name));
		printf(",\"Y_%s\"", name);
	}
	for (int64_t j = 0; j < CELLS * width; j++)
		printf("%c%.17g", j % width ? ',' : '\n', cells[j]);
	printf("\n");
}

int main(int argc, char **argv) {
	if (argc < 2) {
		fprintf(stderr, "usage: flame MECH [STEPS [DEVICE]]\n");
		return EXIT_FAILURE;
	}
	int steps = argc > 2 ? atoi(argv[2]) : 200;

	exp4_mechanism *mechanism;
	int64_t species;
	check(exp4_mechanism_open(argv[1], NULL, NULL, &mechanism));
	check(exp4_species_count(mechanism, &species));

	exp4_solver *solver;
	exp4_options options = {.size = sizeof options, .device = argc > 3 ? argv[3] : "auto", .rtol = 1e-8};
	check(exp4_solver_new(mechanism, &options, &solver));

	int64_t width = FRACTIONS + species;
	double *cells = calloc((size_t)(CELLS * width), sizeof *cells), step_sizes[CELLS] = {0};
	if (!cells)
		return EXIT_FAILURE;
	fill(cells, width, mechanism);
	exp4_batch batch = {
		.size = sizeof batch, .count = CELLS, .species = species,
		.T = cells + TEMPERATURE, .T_stride = width,
		.P = cells + PRESSURE, .P_stride = width,
		.Y = cells + FRACTIONS, .Y_stride = width, .Y_species_stride = 1,
		.step_sizes = step_sizes,
	};

	for (int step = 0; step < steps; step++) {
		diffuse(cells + TEMPERATURE, width);
		for (int64_t k = FRACTIONS; k < width; k++)
			diffuse(cells + k, width);
		check(exp4_advance(solver, &batch, dt));
	}

	print(cells, width, mechanism);
	free(cells);
	check(exp4_solver_free(solver));
	check(exp4_mechanism_free(mechanism));
	return EXIT_SUCCESS;
}

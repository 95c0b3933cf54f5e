/* Keeps cells in a GPU's memory while they react, as a CFD code on the GPU would, and then
 * shows that the host's memory gives the same bytes.
 *
 *   nvcc resident.c $(pkg-config --cflags --libs exp4) -o resident
 *   ./resident h2o2 [CELLS [STEPS [DT]]]
 */
#include <cuda_runtime_api.h>
#include <exp4.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void stop(const char *cause) {
	fprintf(stderr, "resident: %s\n", cause);
	exit(EXIT_FAILURE);
}

static void check(int32_t code) {
	if (code != EXP4_SUCCESS)
		stop(exp4_last_error());
}

static void check_cuda(cudaError_t code) {
	if (code != cudaSuccess)
		stop(cudaGetErrorString(code));
}

/* Each variable has a row of all cells, as suits a GPU: T, P, the step sizes, and then the species. */
enum { TEMPERATURES, PRESSURES, STEP_SIZES, FRACTIONS };

static exp4_batch describe(double *rows, int64_t cells, int64_t species) {
	exp4_batch batch = {0};
	batch.size = sizeof batch;
	batch.count = cells;
	batch.species = species;
	batch.T = rows + TEMPERATURES * cells;
	batch.P = rows + PRESSURES * cells;
	batch.step_sizes = rows + STEP_SIZES * cells;
	batch.Y = rows + FRACTIONS * cells;
	batch.T_stride = batch.P_stride = batch.Y_stride = 1;
	batch.Y_species_stride = cells;
	return batch;
}

static void fill(const exp4_batch *batch, const exp4_mechanism *mechanism) {
	int64_t fuel, oxygen, nitrogen;
	check(exp4_species_index(mechanism, "H2", &fuel));
	check(exp4_species_index(mechanism, "O2", &oxygen));
	check(exp4_species_index(mechanism, "N2", &nitrogen));
	for (int64_t i = 0; i < batch->count; i++) {
		batch->T[i] = 1500 - 500.0 * i / batch->count;
		batch->P[i] = 101325;
		batch->Y[fuel * batch->count + i] = 0.028;
		batch->Y[oxygen * batch->count + i] = 0.226;
		batch->Y[nitrogen * batch->count + i] = 0.746;
	}
}

int main(int argc, char **argv) {
	const int64_t cells = argc > 2 ? atol(argv[2]) : 10000, steps = argc > 3 ? atol(argv[3]) : 50;
	const double dt = argc > 4 ? atof(argv[4]) : 1e-6;
	if (argc < 2 || cells < 1)
		stop("usage: resident MECHANISM [CELLS [STEPS [DT]]]");
	exp4_mechanism *mechanism;
	exp4_solver *solver;
	exp4_options options = {0};
	int64_t species;
	options.size = sizeof options;
	options.device = "gpu:0";
	check(exp4_mechanism_open(argv[1], NULL, NULL, &mechanism));
	check(exp4_species_count(mechanism, &species));
	check(exp4_solver_new(mechanism, &options, &solver));

	const size_t bytes = (FRACTIONS + species) * cells * sizeof(double);
	double *on_host = calloc(1, bytes), *fetched = malloc(bytes), *on_device;
	if (!on_host || !fetched)
		stop("there is too little memory");
	const exp4_batch host_batch = describe(on_host, cells, species);
	fill(&host_batch, mechanism);

	cudaStream_t stream;
	check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
	check_cuda(cudaMalloc((void **)&on_device, bytes));
	check_cuda(cudaMemcpyAsync(on_device, on_host, bytes, cudaMemcpyHostToDevice, stream));
	exp4_batch batch = describe(on_device, cells, species);
	batch.on_device = 1;
	batch.stream = (uintptr_t)stream;
	for (int64_t step = 0; step < steps; step++) /* the kernels of the transport go on the same stream */
		check(exp4_advance(solver, &batch, dt));
	check_cuda(cudaMemcpyAsync(fetched, on_device, bytes, cudaMemcpyDeviceToHost, stream));
	check_cuda(cudaStreamSynchronize(stream));

	for (int64_t step = 0; step < steps; step++)
		check(exp4_advance(solver, &host_batch, dt));
	if (memcmp(fetched, on_host, bytes) != 0)
		stop("the host's memory gives other results");
	printf("The first cell has %.6g K, and the host's memory gives the same bytes.\n", fetched[0]);

	check_cuda(cudaFree(on_device));
	check_cuda(cudaStreamDestroy(stream));
	free(on_host);
	free(fetched);
	check(exp4_solver_free(solver));
	check(exp4_mechanism_free(mechanism));
	return EXIT_SUCCESS;
}

// The solver memory of one team. Go's workspace.go lists what each array holds,
// and generates its offset.
#pragma once
#include "exchange.cuh"
#include "job.cuh"

extern __shared__ double shared_memory[];

// A species in a rate of progress. Its affinity is (exp(g/RT)·RT/P0)^¼ as a product,
// and the inverse as a reactant.
struct alignas(16) Molecule {
  double concentration, affinity;
};

// A lone thread's array, of which the elements with a place are in shared memory.
struct Split {
  double *own, *near;
  const int* places;

  INLINE double& operator[](int i) const { return UNROLLED && places[i] >= 0 ? near[places[i]] : own[i]; }
};

struct Workspace {
  // An unrolled kernel indexes only exp4's k and Krylov arrays by variables. They are given
  // apart, so that the compiler is free to keep the others in registers. near is its
  // thread's part of shared memory.
  double *fixed, *indexed, *near;

  Exchange exchange = {fixed + AT_exchange, 0};
  double *system = fixed + AT_system, *y0 = fixed + AT_y0, *f0 = fixed + AT_f0;
  double *metric = fixed + AT_metric, *error_metric = fixed + AT_error_metric, *heating = fixed + AT_heating;
  double *y1 = fixed + AT_y1, *d = fixed + AT_d, *hAw = fixed + AT_hAw, *hAw7 = fixed + AT_hAw7;
  Molecule *as_reactant = (Molecule*)(fixed + AT_as_reactant), *as_product = (Molecule*)(fixed + AT_as_product);
  double *energy = fixed + AT_energy, *capacity = fixed + AT_capacity;
  double *progress = fixed + AT_progress, *partials = fixed + AT_partials;
  double *invA = fixed + AT_invA, *work = fixed + AT_work;

  double *k1 = indexed + AT_k1, *hAk = indexed + AT_hAk, *phiHm = indexed + AT_phiHm;
  Complex* residuals = (Complex*)(indexed + AT_residuals);
  double *Vm = indexed + AT_Vm, *Hm = indexed + AT_Hm, *subdiagonal_inverse = indexed + AT_subdiagonal_inverse;

  // k1 to k7 follow each other.
  INLINE double* k(int number) const { return k1 + (number - 1) * SIZE; }
  INLINE double& partial(int i) const { return Split{partials, near, near_partials}[i]; }
  // invA once it is factored.
  INLINE Split factors() const { return {invA, near, near_factors}; }
  INLINE double concentration(int species) const { return as_reactant[species].concentration; }
};

// Calls body with this team's Workspace, carved from its one allocation.
template <class Body>
INLINE void with_workspace(const Body& body) {
  if constexpr (UNROLLED) {
    alignas(16) double fixed[INDEXED_START];
    alignas(16) double indexed[SOLVER_DOUBLES - INDEXED_START];
    body(Workspace{fixed, indexed, shared_memory + threadIdx.x * NEAR_DOUBLES});
  } else {
    double* memory = IN_SHARED ? shared_memory : launch.solver_memory + (long long)team_index() * SOLVER_DOUBLES;
    body(Workspace{memory, memory + INDEXED_START, nullptr});
  }
}

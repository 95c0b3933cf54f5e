// The solver memory of one team. Go's workspace.go lists what each array holds,
// and generates its offset.
#pragma once
#include "exchange.cuh"
#include "job.cuh"

extern __shared__ double shared_memory[];

// A species in a rate of progress. Its Gibbs factor is (exp(g/RT)·RT/P0)^¼ as a product,
// and the inverse as a reactant.
struct alignas(16) Molecule {
  double concentration, gibbs;
};

// An array of the per-thread layout, of which the elements with a place are in shared memory.
struct SplitArray {
  double *own, *on_chip;
  const int* places;

  INLINE double& operator[](int i) const { return UNROLLED && places[i] >= 0 ? on_chip[places[i]] : own[i]; }
};

struct Workspace {
  // A team has the arrays below NEAR_DOUBLES in shared memory, and the others in device memory. An
  // unrolled kernel indexes only the others by variables, so the compiler is free to keep the
  // first kind in registers. on_chip is its thread's part of shared memory.
  double *near, *far, *on_chip;

  INLINE double* at(int offset) const { return offset < NEAR_DOUBLES ? near + offset : far + (offset - NEAR_DOUBLES); }

  Exchange exchange = {at(AT_exchange), 0};
  double *system = at(AT_system), *y0 = at(AT_y0), *f0 = at(AT_f0);
  double *metric = at(AT_metric), *error_metric = at(AT_error_metric), *heating = at(AT_heating);
  double *y1 = at(AT_y1), *d = at(AT_d), *hAw = at(AT_hAw), *hAw7 = at(AT_hAw7);
  Molecule *as_reactant = (Molecule*)at(AT_as_reactant), *as_product = (Molecule*)at(AT_as_product);
  double *energy = at(AT_energy), *capacity = at(AT_capacity), *partials = at(AT_partials);
  double *invA = at(AT_invA), *inverse_pivots = at(AT_inverse_pivots), *packed_factors = at(AT_factors), *work = at(AT_work);

  double *k1 = at(AT_k1), *hAk = at(AT_hAk), *phiHm = at(AT_phiHm);
  Complex* residuals = (Complex*)at(AT_residuals);
  double *Vm = at(AT_Vm), *Hm = at(AT_Hm), *subdiagonal_inverse = at(AT_subdiagonal_inverse);

  // Each row's q and, with derivatives, its slopes.
  INLINE double* progress(bool derivatives) const { return !derivatives ? at(AT_progress) : DENSE ? invA + SLOPES_IN_MATRIX : at(AT_slopes); }
  // k1 to k7 follow each other.
  INLINE double* k(int number) const { return k1 + (number - 1) * SIZE; }
  INLINE double& partial(int i) const { return SplitArray{partials, on_chip, on_chip_partials}[i]; }
  // An unrolled kernel's invA, once it is factored.
  INLINE SplitArray factors() const { return {invA, on_chip, on_chip_factors}; }
  INLINE double concentration(int species) const { return as_reactant[species].concentration; }
};

// Calls body with this team's Workspace.
template <class Body>
INLINE void with_workspace(const Body& body) {
#if UNROLLED
  alignas(16) double fixed[NEAR_DOUBLES];
  alignas(16) double indexed[SOLVER_DOUBLES - NEAR_DOUBLES];
  body(Workspace{fixed, indexed, shared_memory + threadIdx.x * ON_CHIP_DOUBLES});
#else
  body(Workspace{shared_memory, launch.solver_memory + (long long)team_index() * (SOLVER_DOUBLES - NEAR_DOUBLES), nullptr});
#endif
}

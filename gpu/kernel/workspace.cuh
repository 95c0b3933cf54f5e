// The solver memory of one team. Go's workspace.go lists what each array holds,
// and generates its offset.
#pragma once
#include "job.cuh"

extern __shared__ double shared_memory[];

// A species in a rate of progress. Its affinity is (exp(g/RT)·RT/P0)^¼ as a product,
// and the inverse as a reactant.
struct alignas(16) Molecule {
  double concentration, affinity;
};

struct Workspace {
  // An unrolled kernel indexes only k and the Krylov arrays by variables. They are given
  // apart, so that the compiler is free to keep the others in registers.
  double *fixed, *indexed;

  Exchange exchange = {fixed + AT_exchange, 0};
  double *system = fixed + AT_system, *y0 = fixed + AT_y0, *f0 = fixed + AT_f0;
  double *metric = fixed + AT_metric, *error_metric = fixed + AT_error_metric, *heating = fixed + AT_heating;
  double *y1 = fixed + AT_y1, *d = fixed + AT_d, *hAw = fixed + AT_hAw, *hAw7 = fixed + AT_hAw7;
  double* hAk[3] = {fixed + AT_hAk, fixed + AT_hAk + SIZE, fixed + AT_hAk + 2 * SIZE};
  Molecule *as_reactant = (Molecule*)(fixed + AT_as_reactant), *as_product = (Molecule*)(fixed + AT_as_product);
  double *energy = fixed + AT_energy, *capacity = fixed + AT_capacity;
  double *progress = fixed + AT_progress, *partials = fixed + AT_partials;
  double *invA = fixed + AT_invA, *work = fixed + AT_work;

  double *k1 = indexed + AT_k1, *Vm = indexed + AT_Vm, *Hm = indexed + AT_Hm, *phiHm = indexed + AT_phiHm;
  double *subdiagonal_inverse = indexed + AT_subdiagonal_inverse;
  Complex* residuals = (Complex*)(indexed + AT_residuals);

  // k1 to k7 follow each other.
  INLINE double* k(int number) const { return k1 + (number - 1) * SIZE; }
  INLINE double concentration(int species) const { return as_reactant[species].concentration; }
};

// Calls body with this team's Workspace, carved from its one allocation.
template <class Body>
INLINE void with_workspace(const Body& body) {
  if constexpr (UNROLLED) {
    alignas(16) double fixed[INDEXED_START];
    alignas(16) double indexed[SOLVER_DOUBLES - INDEXED_START];
    body(Workspace{fixed, indexed});
  } else {
    double* memory = IN_SHARED ? shared_memory : launch.solver_memory + (long long)team_index() * SOLVER_DOUBLES;
    body(Workspace{memory, memory + INDEXED_START});
  }
}

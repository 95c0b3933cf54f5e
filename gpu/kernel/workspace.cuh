// The solver memory of one team. Go's workspace.go lists what each array holds,
// and generates its offset.
#pragma once
#include "job.cuh"

extern __shared__ double shared_memory[];

struct Workspace {
  double *y0, *f0, *y1, *metric, *error_metric;
  double *d, *hAw, *hAw7, *hAk[3];
  double *concentration, *energy, *capacity, *affinity, *inverse_affinity;
  double *progress, *pieces, *border, *border_pieces, *partials;
  double *invA, *work;
  double *k1, *Vm, *Hm, *subdiagonal_inverse, *phiHm, *image;
  Complex* residuals;
  Exchange exchange;

  // An unrolled kernel indexes only k and the Krylov arrays by variables. They are given
  // apart, so that the compiler is free to keep the others in registers.
  INLINE Workspace(double* fixed, double* indexed)
      : y0(fixed + AT_y0), f0(fixed + AT_f0), y1(fixed + AT_y1),
        metric(fixed + AT_metric), error_metric(fixed + AT_error_metric),
        d(fixed + AT_d), hAw(fixed + AT_hAw), hAw7(fixed + AT_hAw7),
        hAk{fixed + AT_hAk, fixed + AT_hAk + SIZE, fixed + AT_hAk + 2 * SIZE},
        concentration(fixed + AT_concentration), energy(fixed + AT_energy), capacity(fixed + AT_capacity),
        affinity(fixed + AT_affinity), inverse_affinity(fixed + AT_inverse_affinity),
        progress(fixed + AT_progress), pieces(fixed + AT_pieces),
        border(fixed + AT_border), border_pieces(fixed + AT_border_pieces), partials(fixed + AT_partials),
        invA(fixed + AT_invA), work(fixed + AT_work),
        k1(indexed + AT_k1), Vm(indexed + AT_Vm), Hm(indexed + AT_Hm), subdiagonal_inverse(indexed + AT_subdiagonal_inverse),
        phiHm(indexed + AT_phiHm), image(indexed + AT_image), residuals((Complex*)(indexed + AT_residuals)),
        exchange{fixed + AT_exchange, 0} {}

  // k1 to k7 follow each other.
  INLINE double* k(int number) const { return k1 + (number - 1) * SIZE; }
};

// Calls body with this team's Workspace, carved from its one allocation.
template <class Body>
INLINE void with_workspace(const Body& body) {
  if constexpr (UNROLLED) {
    double fixed[INDEXED_START];
    alignas(16) double indexed[SOLVER_DOUBLES - INDEXED_START];
    body(Workspace(fixed, indexed));
  } else {
    double* memory = IN_SHARED ? shared_memory : launch.solver_memory + (long long)team_index() * SOLVER_DOUBLES;
    body(Workspace(memory, memory + INDEXED_START));
  }
}

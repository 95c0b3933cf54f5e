// z′ loses z/τ. The energy that leaves with it does not change T.
#pragma once
#include "term.cuh"

struct Outflow : ReactorTerm {
  INLINE static void add_rates(Workspace& ws, const Reactor& reactor, Gas& gas, double* f) {
    const double scale = gas.inverse_density * reciprocal(launch.residence_times[reactor.system]);
    each<SPECIES>([&](int k) INLINED { f[k] -= scale * ws.concentration(k); });
    team_sync();
  }

  // The energy equation has counted the outflow in z′ but not the energy that goes with it, which
  // leaves 1/τ to take from the entry of T too.
  INLINE static void add_jacobian(Workspace& ws, const Reactor& reactor, Gas&) {
    team_sync();
    subtract_diagonal<ISOTHERMAL ? SPECIES : SIZE>(ws, reciprocal(launch.residence_times[reactor.system]));
  }
};

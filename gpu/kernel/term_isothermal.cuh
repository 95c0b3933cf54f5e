// T′ = 0.
#pragma once
#include "term.cuh"

struct Isothermal : ReactorTerm {
  INLINE static void add_rates(Workspace&, const Reactor&, Gas&, double* f) {
    if (owns(TEMPERATURE)) f[TEMPERATURE] = 0;
  }

  INLINE static void add_jacobian(Workspace& ws, const Reactor&, Gas&) {
    each<SPECIES>([&](int k) INLINED { ws.heating[k] = 0; });
    team_sync();
    each<UNKNOWNS>([&](int j) INLINED { ws.invA[entry(TEMPERATURE, j)] = 0; });
  }
};

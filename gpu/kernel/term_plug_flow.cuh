// The rates are multiplied by dt/dx, which is ρ over the mass flux.
#pragma once
#include "term.cuh"

struct PlugFlow : ReactorTerm {
  INLINE static double slowness_of(const Gas& gas) { return gas.density * reciprocal(launch.mass_fluxes[gas.system]); }

  INLINE static void add_rates(Workspace&, const Reactor& reactor, Gas& gas, double* f) {
    const double slowness = slowness_of(gas);
    each<SPECIES>([&](int k) INLINED { f[k] *= slowness; });
    if (owns(CLOCK)) f[SIZE - 1] = slowness * launch.velocities[reactor.system];
    gas.reaction_heat *= slowness, gas.loss *= slowness;
    team_sync();
  }

  // Scales the rows of the species and the slopes of the loss. Each of those rates, and the
  // clock's, then also grows with the density.
  INLINE static void add_jacobian(Workspace& ws, const Reactor&, Gas& gas) {
    const double slowness = slowness_of(gas);
    team_sync();
    each<MATRIX_ENTRIES>([&](int i) INLINED { ws.invA[i] *= slowness; });
    team_sync();
    each<SIZE>([&](int i) INLINED {
      if (i == TEMPERATURE) return;
      ws.invA[entry(i, TEMPERATURE)] += ws.f0[i] * gas.log_density_slopes.by_T;
      ws.invA[entry(i, MOLES)] += ws.f0[i] * gas.log_density_slopes.by_moles;
    });
    gas.loss_slopes.by_T *= slowness, gas.loss_slopes.by_moles *= slowness;
    gas.loss_slopes.add(gas.t.T * gas.loss, gas.log_density_slopes);
  }
};

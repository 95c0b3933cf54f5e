// T′ = −T (Σ e z′ + loss) / Σ z c.
#pragma once
#include "term.cuh"

struct EnergyEquation : ReactorTerm {
  INLINE static void add_rates(Workspace&, const Reactor&, Gas& gas, double* f) {
    gas.temperature_rate = -gas.t.T * (gas.reaction_heat + gas.loss) * gas.inverse_capacity;
    if (owns(TEMPERATURE)) f[TEMPERATURE] = gas.temperature_rate;
  }

  // Sets heating and the energy, and the row of T to the derivatives of T′ at a fixed z′.
  INLINE static void add_jacobian(Workspace& ws, const Reactor&, Gas& gas) {
    double sums[2] = {-0.0, -0.0}, &by_T = sums[0], &energy = sums[1];
    each<SPECIES>([&](int k) INLINED {
      energy += ws.y0[k] * (ws.energy[k] + FLOW_WORK);
      by_T += ws.capacity[k] * ws.f0[k] + gas.temperature_rate * ws.y0[k] * heat_capacity_slope(fit_at(k, gas.t.T), gas.t);
      ws.heating[k] = gas.t.T * (ws.energy[k] + FLOW_WORK) * gas.inverse_capacity;
    });
    ws.exchange.sum(sums);
    each<UNKNOWNS>([&](int j) INLINED {
      const double slope = j < SPECIES        ? gas.temperature_rate * ws.capacity[j]
                           : j == TEMPERATURE ? by_T + gas.loss_slopes.by_T
                           : j == MOLES       ? gas.loss_slopes.by_moles
                                              : gas.loss_slopes.by_clock;
      ws.invA[entry(TEMPERATURE, j)] = -slope * gas.inverse_capacity;
    });
    gas.energy = gas.t.T * energy;
  }
};

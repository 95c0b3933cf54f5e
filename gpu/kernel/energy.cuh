// Holds the steps to the energy of a reactor that conserves it, by the rule of energy.go in Go's package engine.
#pragma once
#include "stepper.cuh"

// Adds an amount of a species to h/R and cp/R, or to u/R and cv/R at constant volume.
INLINE void add_energy(int k, double moles, const Temperature& t, double& energy, double& capacity) {
  const Fit fit = fit_at(k, t.T);
  energy += moles * t.T * (enthalpy(fit, t) + (FLOW_WORK - 1)), capacity += moles * (heat_capacity(fit, t) + (FLOW_WORK - 1));
}

// Gives the excess of T at y1, from the energy at y0, and counts it as an error.
INLINE double check_energy(Workspace& ws, double before, StepResult& result) {
  const double first = ws.y0[TEMPERATURE];
  const Temperature last = temperature_of(ws.y1[TEMPERATURE]);
  double sums[2] = {-0.0, -0.0}, &energy = sums[0], &capacity = sums[1];
  each<SPECIES>([&](int k) INLINED {
    add_energy(k, ws.y1[k], last, energy, capacity);
    const int from = fit_index(k, first), to = fit_index(k, last.T);
    if (from != to) energy -= ws.y1[k] * (fit_jumps[to] - fit_jumps[from]);
  });
  ws.exchange.sum(sums);
  const double excess = (energy - before) * reciprocal(capacity);
  result.error = fmax(result.error, fabs(excess) * reciprocal(launch.max_excess * first));
  return excess;
}
